-- Occ(s, a) and Occ(s), beside the Q and V that value iteration found. A smoothed value is
-- kept only where it differs.
with counted_pairs as (
    select from_state_id as state_id, type_id, sum(occurrences) as occurrences
    from store.transitions
    where fit_id = :fit_id
    group by from_state_id, type_id
),

stored_pairs as (
    insert into store.state_action_pairs (fit_id, state_id, type_id, occurrences, q_value, smoothed_q_value)
    select :fit_id, state_id, type_id, occurrences, q_value, nullif(smoothed_q_value, q_value)
    from counted_pairs
    join unnest(
        cast(:pair_state_ids as integer[]),
        cast(:pair_type_ids as smallint[]),
        cast(:q_values as double precision[]),
        cast(:smoothed_q_values as double precision[])
    ) as found (state_id, type_id, q_value, smoothed_q_value) using (state_id, type_id)
),

-- Nothing leaves an absorbing state, so it is counted on arrival.
counted_states as (
    select state_id, sum(occurrences) as occurrences
    from counted_pairs
    group by state_id
    union all
    select to_state_id, sum(occurrences)
    from store.transitions
    where fit_id = :fit_id and store.is_absorbing(to_state_id)
    group by to_state_id
)

insert into store.states (fit_id, state_id, occurrences, reward, value, smoothed_value, swing)
select :fit_id, state_id, coalesce(occurrences, 0), reward, value, nullif(smoothed_value, value), swing
from unnest(
    cast(:state_ids as integer[]),
    cast(:rewards as double precision[]),
    cast(:values as double precision[]),
    cast(:smoothed_values as double precision[]),
    cast(:swings as double precision[])
) as found (state_id, reward, value, smoothed_value, swing)
left join counted_states using (state_id)
