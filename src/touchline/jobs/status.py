"""How things stand: what an operator looks at in the morning."""

import sqlalchemy as sa

from touchline.core.results import ResultSet
from touchline.jobs.fitting.plan import FitRequest, plan_fits
from touchline.sql.database import RUN_LOCKS
from touchline.sql.results import fetch

RUN_RESULTS = f"""
    select
        run_id, command, started_at,
        cast(extract(epoch from finished_at - started_at) as float) as seconds,
        matches_loaded, files_rejected, fits_published,
        case
            when finished_at is not null then coalesce('failed: ' || error, 'done')
            when run_id in (
                select cast(objid as bigint) from pg_locks
                where locktype = 'advisory' and classid = {RUN_LOCKS} and objsubid = 2
                    and database = (select oid from pg_database where datname = current_database())
            ) then 'running'
            else 'killed'
        end as result
    from runs
"""
_QUERIES = {
    "runs": f"{RUN_RESULTS} order by run_id desc limit 5",
    "freshness": """
        select
            pool, competition, season, count(*) filter (where not is_held) as matches,
            max(kickoff_at) as last_kickoff_at, max(loaded_at) as last_loaded_at,
            case when pool = any(:behind) then 'behind' else 'up to date' end as ratings
        from matches
        group by pool, competition, season
        order by pool, competition, season
    """,
    "fits": """
        select pool, model, fit_id, matches, iterations, fitted_at, is_pinned
        from fits
        order by pool, model
    """,
    "rejected": "select path, place, cause, rejected_at from rejected_files order by path, place",
    "held": """
        select provider, provider_match_id, reason, path, home_team || ' v ' || away_team as match
        from held_matches
        order by 3, 1, 2
    """,
    # A new qualifier comes in every match, so notes are summed.
    "findings": """
        select
            severity, check_name, provider, provider_match_id,
            home_team || ' v ' || away_team as match, detail
        from findings
        where severity <> 'note'
        union all
        select
            severity, check_name, provider, null, count(*) || ' in all',
            detail || ', ' || sum(occurrences) || ' times'
        from findings
        where severity = 'note'
        group by severity, check_name, provider, detail
        order by 1, 2, 3, 4, 6
    """,
}


def status(connection: sa.Connection) -> dict[str, ResultSet]:
    """The tables that `touchline status` prints, by name."""
    behind = [task.pool for task in plan_fits(connection, FitRequest())[0]]
    return {name: fetch(connection, text, behind=behind) for name, text in _QUERIES.items()}
