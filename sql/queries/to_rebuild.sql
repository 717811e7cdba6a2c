-- The matches to interpret again. One that an earlier release built is frozen while its pool is pinned.
with frozen as (
    select match_id
    from store.counted_matches
    where pool in (select pool from store.fits where is_pinned)
)

select path, provider, provider_match_id, has_old_rules and frozen.match_id is not null as is_frozen
from store.deliveries
left join frozen using (match_id)
where not is_removed and (is_stale or has_old_rules and frozen.match_id is null)
