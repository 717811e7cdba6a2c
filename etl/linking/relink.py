"""Work out every link afresh from the stored records, and store what differs."""

from typing import Any

import sqlalchemy as sa

from touchline.etl.linking import evidence
from touchline.etl.linking.records import Fixture, Groups, Record
from touchline.sql.queries import query
from touchline.sql.tables.matches import appearances, deliveries, matches
from touchline.sql.tables.records import aliases, linkings, player_records, team_records, unlinked
from touchline.sql.vocabulary import PROVIDERS


def relink(connection: sa.Connection) -> None:
    """The caller holds the job lock."""
    digest = connection.scalar(query("linking_inputs"))
    if connection.scalar(sa.select(linkings.c.digest)) == digest:
        return
    teams = _groups(connection, team_records, "team")
    players = _groups(connection, player_records, "player")
    has_rivals = len({team.provider for team in teams.members}) > 1
    fixtures = _fixtures(connection, teams, players) if has_rivals else []

    evidence.link_teams(teams, fixtures)
    duplicates = evidence.find_duplicates(teams, fixtures)
    evidence.link_players(players, teams, fixtures, duplicates)

    connection.execute(unlinked.delete())
    _store_groups(connection, team_records, "team", teams)
    _store_groups(connection, player_records, "player", players)
    connection.execute(
        matches.update().where(matches.c.duplicate_of.is_not(None)), {"duplicate_of": None}
    )
    for duplicate, counted in duplicates.items():
        connection.execute(
            matches.update().filter_by(match_id=duplicate.match_id),
            {"duplicate_of": counted.match_id},
        )
    connection.execute(linkings.delete())
    connection.execute(linkings.insert(), {"digest": digest})


def _groups(connection: sa.Connection, table: sa.Table, kind: str) -> Groups:
    columns = [table.c[name] for name in Record.__dataclass_fields__ if name in table.c]
    records = [Record(*row) for row in connection.execute(sa.select(*columns))]
    given = connection.execute(sa.select(aliases.c.alias, aliases.c.same_as).filter_by(kind=kind))
    return Groups(records, given)


def _fixtures(connection: sa.Connection, teams: Groups, players: Groups) -> list[Fixture]:
    team, player = (
        {record.record_id: record for record in groups.members} for groups in (teams, players)
    )
    fixtures = {
        row.match_id: Fixture(
            row.match_id,
            row.provider,
            row.kickoff_at,
            row.is_finished,
            team[row.home_record_id],
            team[row.away_record_id],
        )
        for row in connection.execute(sa.select(matches, deliveries.c.provider).join(deliveries))
    }
    listed = sa.select(*appearances.c["match_id", "is_home", "player_record_id", "shirt_number"])
    for match_id, is_home, record_id, shirt in connection.execute(listed):
        fixture = fixtures[match_id]
        fixture.players[fixture.home if is_home else fixture.away].append(
            (player[record_id], shirt)
        )
    return list(fixtures.values())


def _store_groups(connection: sa.Connection, table: sa.Table, kind: str, groups: Groups) -> None:
    is_linked = table.c.linked_to.is_not(None)
    connection.execute(table.update().where(is_linked), {"linked_to": None, "is_shown": True})
    rows: list[dict[str, Any]] = []
    for group in {group for group in groups.members.values() if len(group) > 1}:
        # The oldest id lives on, since users' queries hold it. The fullest source gives the name.
        oldest = min(record.record_id for record in group)
        shown = min(
            group,
            key=lambda r: (not r.name, not r.birth_date, PROVIDERS.index(r.provider), r.alias),
        )
        rows += [{"id": r.record_id, "linked_to": oldest, "is_shown": r is shown} for r in group]
    if rows:
        connection.execute(table.update().where(table.c.record_id == sa.bindparam("id")), rows)
    for one, other in groups.open_doubts():
        row = {
            "alias": one.alias,
            "name": one.name,
            "candidate": other.alias,
            "candidate_name": other.name,
        }
        connection.execute(unlinked.insert(), row | {"kind": kind})
