-- Every public view rests on something in store, so that dropping that schema drops them all.
create or replace view store.stat_definitions (place, stat, label, family, meaning, is_rate, is_lower_better) as
values ${player.definitions};

create or replace view stats as
select stat, label, family, meaning, is_rate, is_lower_better, place from store.stat_definitions;

-- Statistics are published with the ratings of xg, which have each appearance's side, position and minutes.
create or replace view store.stat_appearances as
select
    match_id, player_record_id, competition, season, kickoff_at, team_record_id, position,
    detailed_position, is_starter, minutes
from store.match_ratings
where metric = 'xg' and edition_id = any(array(select edition_id from store.fits where model = 'xg'));

create or replace view player_match_stats as
select
    match_id,
    competition,
    season,
    kickoff_at,
    player_id,
    player,
    team_id,
    team,
    position,
    detailed_position,
    is_starter,
    minutes,
    ${player.shown}
from store.player_match_stats
join store.stat_appearances using (match_id, player_record_id)
join store.player_names as player on player.record_id = player_record_id
join store.team_names as team on team.record_id = team_record_id;

create or replace view player_season_stats as
select
    competition, season, player_id, player, team_id, team, position, detailed_position, matches,
    starts, minutes, is_regular, ${player.names}
from store.player_season_stats
join store.player_names as player on player.record_id = player_record_id
join store.team_names as team on team.record_id = team_record_id;

create or replace view player_season_per90 as
select
    competition, season, player_id, player, team_id, team, position, detailed_position, matches,
    starts, minutes, is_regular, ${player.named_per90s}
from player_season_stats;

create or replace view player_season_percentiles as
select
    competition, season, player_id, player, team_id, team, position, detailed_position, minutes,
    peer_group, peers, stat, label, family, total, per90, percentile
from store.player_season_stats
join store.percentiles using (competition, season, player_record_id, team_record_id)
join store.player_names as player on player.record_id = player_record_id
join store.team_names as team on team.record_id = team_record_id
cross join unnest(
    cast(array[${player.names}] as double precision[]), array[${player.per90s}], percentiles
) with ordinality as figure (total, per90, percentile, place)
join stats using (place)
where percentile is not null;

create or replace view player_season_positions as
select
    competition, season, player_id, players.name as player, team_id, teams.name as team,
    played.detailed_position, sum(played.minutes) as minutes
from store.placed_appearances
join store.counted_matches using (match_id)
join players using (player_id)
join teams using (team_id)
cross join unnest(array[${detailed_positions}], cast(position_minutes as double precision[]))
    as played (detailed_position, minutes)
where played.minutes > 0 and not is_held
group by competition, season, player_id, players.name, team_id, teams.name, played.detailed_position;

-- Passes, long passes and crosses. Forward and backward are within 45 degrees of the long axis.
create or replace view player_season_passing as
select
    competition,
    season,
    player_id,
    (array['own', 'middle', 'final'])[pass / 100 + 1] as third,
    (array['right', 'centre', 'left'])[pass / 10 % 10 + 1] as channel,
    store.direction_name(pass % 10) as direction,
    cast(count(*) as integer) as passes
from store.pass_maps
join store.stat_matches using (match_id)
join store.player_records on record_id = player_record_id
cross join lateral (select unnest(pass_maps.passes) as pass) as each_pass
group by competition, season, player_id, pass;

create or replace view store.results as
select
    match_id, competition, season, kickoff_at, is_held, side.*,
    case sign(goals - goals_against) when 1 then 'W' when 0 then 'D' else 'L' end as result,
    case sign(goals - goals_against) when 1 then 3 when 0 then 1 else 0 end as points
from store.stat_matches
cross join lateral (
    values
        (true, home_record_id, away_record_id, home_goals, away_goals),
        (false, away_record_id, home_record_id, away_goals, home_goals)
) as side (is_home, team_record_id, opponent_record_id, goals, goals_against);

create or replace view team_match_stats as
select
    match_id,
    competition,
    season,
    kickoff_at,
    own.team_id,
    own.team,
    other.team_id as opponent_id,
    other.team as opponent,
    is_home,
    is_held,
    result,
    points,
    goals,
    goals_against,
    ${team.shown}
from store.results
left join store.team_match_stats using (match_id, is_home)
join store.team_names as own on own.record_id = team_record_id
join store.team_names as other on other.record_id = opponent_record_id;

create or replace view team_season_stats as
select
    competition, season, team_id, team, place, played, won, drawn, lost, points, goals,
    goals_against, goals - goals_against as goal_difference, form, matches, ${team.names}
from store.team_season_stats
join store.team_names on record_id = team_record_id;
