insert into store.pass_maps (match_id, player_record_id, passes)
select wanted.match_id, player_record_id, passes
from unnest(cast(:match_ids as integer[])) as wanted (match_id)
cross join lateral (
    select
        player_record_id,
        array_agg(
            100 * (cast(x >= 33.3 as integer) + cast(x >= 66.7 as integer))
            + 10 * (cast(y >= 33.3 as integer) + cast(y >= 66.7 as integer))
            + store.direction(x, y, end_x, end_y)
        ) as passes
    from store.involvements
    where match_id = wanted.match_id and player_record_id is not null
        and type_id in (${Type.PASS}, ${Type.LONG_PASS}, ${Type.CROSS})
    group by player_record_id
) as by_player
