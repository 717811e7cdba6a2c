create or replace view involvement_values as
select
    m.match_id,
    step.seq,
    player.player_id,
    (select name from players where players.player_id = player.player_id) as player,
    store.type_name(step.type_id) as type,
    metric.metric,
    step.value,
    step.q_value,
    step.next_value,
    fits.fit_id,
    step.state_id,
    step.next_state_id,
    step.value_before,
    step.value_after,
    step.swing
from store.counted_matches as m
join store.fits using (pool)
join store.fit_metrics as metric using (edition_id)
cross join lateral (
    select
        seq, player_record_id, type_id,
        q_weight * q_value + next_weight * next_value + state_weight * state_value + swing_weight * swing as value,
        q_value, next_value, state_id, next_state_id, state_value as value_before, next_value as value_after,
        nullif(swing, 0) as swing
    from store.valued_steps
    left join (
        select * from store.impacts where (edition_id, impacts.metric) = (metric.edition_id, metric.metric)
    ) as weights using (type_id, result_id)
    where (fit_id, match_id) = (fits.fit_id, m.match_id)
    union all
    select
        seq, player_record_id, type_id, value_after - value_before, null, null, null, null,
        value_before, value_after, null
    from store.learned_steps as learned
    where (fit_id, match_id, learned.metric) = (fits.fit_id, m.match_id, metric.metric)
    offset 0  -- so that matches and metrics are chosen before any path is unpacked
) as step
left join store.player_records as player on player.record_id = step.player_record_id;

create or replace view store.published_ratings as
select
    r.match_id,
    r.competition,
    r.season,
    r.kickoff_at,
    player.player_id,
    player.player,
    team.team_id,
    team.team,
    r.position,
    r.is_starter,
    r.minutes,
    r.metric,
    r.value,
    r.unvalued,
    r.type_ids,
    r.type_counts,
    r.type_values,
    r.detailed_position
from store.match_ratings as r
join store.fits using (edition_id)
join store.player_names as player on player.record_id = r.player_record_id
join store.team_names as team on team.record_id = r.team_record_id;

create or replace view player_match_ratings as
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
    is_starter,
    minutes,
    metric,
    value,
    unvalued,
    detailed_position
from store.published_ratings;

create or replace view player_match_type_ratings as
select
    match_id,
    competition,
    season,
    player_id,
    player,
    team_id,
    team,
    metric,
    store.type_name(part.type_id) as type,
    part.involvements,
    part.value
from store.published_ratings
cross join lateral (
    select
        unnest(type_ids) as type_id,
        unnest(type_counts) as involvements,
        unnest(type_values) as value
) as part;

create or replace view player_season_ratings as
select
    competition,
    season,
    player_id,
    player,
    team_id,
    team,
    position,
    metric,
    version,
    matches,
    starts,
    team_matches,
    minutes,
    total,
    90 * total / nullif(minutes, 0) as per90,
    shrunk_per90,
    shrunk_error,
    shrunk_per90 - margin as low,
    shrunk_per90 + margin as high,
    detailed_position
from store.season_ratings
join store.player_names as player on player.record_id = player_record_id
join store.team_names as team on team.record_id = team_record_id;

create or replace view player_season_type_ratings as
select
    competition,
    season,
    player_id,
    whole.player,
    team_id,
    whole.team,
    whole.position,
    metric,
    part.type,
    whole.minutes,
    sum(part.involvements) as involvements,
    sum(part.value) as total,
    90 * sum(part.value) / nullif(whole.minutes, 0) as per90
from player_season_ratings as whole
join player_match_type_ratings as part using (competition, season, player_id, team_id, metric)
group by
    competition, season, player_id, whole.player, team_id, whole.team, whole.position, metric,
    part.type, whole.minutes;

create or replace view player_season_history as
select
    snapshot_on,
    competition,
    season,
    player_id,
    player,
    team_id,
    team,
    position,
    metric,
    version,
    matches,
    minutes,
    total,
    90 * total / nullif(minutes, 0) as per90
from store.season_snapshots
join store.player_names as player on player.record_id = player_record_id
join store.team_names as team on team.record_id = team_record_id;

create or replace view outfield_ratings as
select
    competition,
    season,
    player_id,
    player,
    team_id,
    team,
    position,
    metric,
    matches,
    team_matches,
    minutes,
    per90,
    shrunk_per90,
    shrunk_error,
    low,
    high,
    detailed_position,
    store.peer_group(position, detailed_position) as peer_group
from player_season_ratings
where position <> 'GK' and minutes > 0;
