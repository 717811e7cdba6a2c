-- Every appearance in these matches, under each of a fit's metrics, in total and by type.
with by_result as (
    -- An impact is linear in the four values, so their sums serve every metric. A pinned fit may
    -- never have seen a state; such an involvement earns nothing, and is counted.
    select
        match_id,
        player_record_id,
        type_id,
        result_id,
        q_value is null or next_value is null as is_unvalued,
        count(*) as involvements,
        sum(q_value) as q_value,
        sum(next_value) as next_value,
        sum(state_value) as state_value,
        sum(swing) as swing
    from store.valued_steps
    where fit_id = :fit_id and match_id = any(cast(:match_ids as integer[]))
    group by 1, 2, 3, 4, 5
),

by_type as (
    select
        metric,
        match_id,
        player_record_id,
        type_id,
        sum(involvements) as involvements,
        sum(involvements) filter (where is_unvalued) as unvalued,
        coalesce(sum(
            q_weight * q_value + next_weight * next_value + state_weight * state_value + swing_weight * swing
        ), 0) as value
    from by_result
    join store.impacts using (type_id, result_id)
    where edition_id = :edition_id
    group by metric, match_id, player_record_id, type_id
    union all
    select metric, match_id, player_record_id, type_id, count(*), 0, sum(value_after - value_before)
    from store.learned_steps
    where fit_id = :fit_id and match_id = any(cast(:match_ids as integer[]))
    group by metric, match_id, player_record_id, type_id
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
    from by_type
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
