"""Names compared as people compare them. The server's locale cannot be relied on for that."""

import re
from collections.abc import Iterable

from anyascii import anyascii

from touchline.core.errors import TouchlineError

MAX_LISTED = 20  # names in one message


def words(name: str) -> list[str]:
    """Without case, accents or punctuation: "N'Golo Kanté" gives ["ngolo", "kante"]."""
    return re.findall(r"[a-z0-9]+", anyascii(name).lower().replace("'", ""))


def pick(kind: str, wanted: str, options: Iterable[str]) -> str:
    """The one of `options` that the user means by `wanted`, which may be part of a name.

    Raises if none fits, or if several do. `kind` is what the message calls them, such as "pool".
    """
    names = sorted(set(options))
    found = (
        [wanted]
        if wanted in names
        else [names[i] for i in closest(wanted, [[name] for name in names])]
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
    """The seasons among `options` that `wanted` can mean. Raises if there is none.

    2016, 2016/17 and 2016-2017 all mean 2016/2017. A year alone is the year that it began.
    """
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


def season_name(text: str) -> str:
    """A season as the feeds write it: 2023/24 and 23-24 give "2023/2024". Other text is kept."""
    if found := re.fullmatch(r"(\d\d)?(\d\d) ?[-/_] ?(?:\d\d)?(\d\d)", text.strip()):
        first = int((found[1] or "20") + found[2])
        if (first + 1) % 100 == int(found[3]):
            return f"{first}/{first + 1}"
    return text.strip()


def closest(wanted: str, spellings: list[list[str]]) -> list[int]:
    """The indexes of those who fit `wanted` best. Each of `spellings` is one's several names.

    Names of just these words fit best, then those that have them all, then those that begin so.
    """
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
