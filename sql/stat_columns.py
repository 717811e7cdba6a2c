"""The statistics' columns in SQL, written out from their definitions in `models/stats/`.

A .sql file names one of the `FRAGMENTS` as, for example, ${player.totals}.
"""

from collections.abc import Iterable, Iterator, Mapping

from touchline.core.positions import DetailedPosition
from touchline.models.stats.players import FAMILY_OF, GOALKEEPING, PLAYER_STATS
from touchline.models.stats.statistic import Count, Formula, Rate, Statistic
from touchline.models.stats.teams import TEAM_STATS


def counts(stats: Mapping[str, Statistic]) -> list[Count]:
    """Those of the statistics that are counted, and stored for each match."""
    return [stat for stat in stats.values() if isinstance(stat, Count)]


def per90(stat: Statistic) -> str:
    """The SQL for a statistic per 90 minutes. A rate stays as it is."""
    return stat.name if isinstance(stat, Rate) else f"90.0 * {stat.name} / nullif(minutes, 0)"


def _shown(stat: Statistic) -> str:
    """The statistic as a user sees it, from a row that has the counts and the `position`."""
    value = stat.sql if isinstance(stat, Formula) else stat.name
    if stat in GOALKEEPING:
        value = f"case when position = 'GK' then {value} end"
    return f"{value} as {stat.name}"


def _total(name: str) -> str:
    """A sum over matches. It is unknown if any match's is, since the rest would look like all."""
    return f"case when count({name}) = count(*) then sum({name}) end as {name}"


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _definitions() -> Iterator[str]:
    """The rows of the view `stats`."""
    for place, (name, stat) in enumerate(PLAYER_STATS.items(), 1):
        texts = ", ".join(map(_literal, (name, stat.label, FAMILY_OF[name], stat.meaning)))
        yield f"({place}, {texts}, {isinstance(stat, Rate)}, {stat.is_bad})"


def _lists(stats: Mapping[str, Statistic]) -> dict[str, Iterable[str]]:
    return {
        "names": stats,
        "shown": map(_shown, stats.values()),
        "totals": (_total(stat.name) for stat in counts(stats)),
    }


_LISTS = {
    **{f"player.{name}": items for name, items in _lists(PLAYER_STATS).items()},
    **{f"team.{name}": items for name, items in _lists(TEAM_STATS).items()},
    "player.per90s": map(per90, PLAYER_STATS.values()),
    "player.named_per90s": (f"{per90(stat)} as {name}" for name, stat in PLAYER_STATS.items()),
    "player.definitions": _definitions(),
    "detailed_positions": map(_literal, DetailedPosition),
}
FRAGMENTS = {name: ", ".join(items) for name, items in _LISTS.items()}

_MEANINGS = {name: stat.meaning for name, stat in PLAYER_STATS.items()}
_TEAM_MEANINGS = {name: stat.meaning for name, stat in TEAM_STATS.items()}
# By relation, the comments on its statistics.
COMMENTS = {
    "player_match_stats": _MEANINGS,
    "player_season_stats": _MEANINGS,
    "player_season_per90": {
        name: stat.meaning if isinstance(stat, Rate) else f"Per 90 minutes. {stat.meaning}"
        for name, stat in PLAYER_STATS.items()
    },
    "team_match_stats": _TEAM_MEANINGS,
    "team_season_stats": _TEAM_MEANINGS,
}
