create or replace view runs as
select run_id, command, started_at, finished_at, matches_loaded, files_rejected, fits_published, error
from store.runs;

create or replace view rejected_files as
select path, place, cause, run_id, started_at as rejected_at
from store.rejections
join store.runs using (run_id);

create or replace view held_matches as
select
    d.provider,
    d.provider_match_id,
    case
        when d.is_removed then 'removed by a user'
        when m.match_id is null and d.clues is not null
            then 'waiting for an MA1 or a fixtures sheet, since this MA3 does not show who was at home'
        when m.match_id is null then 'waiting for the matches file that says who played'
        when counted.provider = d.provider then 'counted under the id ' || counted.provider_match_id
        when duplicate_of is not null then 'counted from another feed'
        when damage is not null then 'damaged: ' || damage
        else 'not finished'
    end as reason,
    d.path,
    d.loaded_at,
    d.match_id,
    m.kickoff_at,
    home.team as home_team,
    away.team as away_team
from store.deliveries as d
left join store.matches as m using (match_id)
left join store.deliveries as counted on counted.match_id = m.duplicate_of
left join store.team_names as home on home.record_id = m.home_record_id
left join store.team_names as away on away.record_id = m.away_record_id
where m.match_id is null or duplicate_of is not null or store.is_held(is_finished, damage, d.is_accepted);
