-- The matches to interpret again. Those that only have old rules wait while their pool is pinned.
with pinned as (
    select match_id
    from store.counted_matches
    where pool in (select pool from store.fits where is_pinned)
)

select path, provider, provider_match_id, pinned.match_id is not null as is_pinned
from store.deliveries
left join pinned using (match_id)
where not is_removed and (is_stale or (has_old_rules and pinned.match_id is null))
