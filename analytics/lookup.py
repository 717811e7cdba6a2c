"""Find what a user means by a name, ignoring case and accents, and never by guessing."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.core.names import MAX_LISTED, closest, words
from touchline.core.vocabulary import OUTFIELD
from touchline.models.metrics import METRICS

FEWEST_MATCHES_TO_RANK = 5
# A floor on minutes is a share of at least this many matches, if any listed team has had as many.
# Otherwise one good match in a cup would stand among whole seasons.
FEWEST_TEAM_MATCHES = 3

log = logging.getLogger(__name__)

_PLAYERS = sa.text("""
    select
        player_id as id, name, full_name, team_ids,
        concat(teams, '; born ', coalesce(to_char(birth_date, 'YYYY-MM-DD'), 'unknown')) as about
    from players
    join (
        select player_id, string_agg(distinct team, ', ') as teams, array_agg(team_id) as team_ids
        from player_season_ratings
        group by player_id
    ) as rated using (player_id)
    order by name, player_id
""")
_TEAMS = sa.text("""
    select
        team_id as id, team as name, null as full_name,
        string_agg(distinct competition || ' ' || season, ', ') as about
    from player_season_ratings
    group by team_id, team
    order by team, team_id
""")


def outfield_position(wanted: str) -> str:
    if wanted.strip().upper() not in OUTFIELD:
        raise TouchlineError(f"position must be one of {', '.join(OUTFIELD)}; GK is not ranked")
    return wanted.strip().upper()


def rated_metrics(connection: sa.Connection) -> list[str]:
    """The default first."""
    rated = set(connection.scalars(sa.text("select metric from metrics")))
    if not rated:
        raise TouchlineError("nothing is rated yet; run `touchline run PATH` first")
    return [metric for metric in METRICS if metric in rated]


def pools_to_rank(wanted: Iterable[str], sizes: Mapping[str, int]) -> list[str]:
    """Those of the `wanted` pools that have enough rated matches, by `sizes`, to rank players by.

    It says which are left out, and raises if all are.
    """
    pools = sorted(set(wanted))
    small = [pool for pool in pools if sizes[pool] < FEWEST_MATCHES_TO_RANK]
    reason = (
        f"too little to rank by: a pool needs {FEWEST_MATCHES_TO_RANK} rated matches, and "
        + ", ".join(f"{pool} has {sizes[pool]}" for pool in small)
    )
    if small and small == pools:
        raise TouchlineError(f"there is {reason}")
    if small:
        log.warning("Some players are left out, since there is %s.", reason)
    return [pool for pool in pools if pool not in small]


def rated_metric(connection: sa.Connection, wanted: str) -> str:
    rated = rated_metrics(connection)
    if wanted.lower() in METRICS.keys() - rated:
        raise TouchlineError(
            f"nothing is rated by {wanted!r}; run `touchline fit --metric {wanted}`"
        )
    if wanted.lower() not in rated:
        raise TouchlineError(f"nothing is rated by {wanted!r}; there are: {', '.join(rated)}")
    return wanted.lower()


def find_player(connection: sa.Connection, wanted: str | int, team_id: int | None = None) -> int:
    """By name, or by player_id. With a team, its own players are looked at first."""
    rated = connection.execute(_PLAYERS).all()
    own = [player for player in rated if team_id in player.team_ids]
    return int(find_among("player", str(wanted), own if _fitting(str(wanted), own) else rated))


def find_team(connection: sa.Connection, wanted: str | int) -> int:
    """By name, or by team_id."""
    return int(find_among("team", str(wanted), connection.execute(_TEAMS).all()))


def _fitting(wanted: str, rated: Sequence[sa.Row[Any]]) -> list[sa.Row[Any]]:
    by_id = [row for row in rated if str(row.id) == wanted.strip()]
    if by_id or wanted.strip().isdecimal():
        return by_id
    found = [rated[i] for i in closest(wanted, [[r.name, r.full_name or ""] for r in rated])]
    # Some feeds give only A. Russo, whom users know as Alessia.
    first, *rest = words(wanted) or [""]
    return found or [
        r for r in rated if rest and not r.full_name and words(r.name) == [first[0], *rest]
    ]


def find_among(kind: str, wanted: str, rated: Sequence[sa.Row[Any]]) -> Any:
    """The id of one of these rows. Each has an id, a name, a full_name and an `about`."""
    found = _fitting(wanted, rated)
    if len(found) == 1:
        return found[0].id
    if not found:
        raise TouchlineError(f"no rated {kind} is called {wanted!r}")
    lines = [f"  {row.id}  {row.name} ({row.about})" for row in found[:MAX_LISTED]]
    raise TouchlineError(
        "\n".join([f"{wanted!r} fits {len(found)} {kind}s; give a fuller name, or an id:", *lines])
    )
