create or replace view store.sides as
select match_id, side.is_home, team.team_id, team.team
from store.matches
cross join lateral (values (true, home_record_id), (false, away_record_id)) as side (is_home, record_id)
join store.team_names as team using (record_id)
where duplicate_of is null;

create or replace view possessions as
select match_id, cast(possession_id as integer) as possession_id, team_id, team, is_home, period, clock_seconds, seconds
from store.possessions
join store.sides using (match_id, is_home);

create or replace view shots as
select
    s.match_id,
    s.seq,
    i.period,
    i.clock_seconds,
    i.is_home,
    side.team_id,
    side.team,
    shooter.player_id,
    shooter.player,
    store.type_name(i.type_id) as type,
    store.restart_name(i.restart_id) as restart,
    i.x,
    i.y,
    store.shotoutcome_name(s.outcome_id) as outcome,
    s.goal_y,
    s.goal_z,
    s.assist_seq,
    passer.player_id as assist_player_id,
    passer.player as assist_player,
    chance.xg,
    chance.post_shot_xg
from store.shots as s
join store.involvements as i on (i.match_id, i.seq) = (s.match_id, s.seq)
join store.sides as side on (side.match_id, side.is_home) = (s.match_id, i.is_home)
left join store.shot_chances as chance on (chance.match_id, chance.seq) = (s.match_id, s.seq)
left join store.player_names as shooter on shooter.record_id = i.player_record_id
left join store.involvements as assist on (assist.match_id, assist.seq) = (s.match_id, s.assist_seq)
left join store.player_names as passer on passer.record_id = assist.player_record_id;

create or replace view keeper_actions as
select
    match_id,
    event_seq,
    period,
    clock_seconds,
    is_home,
    team_id,
    team,
    player_id,
    player,
    store.keeperaction_name(action_id) as action,
    is_successful,
    x,
    y,
    shot_seq
from store.keeper_actions
join store.sides using (match_id, is_home)
left join store.player_names on record_id = player_record_id;

create or replace view cards as
select
    match_id,
    c.period,
    c.clock_seconds,
    is_home,
    c.provider_player_id,
    c.is_dismissal,
    side.team_id,
    side.team,
    player.player_id,
    player.player,
    c.seq
from store.cards as c
join store.sides as side using (match_id, is_home)
join store.deliveries as d using (match_id)
left join store.player_records as record
    on (record.provider, record.provider_id) = (d.provider, c.provider_player_id)
left join store.player_names as player using (record_id);
