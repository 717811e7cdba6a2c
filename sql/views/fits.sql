create or replace view fits as
select
    fit_id,
    pool,
    model,
    settings,
    cardinality(match_ids) as matches,
    match_ids,
    iterations,
    residual,
    fitted_at,
    is_pinned
from store.fits
where edition_id is not null;

create or replace view metrics as
select metric, version, pool, model, fit_id
from store.fit_metrics
join store.fits using (edition_id);

-- A state's id spells its context in decimal digits; queries/state_paths.sql writes them.
-- A variable that the model leaves out is 0. Ids under 10 are the absorbing states.
create or replace view states as
select
    fit_id,
    pool,
    model,
    state_id,
    (array['home', 'away', 'none', 'own', 'opponent'])[state_id / 100000000] as team,
    nullif(state_id / 10000000 % 10, 0) - 2 as match_status,
    nullif(state_id / 100000 % 100, 0) as period,
    nullif(state_id / 100 % 1000, 0) as zone,
    case when state_id >= 10 and settings ->> 'kind' = 'chain' then store.action_name(state_id % 100) end as type,
    case
        when state_id <= 2 and settings ->> 'view' = 'actor' then (array['goal_for', 'goal_against'])[state_id]
        else (array['home_goal', 'away_goal', 'period_end', 'keeper_control', 'ball_out'])[state_id]
    end as absorbing,
    occurrences,
    reward,
    value,
    case when state_id >= 10 and settings -> 'context' ? 'restart' then store.restart_name(state_id % 100) end as restart,
    coalesce(smoothed_value, value) as smoothed_value,
    swing
from store.states
join fits using (fit_id);

create or replace view transitions as
select
    fit_id,
    pool,
    model,
    from_state_id,
    store.action_name(type_id) as action,
    to_state_id,
    next_sign,
    occurrences
from store.transitions
join fits using (fit_id);

create or replace view state_action_pairs as
select
    fit_id,
    pool,
    model,
    state_id,
    store.action_name(type_id) as action,
    occurrences,
    q_value,
    coalesce(smoothed_q_value, q_value) as smoothed_q_value
from store.state_action_pairs
join fits using (fit_id);

-- Values are turned to the acting team's view here, once, for every metric. Paths are
-- shared between pools, so whoever reads this picks the fit's matches.
create or replace view store.valued_steps as
select
    f.fit_id,
    path.match_id,
    step.seq,
    step.player_record_id,
    -- From 100, the step of a foul's victim (20) or a pass's receiver (11).
    cast(case when step.type_id < 100 then step.type_id % 30 when step.type_id = 119 then 20 else 11 end as smallint) as type_id,
    step.state_id,
    step.next_state_id,
    step.actor_sign * pair.q_value as q_value,
    step.actor_sign * step.next_sign * (next_state.reward + coalesce(next_state.smoothed_value, next_state.value)) as next_value,
    step.actor_sign * pair.state_value as state_value,
    step.actor_sign * pair.swing as swing,
    step.result_id
from store.fits as f
join store.state_paths as path using (settings_digest)
cross join store.steps(moves, actors) as step
left join (
    select
        fit_id,
        state_id,
        type_id,
        coalesce(smoothed_q_value, q_value) as q_value,
        coalesce(smoothed_value, value) as state_value,
        coalesce(swing, 0) as swing
    from store.state_action_pairs
    join store.states using (fit_id, state_id)
) as pair on (pair.fit_id, pair.state_id, pair.type_id) = (f.fit_id, step.state_id, step.type_id % 100)
left join store.states as next_state
    on (next_state.fit_id, next_state.state_id) = (f.fit_id, step.next_state_id);

create or replace view store.learned_steps as
select
    fit_id,
    match_id,
    metric,
    unnest(seqs) as seq,
    unnest(player_record_ids) as player_record_id,
    unnest(type_ids) as type_id,
    unnest(values_before) as value_before,
    unnest(values_after) as value_after
from store.action_values;
