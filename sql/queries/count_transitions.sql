-- Occ(s, a, s') over a fit's matches.
insert into store.transitions (fit_id, from_state_id, type_id, to_state_id, next_sign, occurrences)
select :fit_id, state_id, type_id, next_state_id, next_sign, count(*)
from (
    select
        unnest(state_ids) as state_id,
        unnest(type_ids) as type_id,
        unnest(next_state_ids) as next_state_id,
        unnest(next_signs) as next_sign
    from store.state_paths
    where settings_digest = :settings_digest and match_id = any(cast(:match_ids as integer[]))
) as steps
group by state_id, type_id, next_state_id, next_sign
