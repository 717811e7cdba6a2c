"""The views that users query, and the comments on everything.

They are replaced in place after the last revision has run, so users' own views and grants on
them survive. Changing a file here, or the glossary, therefore takes a new revision.
"""

from collections.abc import Iterator
from enum import IntEnum
from importlib.resources import files

import sqlalchemy as sa

from touchline.sql.basketball_words import Terminal
from touchline.sql.glossary import glossary
from touchline.sql.hockey_words import HockeyAction
from touchline.sql.vocabulary import Ending, Possession, Restart, Type

# In order of dependence.
FILES = (
    "functions",
    "people",
    "matches",
    "fits",
    "ratings",
    "ledger",
    "outside",
    "studies",
    "spadl",
    "pressure",
    "trained",
    "passes",
    "hockey",
    "basketball",
)


def renew(connection: sa.Connection) -> None:
    for statement in definitions():
        connection.execution_options(no_parameters=True).exec_driver_sql(statement)
    _comment(connection)
    grant_reading(connection)


def definitions() -> Iterator[str]:
    yield from map(_namer, (Type, Restart, Ending, Possession, HockeyAction, Terminal))
    for name in FILES:
        yield (files(__name__) / f"{name}.sql").read_text("utf-8")


def reader_role(connection: sa.Connection) -> str:
    return f"{connection.scalar(sa.select(sa.func.current_database()))}_reader"


def grant_reading(connection: sa.Connection) -> None:
    """To the read-only role if there is one, whether we made it or an administrator did."""
    role = reader_role(connection)
    if connection.scalar(sa.text("select 1 from pg_roles where rolname = :role"), {"role": role}):
        quoted = connection.dialect.identifier_preparer.quote_identifier(role)
        connection.exec_driver_sql(f"grant select on {', '.join(glossary()['views'])} to {quoted}")


def _namer(words: type[IntEnum]) -> str:
    """A function such as store.type_name(1), which gives 'pass'."""
    names = ", ".join(f"'{word.name.lower()}'" for word in words)
    return (
        f"create or replace function store.{words.__name__.lower()}_name(id integer) returns text "
        f"immutable parallel safe return (array[{names}])[id + {1 - min(words)}]"
    )


def _comment(connection: sa.Connection) -> None:
    words = glossary()
    relations = words["views"] | {f"store.{name}": text for name, text in words["store"].items()}
    describe = sa.text(
        "select attname, relkind from pg_attribute join pg_class on oid = attrelid "
        "where oid = cast(:relation as regclass) and attnum > 0 and not attisdropped"
    )
    for relation, meaning in relations.items():
        columns = connection.execute(describe, {"relation": relation}).all()
        meanings = words["columns"][relation.removeprefix("store.")]
        comments = {f"{'view' if columns[0].relkind == 'v' else 'table'} {relation}": meaning}
        for name, _ in columns:
            comments[f'column {relation}."{name}"'] = meanings[name]
        statements = "; ".join(f"comment on {target} is %s" for target in comments)
        connection.execution_options(no_parameters=False).exec_driver_sql(
            statements, tuple(comments.values())
        )
