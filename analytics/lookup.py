"""Find what a user means by a name, ignoring case and accents, and never by guessing."""

from collections.abc import Iterable

import sqlalchemy as sa

from touchline.sql.errors import TouchlineError
from touchline.sql.names import words

MAX_LISTED = 20


def pick(kind: str, wanted: str, options: Iterable[str]) -> str:
    names = sorted(set(options))
    found = (
        [wanted]
        if wanted in names
        else [names[i] for i in _closest(wanted, [[name] for name in names])]
    )
    if len(found) == 1:
        return found[0]
    if found:
        raise TouchlineError(
            f"{wanted!r} fits more than one {kind}: {', '.join(found[:MAX_LISTED])}"
        )
    raise TouchlineError(
        f"no {kind} is called {wanted!r}; there are: {', '.join(names[:MAX_LISTED]) or 'none'}"
    )


def pick_season(wanted: str, options: Iterable[str]) -> list[str]:
    """2016, 2016/17 and 2016-2017 all mean 2016/2017. A year alone is the year that it began."""
    seasons = sorted(set(options))
    first, *last = words(wanted) or [""]
    found = [
        season
        for season in seasons
        if words(season)[:1] == [first] and (not last or words(season)[-1].endswith(last[-1]))
    ]
    if not found and wanted not in seasons:
        raise TouchlineError(f"no season is called {wanted!r}; there are: {', '.join(seasons)}")
    return found or [wanted]


def find_player(connection: sa.Connection, wanted: str | int) -> int:
    """By name, or by player_id."""
    players = connection.execute(
        sa.text("""
            select player_id, name, full_name, birth_date, teams
            from players
            join (
                select player_id, string_agg(distinct team, ', ') as teams
                from player_season_ratings
                group by player_id
            ) as rated using (player_id)
            order by name, player_id
        """)
    ).all()
    if str(wanted).isdecimal():
        found = [player for player in players if player.player_id == int(wanted)]
    else:
        found = [
            players[i]
            for i in _closest(str(wanted), [[p.name, p.full_name or ""] for p in players])
        ]
    if len(found) == 1:
        return int(found[0].player_id)
    if not found:
        raise TouchlineError(f"no rated player is called {wanted!r}")
    lines = [
        f"  {p.player_id}  {p.name} ({p.teams}; born {p.birth_date or 'unknown'})"
        for p in found[:MAX_LISTED]
    ]
    raise TouchlineError(
        "\n".join([f"{wanted!r} fits {len(found)} players; give a fuller name, or an id:", *lines])
    )


def _closest(wanted: str, spellings: list[list[str]]) -> list[int]:
    """Names of just these words; else those that have them all; else those that begin so."""
    asked = words(wanted)
    tests = (
        lambda name: name == asked,
        lambda name: set(asked) <= set(name),
        lambda name: all(any(word.startswith(part) for word in name) for part in asked),
    )
    folded = [list(map(words, names)) for names in spellings]
    for test in tests if asked else ():
        if found := [index for index, names in enumerate(folded) if any(map(test, names))]:
            return found
    return []
