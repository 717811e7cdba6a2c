"""Whether two spellings can be the same name. That alone is never enough to link anything."""

import re
from functools import cache

from touchline.core.names import words
from touchline.core.vocabulary import Gender
from touchline.etl.feed import MatchSheet
from touchline.etl.linking.records import Record

# Words that say nothing of which club is meant.
_FILLER_WORDS = {
    "fc",
    "afc",
    "cf",
    "sc",
    "ac",
    "as",
    "fk",
    "sk",
    "sv",
    "cd",
    "ud",
    "club",
    "de",
    "and",
    "the",
}
_PARTICLE_LETTERS = 3  # as in van, der and dos
_WOMEN = {"w", "wfc", "fcw", "lfc", "women", "womens", "ladies", "femenino", "feminin", "frauen"}
_SYNONYMS = dict.fromkeys(_WOMEN, "women") | {"man": "manchester", "st": "saint", "utd": "united"}
_OTHER_SIDES = {"b", "ii", "reserves", "youth", *(f"u{age}" for age in range(15, 24))}
_WOMENS_COMPETITION = re.compile(
    r"\b(women|ladies|female|frauen|vrouwen|femin[ai]|femen[ai]|femminil|kvinde|kvinner|damallsv)"
    r"|\b(n?wsl|toppserien|elitettan|liga f|w league)\b"
)


def gender_by_name(sheet: MatchSheet) -> Gender | None:
    """WOMEN if the competition's name says so, or both teams' names do. Otherwise None.

    The names of men's teams and competitions do not say that they are men's.
    """
    are_womens_teams = all("women" in _team_words(s.name)[1] for s in (sheet.home, sheet.away))
    is_womens_competition = _WOMENS_COMPETITION.search(" ".join(words(sheet.competition or "")))
    return Gender.WOMEN if are_womens_teams or is_womens_competition else None


def team_names_agree(first: Record, second: Record) -> bool:
    """Leicester and Leicester City FC agree. Arsenal and Arsenal WFC do not."""
    one, one_side = _team_words(first.name)
    other, other_side = _team_words(second.name)
    return bool(one and other) and one_side == other_side and (one <= other or other <= one)


def club_words(name: str) -> set[str]:
    """The words that name the club, without "FC" and without "Women", "U21" and their like."""
    return _team_words(name)[0]


def team_key(name: str | None) -> frozenset[str]:
    """The form in which two spellings of one side are equal, as Arsenal W and Arsenal Women are."""
    club, side = _team_words(name)
    return frozenset(club | side)


def player_names_agree(first: Record, second: Record, allow_one_word: bool = False) -> bool:
    """K. Mbappé agrees with Kylian Mbappe Lottin. Pedro agrees with João Pedro only if allowed."""
    return any(
        one == other or _abbreviates(one, other, allow_one_word)
        for one in _spellings(first)
        for other in _spellings(second)
    )


def spelt_names_agree(first: Record, second: Record) -> bool:
    """As `player_names_agree`, but no initial stands for a given name, and no lone word will do."""
    return any(
        len(one[0]) > 1 and one[0] == other[0] and _abbreviates(one, other, allow_one_word=False)
        for one in _spellings(first)
        for other in _spellings(second)
    )


def has_same_name(first: Record, second: Record) -> bool:
    """Whether they share a spelt-out name, word for word."""
    return any(len(name[0]) > 1 for name in _shared_names(first, second))


def splits_a_surname(first: Record, second: Record) -> bool:
    """Whether one has only half of the other's double surname, as Walker has of Walker-Peters."""
    for player, other in ((first, second), (second, first)):
        other_words = {word for name in _spellings(other) for word in name}
        for surname in (player.name or "").split()[1:] + (player.full_name or "").split()[1:]:
            halves = set(name_words(surname))
            if halves & other_words and halves - other_words:
                return True
    return False


def _shared_names(first: Record, second: Record) -> set[tuple[str, ...]]:
    return set(_spellings(first)) & set(_spellings(second))


def is_same_long_name(first: Record, second: Record) -> bool:
    """Whether they share a full name so long that two players would hardly have it."""
    shared = _shared_names(first, second)
    return any(sum(len(word) > _PARTICLE_LETTERS for word in name) >= 3 for name in shared)


def surnames(player: Record) -> set[str]:
    """Every word of his names that is no given name, initial or short word such as "de"."""
    return {word for name in _spellings(player) for word in name[1:] if len(word) > 2}


@cache
def name_words(name: str) -> tuple[str, ...]:
    """The words of a player's name, without case, accents or punctuation."""
    return tuple(words(name))


def _spellings(player: Record) -> list[tuple[str, ...]]:
    spellings = [name_words(name) for name in (player.name, player.full_name) if name]
    return [spelling for spelling in spellings if spelling]


def fullness(name: tuple[str, ...]) -> tuple[int, int]:
    """A sort key that puts the fuller name last: by its words, and then by its letters."""
    return len(name), len("".join(name))


def _abbreviates(one: tuple[str, ...], other: tuple[str, ...], allow_one_word: bool) -> bool:
    """Whether the first names or initials agree, and the fuller name has the other's surnames."""
    short, full = sorted((one, other), key=fullness)
    if len(short) == 1:
        return allow_one_word and short[0] in full
    given, longer = sorted((short[0], full[0]), key=len)
    is_same_given_name = given == longer or (len(given) == 1 and longer.startswith(given))
    family = {word for word in short[1:] if len(word) > 1}
    return is_same_given_name and bool(family) and family <= set(full[1:])


@cache
def _team_words(name: str | None) -> tuple[set[str], set[str]]:
    """The words that name the club, and those that say which of its sides."""
    found = {_SYNONYMS.get(word, word) for word in words(name or "")} - _FILLER_WORDS
    side = found & {"women", *_OTHER_SIDES}
    return found - side, side
