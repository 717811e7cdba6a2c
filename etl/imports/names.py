"""Which of our players a row of somebody else's table is about. It never picks between two."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from touchline.core.names import words
from touchline.etl.linking.spelling import club_words

MISSPELT = 85  # rapidfuzz's ratio, from 0 to 100
ROWS_AT_ONCE = 1000


class NameMatch(IntEnum):
    NONE = 0
    A_WORD = 1  # Josh Murphy and Jacob Murphy
    INITIAL = 2  # Danny Welbeck, and the D. Welbeck whom we know as Daniel
    SHORT = 3  # J. Murphy, Murphy, Jacob Murphey
    WITHIN = 4  # Jacob Murphy and Jacob Kai Murphy
    SAME = 5


@dataclass(frozen=True)
class Known:
    """One of our players."""

    player_id: int
    name: str
    full_name: str | None
    birth_date: date | None
    team_ids: Sequence[int]
    teams: Sequence[str]
    season_years: Sequence[int]
    competitions: Sequence[str]


@dataclass(frozen=True)
class Listed:
    """A row of their table."""

    name: str
    team: str
    team_id: int | None  # if an alias gives it
    birth_date: date | None
    season_year: int
    competition: str


class Evidence(NamedTuple):
    """In order of weight."""

    has_birthday: bool
    has_team: bool
    played_then: bool
    name_match: NameMatch

    @property
    def is_worth_a_look(self) -> bool:
        is_near = self.name_match >= NameMatch.INITIAL and self.played_then
        return is_near or self.has_birthday or self.has_team


class Verdict(NamedTuple):
    player: Known | None
    candidates: list[Known]


def identify(rows: Sequence[Listed], players: Sequence[Known]) -> list[Verdict]:
    """The rows are of one table and season, so a player has one of them, or one for each club."""
    is_stored = any(rows[0].season_year in player.season_years for player in players)
    verdicts: list[Verdict] = []
    claims: dict[int, list[tuple[Evidence, int]]] = defaultdict(list)
    for row, near in zip(rows, _near(rows, players), strict=True):
        weighed = [(found, p) for p in near if (found := _weigh(row, p, is_stored))]
        enough = [(found, player) for found, player in weighed if _suffices(found, row)]
        best = max((found for found, _ in enough), default=None)
        chosen = [player for found, player in enough if found == best]
        if best and len(chosen) == 1:
            claims[chosen[0].player_id].append((best, len(verdicts)))
        likely = [p for found, p in weighed if found.is_worth_a_look]
        verdicts.append(Verdict(None, chosen or likely))

    for rivals in claims.values():
        best = max(found for found, _ in rivals)
        winners = [index for found, index in rivals if found == best]
        clubs = {rows[index].team for index in winners}
        if len(winners) == 1 or (best.has_team and len(clubs) == len(winners)):
            for index in winners:
                verdicts[index] = Verdict(verdicts[index].candidates[0], [])
    # Whoever has a row of his own is no candidate for another.
    taken = {verdict.player.player_id for verdict in verdicts if verdict.player}
    return [
        Verdict(player, [other for other in candidates if other.player_id not in taken])
        for player, candidates in verdicts
    ]


@cache
def teams_resemble(one: str, other: str) -> bool:
    """Man Utd and Manchester United FC do. Enough to support other evidence, and no more."""
    short, long = sorted((club_words(one), club_words(other)), key=len)
    return bool(short) and all(
        any(
            whole.startswith(word) or word.startswith(whole) or fuzz.ratio(word, whole) >= MISSPELT
            for whole in long
        )
        for word in short
    )


def _near(rows: Sequence[Listed], players: Sequence[Known]) -> Iterator[list[Known]]:
    """For each row, those who share its last word or birthday, or are spelt much like it."""
    by_key: dict[object, set[int]] = defaultdict(set)
    spelt = [(index, name) for index, p in enumerate(players) for name in _spellings(p)]
    for index, name in spelt:
        for key in filter(None, [*name, players[index].birth_date]):
            by_key[key].add(index)
    ours = [" ".join(sorted(name)) for _, name in spelt]
    for start in range(0, len(rows), ROWS_AT_ONCE):
        batch = rows[start : start + ROWS_AT_ONCE]
        theirs = [" ".join(sorted(_words(row.name))) for row in batch]
        scores = process.cdist(theirs, ours, scorer=fuzz.ratio, score_cutoff=MISSPELT)
        for row, alike in zip(batch, scores, strict=True):
            found = {spelt[column][0] for column in alike.nonzero()[0]}
            found = found.union(*(by_key[k] for k in [*_words(row.name)[-1:], row.birth_date]))
            yield [players[index] for index in sorted(found)]


def _weigh(row: Listed, player: Known, is_season_stored: bool) -> Evidence | None:
    # Sources often differ on the day of a birth, but not on its year.
    if row.birth_date and player.birth_date and row.birth_date.year != player.birth_date.year:
        return None
    if row.competition and row.competition not in player.competitions:
        return None
    name_match = max(_name_match(_words(row.name), name) for name in _spellings(player))
    if _name_match(_words(row.name), _words(player.name)) >= NameMatch.SHORT:
        name_match = max(name_match, NameMatch.INITIAL)
    if row.team_id is None:
        has_team = any(teams_resemble(row.team, team) for team in player.teams)
    else:
        has_team = row.team_id in player.team_ids
    has_birthday = row.birth_date is not None and row.birth_date == player.birth_date
    played_then = row.season_year in player.season_years or not is_season_stored
    return Evidence(has_birthday, has_team, played_then, name_match) if name_match else None


def _suffices(found: Evidence, row: Listed) -> bool:
    if found.name_match == NameMatch.A_WORD:
        return found.has_birthday and found.has_team
    if found.name_match == NameMatch.INITIAL:
        return found.has_team
    if found.has_birthday or found.has_team:
        return True
    # By name alone. Among one competition's players any name will do, if it fits only one.
    if row.competition:
        return found.played_then
    least = NameMatch.SAME if row.team else NameMatch.WITHIN
    return found.played_then and found.name_match >= least and len(_words(row.name)) > 1


def _name_match(one: tuple[str, ...], other: tuple[str, ...]) -> NameMatch:
    short, long = sorted((one, other), key=lambda name: (len(name), len("".join(name))))
    whole = {word for word in short if len(word) > 1}
    if whole and whole <= set(long):
        if len(whole) == len(short) == len(long):
            return NameMatch.SAME
        if len(whole) > 1:
            return NameMatch.WITHIN
        initials = {word[0] for word in set(long) - whole}
        if set(short) - whole <= initials:
            return NameMatch.SHORT
    # Ours may be the one with the initial: J. Kai Murphy against Jacob Murphy.
    if len(long[0]) == 1 and len(short) > 1 and short[0][0] == long[0] and short[-1] in long:
        return NameMatch.SHORT
    if fuzz.ratio(" ".join(sorted(one)), " ".join(sorted(other))) >= MISSPELT:
        return NameMatch.SHORT
    is_shared = any(len(a) > 2 and fuzz.ratio(a, b) >= MISSPELT for a in one for b in other)
    return NameMatch.A_WORD if is_shared else NameMatch.NONE


def _spellings(player: Known) -> list[tuple[str, ...]]:
    """An initial stands for any name, so it is used only for want of the full one."""
    name, full_name = _words(player.name), _words(player.full_name or "")
    has_initial = any(len(word) == 1 for word in name)
    return [full_name] if has_initial and full_name else list(filter(None, [name, full_name]))


@cache
def _words(name: str) -> tuple[str, ...]:
    return tuple(words(name))
