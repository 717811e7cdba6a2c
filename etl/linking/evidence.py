"""The rules that make two records one. They depend on what is stored, not on when it came."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import chain, combinations, product

from touchline.etl.linking.records import Fixture, Groups, Pair, Record
from touchline.etl.linking.spelling import player_names_agree, team_names_agree
from touchline.etl.providers import rank_of

SAME_DAY = timedelta(hours=26)  # some feeds give only a date, or no time zone
SHARED_PLAYERS = 5  # clubs of one name are one club if so many of their players' names agree
SAME_SPELL = timedelta(days=550)  # namesakes at one club, further apart, may be two people

# By team, when each of its players first and last played.
Squads = dict[Record, dict[Record, tuple[datetime, datetime]]]


def link_teams(teams: Groups, fixtures: list[Fixture]) -> None:
    squads = _squads(fixtures)
    teams.join_unambiguous(
        (one, other)
        for one, other in _across_providers(squads)
        if team_names_agree(one, other)
        and sum(player_names_agree(*pair) for pair in product(squads[one], squads[other]))
        >= SHARED_PLAYERS
    )
    line_ups = [sides for pair in _same_day(fixtures) for sides in _pairings(*pair)]
    teams.join_unambiguous(
        pair
        for sides in line_ups
        if all(team_names_agree(*pair) for pair in sides)
        for pair in sides
    )
    # A team plays once a day, so its opponents in two feeds are one team, whatever their names.
    while teams.join_unambiguous(
        other for sides in line_ups for one, other in (sides, sides[::-1]) if teams.are_one(*one)
    ):
        pass


def find_duplicates(teams: Groups, fixtures: list[Fixture]) -> dict[Fixture, Fixture]:
    """For each match that is stored again, by any provider under any id, the one that counts."""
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
    """One that can be rated, then the first provider's, then the latest delivery."""
    rank = -rank_of(fixture.provider)
    return not fixture.is_held, rank, fixture.delivered_at, fixture.provider_match_id


def link_players(
    players: Groups, teams: Groups, fixtures: list[Fixture], duplicates: dict[Fixture, Fixture]
) -> None:
    """The strongest evidence first, since each link removes rivals."""
    players.join_unambiguous(
        (player, other_player)
        for fixture, other in duplicates.items()
        for team, other_team in product(fixture.players, other.players)
        if teams.are_one(team, other_team)
        for (player, shirt), (other_player, other_shirt) in product(
            fixture.players[team], other.players[other_team]
        )
        if shirt and shirt == other_shirt
    )

    by_birth = defaultdict(list)
    for player in players.members:
        by_birth[player.birth_date].append(player)
    by_birth.pop(None, None)
    players.join_unambiguous(
        pair
        for twins in by_birth.values()
        for pair in _across_providers(twins)
        if player_names_agree(*pair, allow_one_word=True)
    )

    squads = _squads(fixtures)
    players.join_unambiguous(
        (player, other_player)
        for group in set(teams.members.values())
        for team, other_team in _across_providers(group)
        for (player, spell), (other_player, other_spell) in product(
            squads[team].items(), squads[other_team].items()
        )
        if max(spell[0], other_spell[0]) - min(spell[1], other_spell[1]) < SAME_SPELL
        and player_names_agree(player, other_player)
    )


def _squads(fixtures: list[Fixture]) -> Squads:
    squads: Squads = defaultdict(dict)
    for fixture in fixtures:
        for team, players in fixture.players.items():
            for player, _ in players:
                first, last = squads[team].get(player, (fixture.kickoff_at, fixture.kickoff_at))
                squads[team][player] = min(first, fixture.kickoff_at), max(last, fixture.kickoff_at)
    return squads


def _across_providers(records: Iterable[Record]) -> list[Pair]:
    return [
        (one, other) for one, other in combinations(records, 2) if one.provider != other.provider
    ]


def _same_day(fixtures: list[Fixture]) -> Iterator[tuple[Fixture, Fixture]]:
    recent: list[Fixture] = []
    for fixture in sorted(fixtures, key=lambda fixture: fixture.kickoff_at):
        recent = [other for other in recent if fixture.kickoff_at - other.kickoff_at <= SAME_DAY]
        for other in recent:
            # A club's men and women may meet the same rivals on one weekend, under the same names.
            if other.provider != fixture.provider and other.is_womens == fixture.is_womens:
                yield other, fixture
        recent.append(fixture)


def _pairings(one: Fixture, other: Fixture) -> list[tuple[Pair, Pair]]:
    """At a neutral venue, feeds disagree on who is at home."""
    return [
        ((one.home, other.home), (one.away, other.away)),
        ((one.home, other.away), (one.away, other.home)),
    ]
