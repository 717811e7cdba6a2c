"""The rules that make two records one. They depend on what is stored, not on when it came."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import chain, combinations, product
from typing import NamedTuple

from touchline.etl.linking.records import Fixture, Groups, Pair, Record
from touchline.etl.linking.spelling import (
    has_same_name,
    is_same_long_name,
    player_names_agree,
    spelt_names_agree,
    splits_a_surname,
    surnames,
    team_key,
    team_names_agree,
)
from touchline.etl.providers import rank_of

SAME_DAY = timedelta(hours=26)  # some feeds give only a date, or no time zone
# Two clubs are one if so many of their players' names agree. The first is for clubs whose own names
# agree. The second is for clubs of the same name, and counts only names that are spelt out.
SHARED_PLAYERS = 5
SHARED_PLAYERS_OF_ONE_NAME = 3
# Namesakes at one club may be two people if they are further apart than this. The first is for a
# name that has only an initial, and the second for one that is spelt out.
SAME_SPELL = timedelta(days=550)
SAME_CAREER = timedelta(days=6 * 365)


class Spell(NamedTuple):
    """The kick-offs of a player's first and last matches for one team."""

    first: datetime
    last: datetime


Squads = dict[Record, dict[Record, Spell]]  # by team, and then by player


def link_teams(teams: Groups, fixtures: list[Fixture]) -> None:
    """Join the records in `teams` that are one team, by their squads and then by their matches."""
    teams.join_unambiguous(_teams_with_one_squad(_squads(fixtures)))

    pairings = [pairing for pair in _same_day(fixtures) for pairing in _pairings(*pair)]
    teams.join_unambiguous(_teams_named_alike(pairings))
    # Each link can reveal more.
    while teams.join_unambiguous(_opponents_of_one_team(teams, pairings)):
        pass


def _teams_with_one_squad(squads: Squads) -> Iterator[Pair]:
    """Teams whose names agree, and so do the names of several of their players."""
    for one, other in _across_providers(squads):
        if team_names_agree(one, other):
            shared = [p for p in product(squads[one], squads[other]) if player_names_agree(*p)]
            spelt_out = sum(spelt_names_agree(*pair) for pair in shared)
            has_one_name = team_key(one.name) == team_key(other.name)
            if len(shared) >= SHARED_PLAYERS or (
                has_one_name and spelt_out >= SHARED_PLAYERS_OF_ONE_NAME
            ):
                yield one, other


def _teams_named_alike(pairings: list[tuple[Pair, Pair]]) -> Iterator[Pair]:
    """The teams of two matches on one day, if the names agree on both sides."""
    for first, second in pairings:
        if team_names_agree(*first) and team_names_agree(*second):
            yield first
            yield second


def _opponents_of_one_team(teams: Groups, pairings: list[tuple[Pair, Pair]]) -> Iterator[Pair]:
    """A team plays once a day, so its opponents in two feeds are one team, whatever their names."""
    for first, second in pairings:
        if teams.are_one(*first):
            yield second
        if teams.are_one(*second):
            yield first


def find_duplicates(teams: Groups, fixtures: list[Fixture]) -> dict[Fixture, Fixture]:
    """For each surplus copy of a match, from any provider, the copy that counts instead."""
    # For each two teams, their meetings in order. A meeting is a list of its copies.
    meetings: dict[object, list[list[Fixture]]] = defaultdict(list)
    for fixture in sorted(fixtures, key=lambda fixture: fixture.kickoff_at):
        earlier = meetings[frozenset([teams.members[fixture.home], teams.members[fixture.away]])]
        if earlier and fixture.kickoff_at - earlier[-1][0].kickoff_at <= SAME_DAY:
            earlier[-1].append(fixture)
        else:
            earlier.append([fixture])

    counted: dict[Fixture, Fixture] = {}
    for copies in chain.from_iterable(meetings.values()):
        best = max(copies, key=_preference)
        counted |= {copy: best for copy in copies if copy is not best}
    return counted


def _preference(fixture: Fixture) -> tuple[bool, int, tuple[datetime, datetime], str]:
    """The greatest counts: one that can be rated, then the first provider's, then the latest."""
    rank = -rank_of(fixture.provider)
    return not fixture.is_held, rank, fixture.delivered_at, fixture.provider_match_id


def link_players(
    players: Groups, teams: Groups, fixtures: list[Fixture], duplicates: dict[Fixture, Fixture]
) -> None:
    """Join the records in `players` that are one player. The teams must be linked already.

    The strongest evidence comes first, since each link leaves fewer candidates for the next. The
    likely pairs that are left, of teams too, are kept as doubts.
    """
    players.join_unambiguous(_players_in_one_shirt(teams, duplicates))
    players.join_unambiguous(_players_born_on_one_day(players.members))
    squads = _squads(fixtures)
    is_womens = {team: fixture.is_womens for fixture in fixtures for team in fixture.players}
    namesakes = list(_namesakes(squads, is_womens))
    # Whoever has an exact namesake in a feed is linked to nobody else there by name.
    exact = {
        (one, other.provider)
        for pair in namesakes
        if has_same_name(*pair)
        for one, other in (pair, pair[::-1])
    }

    def is_sound(pair: Pair) -> bool:
        one, other = pair
        has_better = (one, other.provider) in exact or (other, one.provider) in exact
        return has_same_name(*pair) or not (has_better or splits_a_surname(*pair))

    players.join_unambiguous(filter(is_sound, _players_at_one_team(teams, squads)))
    players.join_unambiguous(filter(is_sound, _players_of_one_career(teams, squads)))
    players.join_unambiguous(pair for pair in namesakes if is_same_long_name(*pair))

    players.doubt(namesakes, "their names agree, and nothing else ties them")
    shared_squads = _teams_sharing_players(squads, namesakes)
    teams.doubt(shared_squads, "they share players, but their names differ")


