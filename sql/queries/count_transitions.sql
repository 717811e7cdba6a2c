-- Occ(s, a, s') over a fit's matches. If the published fit's matches are all still here, and
-- unchanged, its counts stand, and only the new matches are counted.
with earlier_fit as (
    select fit_id, match_ids
    from store.fits
    where (pool, model, settings_digest) = (:pool, :model, :settings_digest)
        and edition_id is not null
        and match_ids <@ cast(:match_ids as integer[])
        and matches_digest = store.matches_digest(match_ids)
),

steps as (
    select state_id as from_state_id, type_id, next_state_id as to_state_id, next_sign, 1 as occurrences
    from store.steps
    where settings_digest = :settings_digest
        and match_id = any(cast(:match_ids as integer[]))
        and match_id not in (select unnest(match_ids) from earlier_fit)
    union all
    select from_state_id, type_id, to_state_id, next_sign, occurrences
    from store.transitions
    where fit_id = (select fit_id from earlier_fit)
)

insert into store.transitions (fit_id, from_state_id, type_id, to_state_id, next_sign, occurrences)
select :fit_id, from_state_id, type_id, to_state_id, next_sign, sum(occurrences)
from steps
where type_id < :shared
group by from_state_id, type_id, to_state_id, next_sign
order by from_state_id, type_id, to_state_id, next_sign  -- the index fills fastest in its own order
