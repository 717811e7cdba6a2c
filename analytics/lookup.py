"""Find what a user means by a name, ignoring case and accents, and never by guessing."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from touchline.core.errors import OptionError, TouchlineError
from touchline.core.names import MAX_LISTED, closest, pick, pick_season, words
from touchline.core.positions import Chosen, chosen_positions
from touchline.core.vocabulary import Position
from touchline.models.metrics import METRICS
from touchline.sql.queries import query

FEWEST_MATCHES_TO_RANK = 5
NOTHING_RATED = "nothing is rated yet; run `touchline run PATH` first"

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


def outfield_positions(wanted: Iterable[str] | str) -> Chosen:
    """As `chosen_positions`, for a list by rating. It raises for GK too."""
    chosen = chosen_positions(wanted)
    if Position.GK in chosen.broad:
        raise OptionError("--position", "cannot be GK, since goalkeepers are not ranked by rating")
    return chosen


def rated_metrics(connection: sa.Connection) -> list[str]:
    """The metrics that have ratings, with the default first. It raises if none has."""
    rated = set(connection.scalars(sa.text("select metric from metrics")))
    if not rated:
        raise TouchlineError(NOTHING_RATED)
    return [metric for metric in METRICS if metric in rated]


def rated_metric(connection: sa.Connection, wanted: str) -> str:
    """The metric's name in lower case. It raises unless that metric has ratings."""
    rated = rated_metrics(connection)
    metric = wanted.lower()
    if metric in rated:
        return metric
    if metric in METRICS:
        raise TouchlineError(
            f"nothing is rated by {wanted!r}; run `touchline fit --metric {wanted}`"
        )
    raise TouchlineError(f"nothing is rated by {wanted!r}; there are: {', '.join(rated)}")


def rated_seasons(connection: sa.Connection) -> Sequence[sa.Row[Any]]:
    """Each competition's rated seasons, with the one played last at the end.

    A row has its competition, season, season_year and last_day, and whether it `is_league`.
    """
    return connection.execute(query("seasons")).all()


def rows_within(
    rows: Sequence[sa.Row[Any]], competition: str | None, season: str | None
) -> Sequence[sa.Row[Any]]:
    """The rows whose `competition` and `season` are those that a user named, if he named any.

    It raises if a name fits none of the rows.
    """
    if competition:
        competition = pick("competition", competition, [row.competition for row in rows])
        rows = [row for row in rows if row.competition == competition]
    if season:
        seasons = pick_season(str(season), [row.season for row in rows])
        rows = [row for row in rows if row.season in seasons]
    return rows


def pools_to_rank(wanted: Iterable[str], sizes: Mapping[str, int]) -> list[str]:
    """Those of the `wanted` pools that have enough rated matches to rank players by.

    `sizes` gives each pool's rated matches. It warns if some are left out, and raises if all are.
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


def find_player(connection: sa.Connection, wanted: str | int, team_id: int | None = None) -> int:
    """The player_id of the rated player with this name, part of a name, or id.

    Given a team, it looks among that team's players first.
    """
    rated = connection.execute(_PLAYERS).all()
    in_team = [player for player in rated if team_id in player.team_ids]
    candidates = in_team if _matching(str(wanted), in_team) else rated
    return int(find_among("player", str(wanted), candidates))


def find_team(connection: sa.Connection, wanted: str | int) -> int:
    """The team_id of the rated team with this name, part of a name, or id."""
    return int(find_among("team", str(wanted), connection.execute(_TEAMS).all()))


def find_among(kind: str, wanted: str, rated: Sequence[sa.Row[Any]]) -> Any:
    """The id of the one row that `wanted` means. It raises if none fits, or if several do.

    Each row has an `id`, a `name`, a `full_name`, and an `about` that tells namesakes apart.
    `kind` is the word for a row in messages, such as "player".
    """
    found = _matching(wanted, rated)
    if len(found) == 1:
        return found[0].id
    if not found:
        raise TouchlineError(f"no rated {kind} is called {wanted!r}")
    heading = f"{wanted!r} fits {len(found)} {kind}s; give a fuller name, or an id:"
    lines = [f"  {row.id}  {row.name} ({row.about})" for row in found[:MAX_LISTED]]
    raise TouchlineError("\n".join([heading, *lines]))


def _matching(wanted: str, rated: Sequence[sa.Row[Any]]) -> list[sa.Row[Any]]:
    """The rows that have this id, or else whose names fit best."""
    by_id = [row for row in rated if str(row.id) == wanted.strip()]
    if by_id or wanted.strip().isdecimal():
        return by_id

    spellings = [[row.name, row.full_name or ""] for row in rated]
    by_name = [rated[place] for place in closest(wanted, spellings)]
    wanted_words = words(wanted)
    if by_name or len(wanted_words) < 2:
        return by_name

    # Some feeds give only A. Russo, whom users know as Alessia.
    first_name, *surnames = wanted_words
    with_initial = [first_name[0], *surnames]
    return [row for row in rated if not row.full_name and words(row.name) == with_initial]
