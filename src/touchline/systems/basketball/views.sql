create or replace view basketball_games as
select
    game_id, provider, provider_match_id, season, array_to_string(team_names, ' v ') as teams,
    is_selected,
    (select cast(count(*) as integer) from store.basketball_possessions where game_id = g.game_id)
        as possessions,
    valued_by
from store.basketball_games as g;

create or replace view basketball_players as
select game_id, provider, season, provider_player_id, player, team_names[side + 1] as team
from store.basketball_players
join store.basketball_games using (game_id);

create or replace view basketball_possessions as
select
    game_id, possession, period, game_clock, team_names[side + 1] as team, frames / 5.0::real as seconds,
    nullif(store.terminal_name(terminal_id), 'null') as terminal_action, points, shot_points, lead,
    expected_points
from store.basketball_possessions
join store.basketball_games using (game_id)
left join store.basketball_values using (game_id, possession);

create or replace view basketball_frames as
select
    s.game_id, possession, cast((place - 1) / 11 + 1 as integer) as frame,
    provider_player_id, coalesce(player, 'ball') as player, p.side = s.side as is_attacker, x, y
from store.basketball_possessions as s
cross join unnest(xs, ys) with ordinality as point (x, y, place)
left join store.basketball_players as p
    on (p.game_id, player_number) = (s.game_id, player_numbers[(place - 1) % 11]);

create or replace view basketball_actions as
select game_id, possession, frame, action, provider_player_id, player, value
from store.basketball_actions
join store.basketball_players using (game_id, player_number);

create or replace view basketball_ratings as
with attacking as (
    select game_id, player_number, count(*) as possessions
    from store.basketball_possessions
    join store.basketball_values using (game_id, possession)
    cross join unnest(player_numbers[:5]) as player_number
    group by game_id, player_number
),
acting as (
    select
        game_id, player_number, sum(value) as total,
        sum(value) filter (where action = 'pass') as passes,
        sum(value) filter (where action = 'screen') as screens,
        sum(value) filter (where action = 'cut') as cuts
    from store.basketball_actions
    group by game_id, player_number
),
defending as (
    select
        game_id, player_number, count(*) as defended, sum(frames) as frames,
        sum(frames * ghost_distance) as feet, count(points_above_ghost) as shots,
        sum(points_above_ghost) as conceded
    from store.basketball_defence
    group by game_id, player_number
)
select
    provider, season, provider_player_id, max(player) as player, team_names[side + 1] as team,
    cast(coalesce(sum(possessions), 0) as integer) as possessions,
    100 * coalesce(sum(total), 0) / sum(possessions) as points_added,
    100 * coalesce(sum(passes), 0) / sum(possessions) as by_passes,
    100 * coalesce(sum(screens), 0) / sum(possessions) as by_screens,
    100 * coalesce(sum(cuts), 0) / sum(possessions) as by_cuts,
    cast(coalesce(sum(defended), 0) as integer) as possessions_defended,
    sum(feet) / sum(frames) as ghost_distance,
    cast(coalesce(sum(shots), 0) as integer) as shots_defended,
    100 * sum(conceded) / nullif(sum(shots), 0) as points_above_ghost
from store.basketball_players
join store.basketball_games using (game_id)
left join attacking using (game_id, player_number)
left join acting using (game_id, player_number)
left join defending using (game_id, player_number)
where possessions > 0 or defended > 0
group by provider, season, provider_player_id, team;
