-- Occ(s, a, s') over a fit's matches: the published fit's counts, less the paths of the matches that
-- have been replaced or removed since, plus the new ones. The digest shows that those are all that
-- has changed. Otherwise every match is counted.
with retired as (select * from store.retired_paths where settings_digest = :settings_digest),

earlier_fit as materialized (
    select fit_id, match_ids, array(select unnest(match_ids) except select match_id from retired) as kept
    from store.fits
    where (pool, model, settings_digest) = (:pool, :model, :settings_digest)
        and edition_id is not null
        and not exists (
            select unnest(match_ids)
            except select unnest(cast(:match_ids as integer[]))
            except select match_id from retired
        )
        and matches_digest = (
            select store.versions_digest(array_agg(match_id), array_agg(coalesce(retired.built_at, m.built_at)))
            from unnest(match_ids) as counted (match_id)
            left join retired using (match_id)
            left join store.matches as m using (match_id)
        )
),

changes as (
    select moves, actors, 1 as occurrences
    from store.state_paths
    where settings_digest = :settings_digest
        and match_id = any(cast(:match_ids as integer[]))
        and match_id not in (select unnest(kept) from earlier_fit)
    union all
    select moves, actors, -1 from retired where match_id in (select unnest(match_ids) from earlier_fit)
),

steps as (
    select state_id as from_state_id, type_id, next_state_id as to_state_id, next_sign, occurrences
    from changes
    cross join store.steps(moves, actors)
    union all
    select from_state_id, type_id, to_state_id, next_sign, occurrences
    from store.transitions
    where fit_id = (select fit_id from earlier_fit)
)

insert into store.transitions (fit_id, from_state_id, type_id, to_state_id, next_sign, occurrences)
select :fit_id, from_state_id, type_id, to_state_id, next_sign, sum(occurrences)
from steps
where not store.is_shared(type_id)
group by from_state_id, type_id, to_state_id, next_sign
having sum(occurrences) > 0
order by from_state_id, type_id, to_state_id, next_sign  -- the index fills fastest in its own order
