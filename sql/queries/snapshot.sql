-- One snapshot a day: the day's last ratings.
delete from store.season_snapshots where snapshot_on = cast(now() at time zone 'UTC' as date);

insert into store.season_snapshots (
    snapshot_on, metric, competition, season, player_record_id, team_record_id, version, position,
    matches, starts, team_matches, minutes, total
)
select
    cast(now() at time zone 'UTC' as date), metric, competition, season, player_record_id,
    team_record_id, version, position, matches, starts, team_matches, minutes, total
from store.season_ratings;

analyze store.season_ratings