def _players_in_one_shirt(teams: Groups, duplicates: dict[Fixture, Fixture]) -> Iterator[Pair]:
    """Those who wear the same number for the same team in two copies of a match."""
    for fixture, other in duplicates.items():
        for team, other_team in product(fixture.players, other.players):
            if not teams.are_one(team, other_team):
                continue
            for player, shirt in fixture.players[team]:
                for other_player, other_shirt in other.players[other_team]:
                    if shirt and shirt == other_shirt:
                        yield player, other_player


def _players_born_on_one_day(players: Iterable[Record]) -> Iterator[Pair]:
    """Those with the same birth date whose names agree, if only in one word."""
    by_birth = defaultdict(list)
    for player in players:
        if player.birth_date:
            by_birth[player.birth_date].append(player)
    for born_together in by_birth.values():
        for one, other in _across_providers(born_together):
            if player_names_agree(one, other, allow_one_word=True):
                yield one, other


def _players_at_one_team(teams: Groups, squads: Squads) -> Iterator[Pair]:
    """Those whose names agree, and who played for the same team at about the same time."""
    for one, other, gap in _teammates(teams, squads):
        if gap < SAME_SPELL and player_names_agree(one, other):
            yield one, other


def _players_of_one_career(teams: Groups, squads: Squads) -> Iterator[Pair]:
    """Those whose spelt-out names agree, and who played for the same team some years apart."""
    for one, other, gap in _teammates(teams, squads):
        if gap < SAME_CAREER and spelt_names_agree(one, other):
            yield one, other


def _teammates(teams: Groups, squads: Squads) -> Iterator[tuple[Record, Record, timedelta]]:
    """Each two providers' players of one team, and the time between their spells there."""
    for group in set(teams.members.values()):
        for team, other_team in _across_providers(group):
            for player, spell in squads[team].items():
                for other_player, other_spell in squads[other_team].items():
                    gap = max(spell.first, other_spell.first) - min(spell.last, other_spell.last)
                    yield player, other_player, gap


def _namesakes(squads: Squads, is_womens: dict[Record, bool]) -> Iterator[Pair]:
    """Each two providers' players whose spelt-out names agree, wherever they played."""
    by_surname: dict[tuple[str, bool], set[Record]] = defaultdict(set)
    for team, players in squads.items():
        for player in players:
            for surname in surnames(player):
                by_surname[surname, is_womens[team]].add(player)
    for sharers in by_surname.values():
        yield from (pair for pair in _across_providers(sharers) if spelt_names_agree(*pair))


def _teams_sharing_players(squads: Squads, namesakes: list[Pair]) -> Iterator[Pair]:
    """Teams with SHARED_PLAYERS namesakes. One may be a national side, so that proves nothing."""
    teams_of = defaultdict(list)
    for team, players in squads.items():
        for player in players:
            teams_of[player].append(team)
    shared: dict[frozenset[Record], set[frozenset[Record]]] = defaultdict(set)
    for one, other in namesakes:
        for pair in product(teams_of[one], teams_of[other]):
            shared[frozenset(pair)].add(frozenset([one, other]))
    for (team, other_team), pairs in shared.items():
        if len(pairs) >= SHARED_PLAYERS:
            yield team, other_team


def _squads(fixtures: list[Fixture]) -> Squads:
    squads: Squads = defaultdict(dict)
    for fixture in fixtures:
        kickoff = fixture.kickoff_at
        for team, players in fixture.players.items():
            for player, _ in players:
                first, last = squads[team].get(player, (kickoff, kickoff))
                squads[team][player] = Spell(min(first, kickoff), max(last, kickoff))
    return squads


def _across_providers(records: Iterable[Record]) -> list[Pair]:
    return [
        (one, other) for one, other in combinations(records, 2) if one.provider != other.provider
    ]


def _same_day(fixtures: list[Fixture]) -> Iterator[tuple[Fixture, Fixture]]:
    """Each two matches from different providers that kick off within SAME_DAY of each other."""
    recent: list[Fixture] = []
    for fixture in sorted(fixtures, key=lambda fixture: fixture.kickoff_at):
        recent = [other for other in recent if fixture.kickoff_at - other.kickoff_at <= SAME_DAY]
        for other in recent:
            # A club's men and women may meet the same club on one weekend, under the same names.
            if other.provider != fixture.provider and other.is_womens == fixture.is_womens:
                yield other, fixture
        recent.append(fixture)


def _pairings(one: Fixture, other: Fixture) -> list[tuple[Pair, Pair]]:
    """Both ways to pair two matches' teams: at a neutral venue, feeds differ on who is at home."""
    return [
        ((one.home, other.home), (one.away, other.away)),
        ((one.home, other.away), (one.away, other.home)),
    ]
