-- A trained model has no settings and no value iteration, which this view shows as {} and 0.
create or replace view fits as
select
    fit_id,
    pool,
    model,
    coalesce(settings, '{}') as settings,
    cardinality(match_ids) as matches,
    match_ids,
    coalesce(iterations, 0) as iterations,
    coalesce(residual, 0) as residual,
    fitted_at,
    is_pinned
from store.fits
where edition_id is not null;

create or replace view metrics as
select metric, version, pool, model, fit_id
from store.fit_metrics
join store.fits using (edition_id);

-- A context variable that the model leaves out is 0 in the id, and null here.
create or replace view states as
select
    fit_id,
    pool,
    model,
    state_id,
    store.stateteam_name(store.state_team(state_id)) as team,
    nullif(store.state_match_status(state_id), 0) - ${MatchStatus.LEVEL} as match_status,
    nullif(store.state_period(state_id), 0) as period,
    nullif(store.state_zone(state_id), 0) as zone,
    case
        when settings ->> 'kind' = 'chain' and not store.is_absorbing(state_id)
        then store.action_name(store.state_detail(state_id))
    end as type,
    case
        when settings ->> 'view' = 'home' and state_id = ${Absorbing.GOAL_FOR} then 'home_goal'
        when settings ->> 'view' = 'home' and state_id = ${Absorbing.GOAL_AGAINST} then 'away_goal'
        else store.absorbing_name(state_id)
    end as absorbing,
    occurrences,
    reward,
    value,
    case
        when settings -> 'context' ? 'restart' and not store.is_absorbing(state_id)
        then store.restart_name(store.state_detail(state_id))
    end as restart,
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
    cast(case
        when store.is_shared(step.type_id) then store.sharer_type_id(store.unshared(step.type_id))
        else store.action_type_id(step.type_id)
    end as smallint) as type_id,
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
) as pair on (pair.fit_id, pair.state_id, pair.type_id) = (f.fit_id, step.state_id, store.unshared(step.type_id))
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
