"""Runs revisions, then renews the views and comments, which hold no data."""

from typing import Any

import sqlalchemy as sa
from alembic import context

from touchline.sql import database, views
from touchline.sql.schema import VERSION_TABLE, revisions, stored_revision
from touchline.sql.tables import SCHEMA, metadata


def is_ours(name: str | None, kind: str, parents: Any) -> bool:
    return name == SCHEMA if kind == "schema" else True


def run(connection: sa.Connection) -> None:
    connection.execute(sa.schema.CreateSchema(SCHEMA, if_not_exists=True))
    before = stored_revision(connection)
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
        views.renew(connection)


if given := context.config.attributes.get("connection"):
    run(given)
else:  # the alembic command
    import os

    url = database.parse_url(os.environ["TOUCHLINE_DATABASE_URL"])
    with database.create_engine(url).begin() as opened:
        run(opened)
