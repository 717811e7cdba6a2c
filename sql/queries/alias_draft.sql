-- An alias file replaces the last, so the draft keeps the stored aliases ahead of the likely pairs.
select kind, alias, same_as, name, same_as_name, why
from (
    select 1 as part, kind, alias, same_as, null as name, null as same_as_name, 'yours' as why
    from store.aliases
    union all
    select 2, kind, alias, candidate, name, candidate_name, reason
    from store.unlinked
) as rows
order by part, kind desc, alias, same_as
