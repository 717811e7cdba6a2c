"""The views that users query, and the comments on everything.

They are replaced in place after the last revision has run, so users' own views and grants on
them survive. Changing a file here, or the glossary, therefore takes a new revision.
"""

from collections.abc import Iterator
from enum import IntEnum
from importlib.resources import files

import sqlalchemy as sa

from touchline.sql.basketball_words import Terminal
from touchline.sql.errors import TouchlineError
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
# The views that came after the first revision, by the released format that first had them.
ADDED = {
    "0004": """
        bargains cards club_context game_pressure imported_results match_predictions odds
        outside_ratings player_prices player_season_passing pressure_differences pressure_ratings
        similar_players spadl_actions team_impact team_impact_movers team_impact_stayers
        transfer_predictions unmatched validation_folds validation_forecasts validation_scores
        win_probabilities
    """,
    "0008": """
        basketball_actions basketball_frames basketball_games basketball_players
        basketball_possessions basketball_ratings hockey_action_ratings hockey_bargains
        hockey_events hockey_game_ratings hockey_games hockey_ratings model_scores
        pass_coefficients pass_formations pass_frames pass_games pass_match_ratings pass_ratings
        passes trained_models
    """,
}


def renew(connection: sa.Connection) -> None:
    for statement in definitions():
        connection.execution_options(no_parameters=True).exec_driver_sql(statement)
    _comment(connection)


def definitions() -> Iterator[str]:
    yield from map(_namer, (Type, Restart, Ending, Possession, HockeyAction, Terminal))
    for name in FILES:
        yield (files(__name__) / f"{name}.sql").read_text("utf-8")


def refuse_clashes(connection: sa.Connection, stored_format: str | None) -> None:
    """Stop if a user's table or view has the name of a view that this format does not have yet."""
    new_views = [
        view
        for view in glossary()["views"]
        if stored_format is None or first_format(view) > stored_format
    ]
    taken = sa.text("""
        select relname from pg_class join pg_namespace on pg_namespace.oid = relnamespace
        where nspname = current_schema and relname = any(:names)
        order by relname
    """)
    if clashes := connection.scalars(taken, {"names": new_views}).all():
        raise TouchlineError(
            "Touchline needs these names for its own views, and your tables or views have them: "
            f"{', '.join(clashes)}. Rename yours and try again; nothing was changed"
        )


def first_format(view: str) -> str:
    """The first released format that has this view."""
    return next((revision for revision, names in ADDED.items() if view in names.split()), "0001")


def oids(connection: sa.Connection) -> set[int]:
    """Of Touchline's views, its tables and their schema."""
    ours = sa.text("""
        select oid from pg_class where relnamespace = cast('store' as regnamespace)
        union all
        select cast(cast('store' as regnamespace) as oid)
        union all
        select cast(cast(name as regclass) as oid) from unnest(cast(:views as text[])) as name
    """)
    return set(connection.scalars(ours, {"views": list(glossary()["views"])}))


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
