create or replace view store.counted_matches as
select
    m.match_id,
    d.provider,
    d.provider_match_id,
    coalesce(
        renamed.same_as,
        c.name || coalesce(' (' || c.distinction || ')', ''),
        d.provider || ' competition ' || c.provider_id
    ) as competition,
    m.season,
    coalesce(c.pinned_pool, c.pool, store.pool_for(coalesce(provider_pools.pool, d.provider), c.gender)) as pool,
    m.kickoff_at,
    m.home_record_id,
    m.away_record_id,
    m.is_finished,
    store.is_held(m.is_finished, m.damage, d.is_accepted) as is_held
from store.matches as m
join store.deliveries as d using (match_id)
join store.competition_records as c on c.record_id = m.competition_record_id
left join store.aliases as renamed
    on (renamed.kind, renamed.alias) = ('competition', c.provider || ':' || c.provider_id)
left join store.provider_pools on provider_pools.provider = d.provider
where m.duplicate_of is null;

create or replace view matches as
select
    match_id,
    c.provider,
    c.provider_match_id,
    c.pool,
    c.competition,
    c.season,
    m.matchday,
    c.kickoff_at,
    home.team_id as home_team_id,
    home.team as home_team,
    away.team_id as away_team_id,
    away.team as away_team,
    m.home_goals,
    m.away_goals,
    m.home_event_goals,
    m.away_event_goals,
    m.has_official_score,
    m.minutes,
    m.is_finished,
    d.path,
    d.issued_at,
    d.loaded_at,
    coalesce(store.season_year(c.season), cast(extract(year from c.kickoff_at) as integer)) as season_year,
    c.is_held
from store.counted_matches as c
join store.matches as m using (match_id)
join store.deliveries as d using (match_id)
join store.team_names as home on home.record_id = c.home_record_id
join store.team_names as away on away.record_id = c.away_record_id;

create or replace view events as
select
    match_id,
    e.event_seq,
    e.source_event_id,
    e.provider_type_id,
    e.provider_sub_type_id,
    e.period,
    e.clock_seconds,
    e.provider_team_id,
    e.provider_player_id,
    e.outcome,
    e.x,
    e.y,
    e.end_x,
    e.end_y,
    e.qualifiers,
    e.attributes::jsonb as attributes
from store.events as e
join store.matches as m using (match_id)
where m.duplicate_of is null;

-- Left joins on keys, which PostgreSQL skips when a query does not use their columns.
create or replace view involvements as
select
    i.match_id,
    i.seq,
    i.period,
    floor(i.clock_seconds / 60)::integer as minute,
    i.clock_seconds,
    i.is_home,
    team.team_id,
    (select name from teams where teams.team_id = team.team_id) as team,
    player.player_id,
    (select name from players where players.player_id = player.player_id) as player,
    store.type_name(i.type_id) as type,
    i.is_successful,
    i.is_inferred,
    i.x,
    i.y,
    i.end_x,
    i.end_y,
    store.zone(i.x, i.y, 6, 3, 4) as zone,
    store.restart_name(i.restart_id) as restart,
    store.possession_name(i.holder_id) as possession,
    i.ball_x,
    i.ball_y,
    i.home_lead,
    store.ending_name(i.ending_id) as ending,
    i.event_seq,
    e.source_event_id,
    receiver.player_id as receiver_id,
    cast(i.possession_id as integer) as possession_id
from store.involvements as i
join store.matches as m using (match_id)
left join store.team_records as team
    on team.record_id = case when i.is_home then m.home_record_id else m.away_record_id end
left join store.player_records as player on player.record_id = i.player_record_id
left join store.player_records as receiver on receiver.record_id = i.receiver_record_id
left join store.events as e on (e.match_id, e.event_seq) = (i.match_id, i.event_seq)
where m.duplicate_of is null;

create or replace view store.placed_appearances as
select
    match_id,
    a.player_record_id,
    player.player_id,
    team.record_id as team_record_id,
    team.team_id,
    a.is_home,
    a.is_starter,
    coalesce(given.position, a.position) as position,
    a.minutes,
    a.shirt_number,
    a.minutes_in_possession,
    a.minutes_out_of_possession,
    case when given.position is null then a.detailed_position else given.detailed_position end as detailed_position,
    a.position_minutes
from store.appearances as a
join store.matches as m using (match_id)
join store.player_records as player on player.record_id = a.player_record_id
join store.team_records as team
    on team.record_id = case when a.is_home then m.home_record_id else m.away_record_id end
left join store.given_positions as given
    on (given.player_record_id, given.season) = (a.player_record_id, m.season)
where m.duplicate_of is null;

create or replace view appearances as
select
    match_id,
    team_id,
    teams.name as team,
    player_id,
    players.name as player,
    is_home,
    is_starter,
    position,
    minutes,
    shirt_number,
    minutes_in_possession,
    minutes_out_of_possession,
    detailed_position
from store.placed_appearances
join teams using (team_id)
join players using (player_id);

create or replace view findings as
select
    match_id,
    provider,
    provider_match_id,
    kickoff_at,
    home_team,
    away_team,
    severity,
    check_name,
    detail,
    occurrences,
    is_damage
from store.findings
join matches using (match_id);
