-- Every appearance in these matches, under each of a fit's metrics, in total and by type.
with by_type as (
    -- An impact is linear in Q and V(s'), so their sums serve every metric. A pinned fit may
    -- never have seen a state; such an involvement earns nothing, and is counted.
    select
        match_id,
        player_record_id,
        type_id,
        count(*) as involvements,
        count(*) filter (where q_value is null or next_value is null) as unvalued,
        sum(q_value) filter (where next_value is not null) as q_value,
        sum(next_value) filter (where q_value is not null) as next_value
    from store.valued_steps
    where fit_id = :fit_id and match_id = any(cast(:match_ids as integer[]))
    group by match_id, player_record_id, type_id
),

impacts as (
    select
        by_type.*,
        metric,
        coalesce(q_weight * q_value + next_weight * next_value, 0) as value
    from by_type
    cross join store.fit_metrics
    where edition_id = :edition_id
),

by_player as (
    select
        metric,
        match_id,
        player_record_id,
        sum(value) as value,
        sum(unvalued) as unvalued,
        array_agg(type_id) as type_ids,
        array_agg(involvements) as type_counts,
        array_agg(value) as type_values
    from impacts
    group by match_id, player_record_id, metric
)

insert into store.match_ratings (
    edition_id, metric, match_id, player_record_id, competition, season, kickoff_at,
    team_record_id, position, is_starter, minutes, value, unvalued, type_ids, type_counts,
    type_values
)
select
    edition_id,
    metric,
    match_id,
    player_record_id,
    competition,
    season,
    kickoff_at,
    team_record_id,
    position,
    is_starter,
    minutes,
    coalesce(value, 0),
    coalesce(unvalued, 0),
    coalesce(type_ids, '{}'),
    coalesce(type_counts, '{}'),
    coalesce(type_values, '{}')
from store.counted_matches
join (
    select * from store.placed_appearances where match_id = any(cast(:match_ids as integer[]))
) as appearances using (match_id)
cross join store.fit_metrics
left join by_player using (metric, match_id, player_record_id)
where match_id = any(cast(:match_ids as integer[])) and edition_id = :edition_id
