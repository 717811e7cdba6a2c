"""Runs revisions, then renews the views and comments, which hold no data."""

from typing import Any

import sqlalchemy as sa
from alembic import context

from touchline.catalogue import CATALOGUE
from touchline.sql import address, database, privileges, reader_role
from touchline.sql.schema import VERSION_TABLE, revisions, stored_revision
from touchline.sql.tables import SCHEMA, metadata

GUARDS_ACCESS = "0009"  # earlier formats kept default grants, and had no limits on the reader


def is_ours(name: str | None, kind: str, parents: Any) -> bool:
    """Whether Alembic should compare this object. Users' own schemas are none of its business."""
    return name == SCHEMA if kind == "schema" else True


def run(connection: sa.Connection) -> None:
    """Upgrade the database, on a connection whose transaction the caller commits."""
    before = stored_revision(connection)
    CATALOGUE.refuse_clashes(connection, before)
    was_guarded = before is not None and before >= GUARDS_ACCESS
    # What the user has granted on these since then is his own decision.
    settled = privileges.own_objects(connection) if was_guarded else set()
    connection.execute(sa.schema.CreateSchema(SCHEMA, if_not_exists=True))
    context.configure(
        connection,
        target_metadata=metadata,
        version_table=VERSION_TABLE,
        version_table_schema=SCHEMA,
        include_schemas=True,
        include_name=is_ours,
        compare_server_default=True,
        # Comments come from the glossary.
        autogenerate_plugins=["alembic.autogenerate.*", "~alembic.autogenerate.comments"],
    )
    context.run_migrations()
    if before != stored_revision(connection) == revisions()[-1]:
        CATALOGUE.renew(connection)
        privileges.revoke_default_grants(connection, CATALOGUE.oids(connection) - settled)
        reader_role.grant_reading(connection, CATALOGUE)
        if not was_guarded:
            reader_role.limit_reader(connection)


if given := context.config.attributes.get("connection"):
    run(given)
else:  # the alembic command
    import os

    url = address.parse_url(os.environ["TOUCHLINE_DATABASE_URL"])
    with database.create_engine(url).begin() as opened:
        run(opened)
