create or replace view pass_games as
select
    game_id, provider, provider_match_id, competition, season,
    array_to_string(team_names, ' v ') as teams, path, loaded_at
from store.pass_games;

create or replace view passes as
with thresholds as (
    select
        percentile_cont(0.75) within group (order by risk) as difficult,
        percentile_cont(0.75) within group (order by reward) filter (where is_completed) as dangerous
    from store.pass_values
    join store.pass_actions using (game_id, seq)
)
select
    a.game_id, a.seq, source_event_id, period, seconds,
    team_names[a.side + 1] as team,
    passer.provider_player_id as passer_id, passer.player as passer,
    target.provider_player_id as target_id, target.player as target, is_inferred,
    receiver.provider_player_id as receiver_id, receiver.player as receiver,
    xs[array_position(player_numbers, actor_number)] as x,
    ys[array_position(player_numbers, actor_number)] as y,
    is_completed, led_to_shot, context, block, risk, reward,
    risk - cast(not is_completed as integer) as plus_minus,
    risk >= difficult as is_difficult,
    reward >= dangerous as is_dangerous
from store.pass_values as v
join store.pass_actions as a using (game_id, seq)
join store.pass_games using (game_id)
join store.pass_players as passer
    on (passer.game_id, passer.player_number) = (a.game_id, actor_number)
left join store.pass_players as target
    on (target.game_id, target.player_number) = (a.game_id, v.target_number)
left join store.pass_players as receiver
    on (receiver.game_id, receiver.player_number) = (a.game_id, receiver_number)
cross join thresholds;

create or replace view pass_frames as
select
    game_id, seq, provider_player_id, player, team_names[p.side + 1] as team,
    p.side = a.side as is_attacker, player_number = actor_number as is_actor,
    x, y, vx, vy, nullif(option_risk, 'nan') as risk, nullif(option_reward, 'nan') as reward
from store.pass_actions as a
join store.pass_games using (game_id)
left join store.pass_values using (game_id, seq)
cross join unnest(player_numbers, xs, ys, vxs, vys, option_risks, option_rewards)
    as slot (player_number, x, y, vx, vy, option_risk, option_reward)
join store.pass_players as p using (game_id, player_number);

create or replace view pass_match_ratings as
with valued as materialized (
    select
        game_id, passer_id, receiver_id, is_completed, risk, plus_minus, is_difficult, is_dangerous
    from passes
),
games as (
    select game_id, count(risk) > 0 as has_risk, count(is_dangerous) > 0 as has_reward
    from valued
    group by game_id
),
made as (
    select
        game_id, passer_id as provider_player_id, count(*) as passes, sum(plus_minus) as plus_minus,
        count(*) filter (where is_difficult) as difficult,
        count(*) filter (where is_difficult and is_completed) as difficult_completed,
        count(*) filter (where is_dangerous and is_completed) as dangerous
    from valued
    group by game_id, passer_id
),
received as (
    select
        game_id, receiver_id as provider_player_id, sum(risk) as added,
        count(*) filter (where is_dangerous) as dangerous
    from valued
    group by game_id, receiver_id
)
select
    game_id, provider, competition, season, provider_player_id, player,
    team_names[side + 1] as team, minutes, coalesce(passes, 0) as passes,
    case when has_risk then coalesce(plus_minus, 0) end as passing_plus_minus,
    case when has_risk then coalesce(added, 0) end as passes_received_added,
    case when has_risk then coalesce(difficult, 0) end as difficult_passes,
    case when has_risk then coalesce(difficult_completed, 0) end as difficult_passes_completed,
    case when has_reward then coalesce(made.dangerous, 0) end as dangerous_made,
    case when has_reward then coalesce(received.dangerous, 0) end as dangerous_received
from store.pass_players
join store.pass_games using (game_id)
join games using (game_id)
left join made using (game_id, provider_player_id)
left join received using (game_id, provider_player_id);

create or replace view pass_ratings as
with totals as (
    select
        provider, competition, season, provider_player_id, max(player) as player, team,
        sum(minutes) as minutes, cast(sum(passes) as integer) as passes,
        -- A match without targets has no risk, so its minutes must not thin these out.
        nullif(sum(minutes) filter (where passing_plus_minus is not null), 0) as risk_minutes,
        nullif(sum(minutes) filter (where dangerous_made is not null), 0) as reward_minutes,
        sum(passing_plus_minus) as plus_minus, sum(passes_received_added) as added,
        cast(sum(difficult_passes) as integer) as difficult_passes,
        cast(sum(difficult_passes_completed) as double precision) as completed,
        sum(dangerous_made) as made, sum(dangerous_received) as received
    from pass_match_ratings
    group by provider, competition, season, provider_player_id, team
)
select
    provider, competition, season, provider_player_id, player, team, minutes, risk_minutes, passes,
    90 * plus_minus / risk_minutes as passing_plus_minus,
    90 * added / risk_minutes as passes_received_added,
    90 * (plus_minus + added) / risk_minutes as total_passes_added,
    difficult_passes, completed / nullif(difficult_passes, 0) as difficult_pass_completion,
    90 * made / reward_minutes as dangerous_made,
    90 * received / reward_minutes as dangerous_received
from totals;

create or replace view pass_coefficients as
select model, term.key as feature, per_unit, exp(per_unit * nullif(spread, 0)) as odds_ratio
from store.trained_models,
    jsonb_each(learned -> 'terms') as term,
    jsonb_to_record(term.value) as size (per_unit double precision, spread double precision)
where system = 'passes';

create or replace view pass_formations as
select
    game_id, team_names[f.side + 1] as team, has_ball, shape, cluster, frames, role_number,
    x, y, x_spread, y_spread, provider_player_id, player
from store.pass_formations as f
join store.pass_games using (game_id)
join store.pass_players using (game_id, player_number);
