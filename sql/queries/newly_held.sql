-- The damaged and unfinished matches that no run has reported yet, which are hereby reported.
with held as (select match_id from store.counted_matches where is_held),

changed as (
    update store.deliveries
    set is_hold_reported = not is_hold_reported
    where is_hold_reported <> (match_id in (select match_id from held))
    returning match_id, is_hold_reported
)

select provider || ':' || provider_match_id, home_team || ' v ' || away_team, reason
from held_matches
join changed using (match_id)
where is_hold_reported
order by provider, provider_match_id
