create or replace view hockey_games as
select
    game_id, provider, provider_match_id, competition,
    season_year || '/' || season_year + 1 as season, season_year, played_on,
    home_team, away_team, home_goals, away_goals, is_finished,
    exists (select from store.hockey_ratings where game_id = g.game_id) as is_rated
from store.hockey_games as g;

create or replace view hockey_events as
select
    game_id, seq, period, seconds, episode, possession,
    store.hockeyaction_name(action_id) as action,
    case when store.hockeyaction_name(action_id) <> 'stoppage' then
        case when e.is_home then home_team else away_team end
    end as team,
    e.is_home, provider_player_id, player, x, y, is_successful, home_skaters, away_skaters, home_lead,
    q_home, q_away, q_neither, impact
from store.hockey_events as e
join store.hockey_games using (game_id)
left join store.hockey_players using (game_id, player_number)
left join store.hockey_values using (game_id, seq);

create or replace view hockey_game_ratings as
select
    game_id, provider, competition, season, season_year, played_on, provider_player_id, player,
    case when is_home then home_team else away_team end as team,
    is_goalie, minutes, goals, assists, plus_minus,
    case when is_rated then coalesce(gim, 0) end as gim
from store.hockey_players
join hockey_games using (game_id)
left join store.hockey_ratings using (game_id, player_number)
where is_finished;

create or replace view hockey_ratings as
with seasons as (
    select
        provider, competition, season, season_year, provider_player_id, max(player) as player,
        (array_agg(team order by played_on desc))[1] as team,
        cast(count(*) as integer) as games, sum(minutes) as minutes,
        cast(sum(goals) as integer) as goals, cast(sum(goals + assists) as integer) as points,
        cast(sum(plus_minus) as integer) as plus_minus,
        sum(gim) as gim, avg(gim) as gim_per_game,
        60 * sum(gim) filter (where minutes > 0)
            / sum(minutes) filter (where minutes > 0 and gim is not null) as gim_per60
    from hockey_game_ratings
    group by provider, competition, season, season_year, provider_player_id
    having not bool_or(is_goalie)
)
select
    provider, competition, season, season_year, provider_player_id, player, team, position, games,
    minutes, goals, points, plus_minus, gim, gim_per_game, gim_per60, salary
from seasons
left join store.hockey_salaries using (provider_player_id, season_year);

create or replace view hockey_action_ratings as
select
    provider, competition, season_year || '/' || season_year + 1 as season, provider_player_id,
    max(player) as player, store.hockeyaction_name(action_id) as action,
    cast(count(*) as integer) as occurrences, sum(cast(impact as double precision)) as gim
from store.hockey_events
join store.hockey_values using (game_id, seq)
join store.hockey_players using (game_id, player_number)
join store.hockey_games using (game_id)
group by provider, competition, season_year, provider_player_id, action_id;

create or replace view hockey_bargains as
with priced as (
    select
        *,
        regr_intercept(salary, gim_per_game) over peers
            + gim_per_game * regr_slope(salary, gim_per_game) over peers as expected_salary
    from hockey_ratings
    where salary is not null and gim is not null and games >= 20
    window peers as (partition by provider, competition, season, position)
)
select
    provider, competition, season, provider_player_id, player, team, position, games, points,
    gim_per_game, salary, expected_salary, expected_salary - salary as surplus
from priced;
