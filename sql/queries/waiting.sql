-- By provider, the deliveries that cannot be built until a match sheet comes.
select provider, count(*) as matches, min(path) as example
from store.deliveries
left join store.matches using (match_id)
where built_at is null and not is_removed
group by provider
order by provider
