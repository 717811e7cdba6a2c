"""Work out every link afresh from the stored records, and store what differs."""

from typing import Any

import sqlalchemy as sa

from touchline.etl.feed import UNDATED
from touchline.etl.linking import evidence
from touchline.etl.linking.competitions import tell_namesakes_apart
from touchline.etl.linking.records import Fixture, Groups, Record
from touchline.etl.providers import rank_of
from touchline.sql.queries import query
from touchline.sql.tables.matches import appearances, matches
from touchline.sql.tables.records import aliases, linkings, player_records, team_records, unlinked

_FIXTURES = sa.text("""
    select
        match_id, d.provider, provider_match_id, kickoff_at, issued_at, saved_at,
        store.is_held(is_finished, damage, is_accepted) as is_held,
        gender is not distinct from 'women' as is_womens, home_record_id, away_record_id
    from store.matches
    join store.deliveries as d using (match_id)
    join store.competition_records on record_id = competition_record_id
""")


def relink(connection: sa.Connection) -> None:
    """Link players and teams across providers, and mark the matches that are stored twice.

    It does little if its inputs are as they were last time. The caller holds the job lock.
    """
    tell_namesakes_apart(connection)
    digest = connection.scalar(query("linking_inputs"))
    if connection.scalar(sa.select(linkings.c.digest)) == digest:
        return
    teams = _groups(connection, team_records, "team")
    players = _groups(connection, player_records, "player")
    fixtures = _fixtures(connection, teams)
    has_several_providers = len({team.provider for team in teams.members}) > 1
    if has_several_providers:
        _add_players(connection, fixtures, players)
        evidence.link_teams(teams, fixtures)
    duplicates = evidence.find_duplicates(teams, fixtures)
    if has_several_providers:
        evidence.link_players(players, teams, fixtures, duplicates)

    connection.execute(unlinked.delete())
    _store_groups(connection, team_records, "team", teams)
    _store_groups(connection, player_records, "player", players)
    _store_duplicates(connection, duplicates)
    connection.execute(linkings.delete())
    connection.execute(linkings.insert(), {"digest": digest})


def _groups(connection: sa.Connection, table: sa.Table, kind: str) -> Groups:
    """Every record in `table`, grouped only as the user's aliases of this `kind` say."""
    columns = [table.c[name] for name in Record.__dataclass_fields__ if name in table.c]
    records = [Record(*row) for row in connection.execute(sa.select(*columns))]
    given = connection.execute(sa.select(aliases.c.alias, aliases.c.same_as).filter_by(kind=kind))
    return Groups(records, given)


def _fixtures(connection: sa.Connection, teams: Groups) -> list[Fixture]:
    team = {record.record_id: record for record in teams.members}
    return [
        Fixture(
            row.match_id,
            row.provider,
            row.provider_match_id,
            row.kickoff_at,
            (row.issued_at or UNDATED, row.saved_at),
            row.is_held,
            row.is_womens,
            team[row.home_record_id],
            team[row.away_record_id],
        )
        for row in connection.execute(_FIXTURES)
    ]


def _add_players(connection: sa.Connection, fixtures: list[Fixture], players: Groups) -> None:
    """Fill in who played in each fixture."""
    by_match = {fixture.match_id: fixture for fixture in fixtures}
    player = {record.record_id: record for record in players.members}
    listed = sa.select(*appearances.c["match_id", "is_home", "player_record_id", "shirt_number"])
    for match_id, is_home, record_id, shirt in connection.execute(listed):
        fixture = by_match[match_id]
        team = fixture.home if is_home else fixture.away
        fixture.players[team].append((player[record_id], shirt))


def _store_duplicates(connection: sa.Connection, duplicates: dict[Fixture, Fixture]) -> None:
    is_marked = matches.c.duplicate_of.is_not(None)
    connection.execute(matches.update().where(is_marked), {"duplicate_of": None})
    for duplicate, counted in duplicates.items():
        connection.execute(
            matches.update().filter_by(match_id=duplicate.match_id),
            {"duplicate_of": counted.match_id},
        )


def _store_groups(connection: sa.Connection, table: sa.Table, kind: str, groups: Groups) -> None:
    """Replace the links in `table`, and list the pairs in doubt for the user to settle."""
    is_linked = table.c.linked_to.is_not(None)
    connection.execute(table.update().where(is_linked), {"linked_to": None, "is_shown": True})
    rows: list[dict[str, Any]] = []
    for group in {group for group in groups.members.values() if len(group) > 1}:
        # The oldest id lives on, since users' queries hold it. The fullest source gives the name.
        oldest = min(record.record_id for record in group)
        shown = min(
            group,
            key=lambda r: (not r.name, not r.birth_date, rank_of(r.provider), r.alias),
        )
        rows += [{"id": r.record_id, "linked_to": oldest, "is_shown": r is shown} for r in group]
    if rows:
        connection.execute(table.update().where(table.c.record_id == sa.bindparam("id")), rows)
    for (one, other), reason in groups.doubts().items():
        row = {
            "alias": one.alias,
            "name": one.name,
            "candidate": other.alias,
            "candidate_name": other.name,
            "reason": reason,
        }
        connection.execute(unlinked.insert(), row | {"kind": kind})
