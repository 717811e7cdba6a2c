create or replace view runs as
select run_id, command, started_at, finished_at, matches_loaded, files_rejected, fits_published, error
from store.runs;

create or replace view rejected_files as
select path, place, cause, run_id, started_at as rejected_at
from store.rejections
join store.runs using (run_id);

create or replace view held_matches as
select
    provider,
    provider_match_id,
    case
        when is_removed then 'removed by a user'
        when m.match_id is null then 'waiting for the matches file that says who played'
        when duplicate_of is not null then 'counted from another feed'
        else 'not finished'
    end as reason,
    path,
    loaded_at
from store.deliveries
left join store.matches as m using (match_id)
where m.match_id is null or duplicate_of is not null or not is_finished;
