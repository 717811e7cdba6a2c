"""Whether anything needs a person, for `touchline status --check`."""

from datetime import timedelta

import sqlalchemy as sa

from touchline.jobs.status import RUN_RESULTS

MAX_AGE = timedelta(days=8)  # a week between matchdays, and a night

# A database without football is as fresh as its other systems' games.
_LAST_LOAD = sa.text("""
    select loaded_at, now() - loaded_at > :max_age as is_stale
    from coalesce(
        (select max(loaded_at) from store.deliveries),
        (select max(finished_at) from store.runs where matches_loaded > 0)
    ) as loaded_at
""")
# A failure is made good by a later success of the same command, or of its system's `run`.
_FAILED_RUNS = sa.text(f"""
    with results as ({RUN_RESULTS})
    select distinct on (command) run_id, command, result
    from results as failed
    where result not in ('done', 'running')
        and started_at > now() - :max_age
        and not exists (
            select from results as later
            where later.run_id > failed.run_id
                and later.result = 'done'
                and later.command
                    in (failed.command, regexp_replace(failed.command, '[a-z]+$', 'run'))
        )
    order by command, run_id desc
""")
# A match that is unfinished, or lacks its matches file, usually mends itself by the next night.
_HELD = sa.text("""
    select
        case when damage is null then 'incomplete' else 'damaged' end as kind,
        count(*) as matches,
        min(provider || ':' || provider_match_id) as example
    from store.deliveries
    left join store.matches using (match_id)
    where not is_removed and not is_accepted and duplicate_of is null
        and (damage is not null or is_finished is not true and loaded_at < now() - :max_age)
    group by kind
    order by kind
""")
_REJECTED = sa.text("select count(distinct path), min(path) from store.rejections")


def problems(connection: sa.Connection, max_age: timedelta) -> list[str]:
    """A sentence for each thing that needs a person, and none if all is well.

    `max_age` is how long the database may go without a new match, and how long a match may stay
    incomplete.
    """
    found, within = [], {"max_age": max_age}
    loaded_at, is_stale = connection.execute(_LAST_LOAD, within).one()
    if loaded_at is None:
        found.append("The data is stale: no match has ever been loaded.")
    elif is_stale:
        since = f"{loaded_at.astimezone():%Y-%m-%d %H:%M}"
        found.append(f"The data is stale: no match has been loaded since {since}.")
    for run_id, command, result in connection.execute(_FAILED_RUNS, within):
        found.append(f"Run {run_id} ({command}) did not succeed; {result}")
    for kind, matches, example in connection.execute(_HELD, within):
        found.append(
            f"Matches held back as {kind}: {matches}, such as {example}. "
            "See `touchline status held`."
        )
    files, example = connection.execute(_REJECTED).one()
    if files:
        found.append(
            f"Files rejected: {files}, such as {example}. See `touchline status rejected`."
        )
    return found
