"""Which of our players a row of an imported table is about. It never guesses between two."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from touchline.etl.linking.spelling import club_words, fullness, name_words

MIN_SIMILARITY = 85  # of a misspelt name to the right one, as rapidfuzz's ratio from 0 to 100
ROWS_AT_ONCE = 1000  # to bound the matrix of similarities


class NameMatch(IntEnum):
    """How closely two names of a player agree. Higher is closer."""

    NONE = 0
    A_WORD = 1  # Josh Murphy and Jacob Murphy
    INITIAL = 2  # Danny Welbeck, and the D. Welbeck whom we know as Daniel
    SHORT = 3  # J. Murphy, Murphy, Jacob Murphey
    WITHIN = 4  # Jacob Murphy and Jacob Kai Murphy
    SAME = 5


@dataclass(frozen=True)
class OurPlayer:
    """One of our players, with every team, season and competition that he has played in."""

    player_id: int
    name: str
    full_name: str | None
    birth_date: date | None
    team_ids: Sequence[int]
    teams: Sequence[str]
    season_years: Sequence[int]
    competitions: Sequence[str]


@dataclass(frozen=True)
class ImportedRow:
    """What a row of an imported table says of its player. An unknown text is empty."""

    name: str
    team: str
    team_id: int | None  # if an alias gives it
    birth_date: date | None
    season_year: int
    competition: str


class Evidence(NamedTuple):
    """What a row and a player have in common. Two compare as tuples, weightiest field first."""

    has_birthday: bool
    has_team: bool
    played_then: bool
    name_match: NameMatch

    @property
    def is_candidate(self) -> bool:
        """Whether the player is likely enough to be shown to the user, if none is chosen."""
        is_near = self.name_match >= NameMatch.INITIAL and self.played_then
        return is_near or self.has_birthday or self.has_team


class Identification(NamedTuple):
    """A row's player. If he is unknown, `candidates` are those whom the user might choose."""

    player: OurPlayer | None
    candidates: list[OurPlayer]


def identify(rows: Sequence[ImportedRow], players: Sequence[OurPlayer]) -> list[Identification]:
    """The player whom each row is about, where the evidence points to exactly one.

    The rows must be of one table and season. A player can then have only one of them, or one for
    each of his clubs.
    """
    is_season_stored = any(rows[0].season_year in player.season_years for player in players)
    results: list[Identification] = []
    # By player, each row that he fits better than anyone else does: its evidence and its index.
    claims: dict[int, list[tuple[Evidence, int]]] = defaultdict(list)
    for index, (row, shortlist) in enumerate(zip(rows, _shortlists(rows, players), strict=True)):
        best, candidates = _best_candidates(row, shortlist, is_season_stored)
        if best and len(candidates) == 1:
            claims[candidates[0].player_id].append((best, index))
        results.append(Identification(None, candidates))

    for claims_on_player in claims.values():
        for index in _winning_rows(claims_on_player, rows):
            results[index] = Identification(results[index].candidates[0], [])

    # Whoever has a row of his own is no candidate for another.
    taken = {result.player.player_id for result in results if result.player}
    return [
        Identification(player, [other for other in candidates if other.player_id not in taken])
        for player, candidates in results
    ]


def _best_candidates(
    row: ImportedRow, shortlist: list[OurPlayer], is_season_stored: bool
) -> tuple[Evidence | None, list[OurPlayer]]:
    """The best evidence that suffices for a match, and the players who have it.

    If no player has enough, it is None, with the players who are worth showing to the user.
    """
    weighed = []
    for player in shortlist:
        if evidence := _weigh(row, player, is_season_stored):
            weighed.append((evidence, player))
    best = max((evidence for evidence, _ in weighed if _suffices(evidence, row)), default=None)
    if best is None:
        return None, [player for evidence, player in weighed if evidence.is_candidate]
    return best, [player for evidence, player in weighed if evidence == best]


def _winning_rows(claims: list[tuple[Evidence, int]], rows: Sequence[ImportedRow]) -> list[int]:
    """The best of the rows that claim one player. Tied rows win only if their clubs differ."""
    best = max(evidence for evidence, _ in claims)
    winners = [index for evidence, index in claims if evidence == best]
    clubs = {rows[index].team for index in winners}
    is_one_for_each_club = best.has_team and len(clubs) == len(winners)
    return winners if len(winners) == 1 or is_one_for_each_club else []


