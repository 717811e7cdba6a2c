with ranked as materialized (
    select
        match_id, seq, player, value_before, value_after, q_value, swing, value,
        row_number() over (partition by value > 0 order by abs(value) desc, match_id, seq) as rank
    from involvement_values
    where match_id = any(cast(:match_ids as integer[]))
        and metric = :metric
        and player_id = :player_id
        and (cast(:type as text) is null or type = :type)
        and value <> 0
)

select
    ranked.player,
    case when value > 0 then 'earned' else 'cost' end as effect,
    rank,
    cast(kickoff_at at time zone 'UTC' as date) as date,
    home_team || ' ' || home_goals || '-' || away_goals || ' ' || away_team as match,
    period,
    minute,
    type,
    is_successful,
    ending,
    value_before,
    value_after,
    q_value,
    swing,
    value,
    source_event_id,
    match_id,
    seq
from ranked
join matches using (match_id)
cross join lateral (
    select period, minute, type, is_successful, ending, source_event_id
    from involvements
    where (match_id, seq) = (ranked.match_id, ranked.seq)
    offset 0
) as involvement
where rank <= :limit
order by value > 0 desc, rank
