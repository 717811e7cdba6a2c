create or replace view teams as
select
    team_id,
    coalesce(name, provider || ' team ' || provider_id) as name
from store.team_records
where is_shown;

create or replace view players as
select
    player_id,
    coalesce(name, provider || ' player ' || provider_id) as name,
    full_name,
    birth_date,
    height_cm,
    weight_kg,
    foot,
    role
from store.player_records
where is_shown;

create or replace view store.team_names as
select record_id, team_id, teams.name as team
from store.team_records
join teams using (team_id);

create or replace view store.player_names as
select record_id, player_id, players.name as player
from store.player_records
join players using (player_id);

create or replace view provider_ids as
select 'player' as kind, player_id as id, provider, provider_id, name
from store.player_records
union all
select 'team', team_id, provider, provider_id, name
from store.team_records
union all
select 'competition', record_id, provider, provider_id, name
from store.competition_records
union all
select 'match', coalesce(duplicate_of, match_id), provider, provider_match_id, null
from store.matches
join store.deliveries using (match_id);

create or replace view unlinked as
select kind, alias, name, candidate, candidate_name, reason
from store.unlinked;
