-- What a match rating copies from its match and appearance. The time is as binary COPY takes it.
select
    match_id,
    player_record_id,
    competition,
    season,
    cast(extract(epoch from kickoff_at - '2000-01-01 00:00+00') * 1e6 as bigint) as kickoff_at,
    team_record_id,
    position,
    detailed_position,
    is_starter,
    minutes
from store.counted_matches
join (
    select * from store.placed_appearances where match_id = any(cast(:match_ids as integer[]))
) as appearances using (match_id)
where match_id = any(cast(:match_ids as integer[]))
order by match_id, player_record_id