@cache
def teams_resemble(one: str, other: str) -> bool:
    """Whether two team names are alike, as Man Utd and Manchester United FC are.

    The test is loose. It can support other evidence, but proves nothing alone.
    """
    short, long = sorted((club_words(one), club_words(other)), key=len)
    return bool(short) and all(any(_words_resemble(a, b) for b in long) for a in short)


def _words_resemble(one: str, other: str) -> bool:
    is_abbreviation = one.startswith(other) or other.startswith(one)
    return is_abbreviation or fuzz.ratio(one, other) >= MIN_SIMILARITY


def _shortlists(
    rows: Sequence[ImportedRow], players: Sequence[OurPlayer]
) -> Iterator[list[OurPlayer]]:
    """For each row, the players who share its last word or birthday, or are spelt much like it."""
    by_key: dict[object, set[int]] = defaultdict(set)  # players' indexes, by word and by birthday
    spelt = [(index, name) for index, p in enumerate(players) for name in _spellings(p)]
    for index, name in spelt:
        for key in filter(None, [*name, players[index].birth_date]):
            by_key[key].add(index)
    ours = [_sorted_text(name) for _, name in spelt]
    for start in range(0, len(rows), ROWS_AT_ONCE):
        batch = rows[start : start + ROWS_AT_ONCE]
        theirs = [_sorted_text(name_words(row.name)) for row in batch]
        scores = process.cdist(theirs, ours, scorer=fuzz.ratio, score_cutoff=MIN_SIMILARITY)
        for row, alike in zip(batch, scores, strict=True):
            found = {spelt[column][0] for column in alike.nonzero()[0]}
            found |= by_key[row.birth_date]
            if row_words := name_words(row.name):
                found |= by_key[row_words[-1]]
            yield [players[index] for index in sorted(found)]


def _weigh(row: ImportedRow, player: OurPlayer, is_season_stored: bool) -> Evidence | None:
    """The evidence that the row is this player, or None if it cannot be.

    If we hold none of the row's season, every player counts as having played then.
    """
    # Sources often differ on the day of a birth, but not on its year.
    if row.birth_date and player.birth_date and row.birth_date.year != player.birth_date.year:
        return None
    if row.competition and row.competition not in player.competitions:
        return None
    name_match = max(_name_match(name_words(row.name), name) for name in _spellings(player))
    # The row may use a nickname that fits his initial, though not his full name.
    if _name_match(name_words(row.name), name_words(player.name)) >= NameMatch.SHORT:
        name_match = max(name_match, NameMatch.INITIAL)
    if row.team_id is None:
        has_team = any(teams_resemble(row.team, team) for team in player.teams)
    else:
        has_team = row.team_id in player.team_ids
    has_birthday = row.birth_date is not None and row.birth_date == player.birth_date
    played_then = row.season_year in player.season_years or not is_season_stored
    return Evidence(has_birthday, has_team, played_then, name_match) if name_match else None


def _suffices(evidence: Evidence, row: ImportedRow) -> bool:
    """Whether the evidence is enough for a match. The weaker the name, the more else it needs."""
    if evidence.name_match == NameMatch.A_WORD:
        return evidence.has_birthday and evidence.has_team
    if evidence.name_match == NameMatch.INITIAL:
        return evidence.has_team
    if evidence.has_birthday or evidence.has_team:
        return True
    # By name alone. Among one competition's players any name will do, if it fits only one.
    if row.competition:
        return evidence.played_then
    least = NameMatch.SAME if row.team else NameMatch.WITHIN
    return evidence.played_then and evidence.name_match >= least and len(name_words(row.name)) > 1


def _name_match(one: tuple[str, ...], other: tuple[str, ...]) -> NameMatch:
    """How closely two names agree. Each is given as its words."""
    short, long = sorted((one, other), key=fullness)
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
    if fuzz.ratio(_sorted_text(one), _sorted_text(other)) >= MIN_SIMILARITY:
        return NameMatch.SHORT
    is_shared = any(len(a) > 2 and fuzz.ratio(a, b) >= MIN_SIMILARITY for a in one for b in other)
    return NameMatch.A_WORD if is_shared else NameMatch.NONE


def _sorted_text(name: tuple[str, ...]) -> str:
    """The words in alphabetical order, so that "Berg, Jakob" compares equal to "Jakob Berg"."""
    return " ".join(sorted(name))


def _spellings(player: OurPlayer) -> list[tuple[str, ...]]:
    """The names to compare. One with an initial fits too many, so a full name replaces it."""
    name, full_name = name_words(player.name), name_words(player.full_name or "")
    has_initial = any(len(word) == 1 for word in name)
    return [full_name] if has_initial and full_name else list(filter(None, [name, full_name]))
