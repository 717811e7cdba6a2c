"""What the database holds besides its tables: functions, views, and a comment on everything.

Football and each other system bring a SchemaPart. `touchline/catalogue.py` lists them.
"""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from importlib.resources import files

import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.sql.encoding import name_function, packing_functions, read_sql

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
    "0011": "keeper_actions outside_match_ratings possessions shots",
    "0012": """
        player_match_stats player_season_per90 player_season_percentiles player_season_positions
        player_season_stats stats team_match_stats team_season_stats
    """,
}

_TAKEN_NAMES = sa.text("""
    select relname from pg_class join pg_namespace on pg_namespace.oid = relnamespace
    where nspname = current_schema and relname = any(:names)
    order by relname
""")
_OIDS = sa.text("""
    select oid from pg_class where relnamespace = cast('store' as regnamespace)
    union all
    select cast(cast('store' as regnamespace) as oid)
    union all
    select cast(cast(name as regclass) as oid) from unnest(cast(:views as text[])) as name
""")
_COLUMNS = sa.text("""
    select attname, relkind from pg_attribute join pg_class on oid = attrelid
    where oid = cast(:relation as regclass) and attnum > 0 and not attisdropped
""")


@dataclass(frozen=True)
class SchemaPart:
    """One subject's views. Its package also has a glossary.toml, which describes its relations."""

    package: str
    views: Sequence[str] = ("views.sql",)  # files in the package, in order of dependence
    vocabularies: Sequence[type[IntEnum]] = ()  # each gets a function such as store.type_name
    # By name, the comments on a view's or a table's columns that are not in the glossary.
    comments: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


@dataclass
class Glossary:
    """What each relation means, and by relation what each column name would mean in it."""

    views: dict[str, str] = field(default_factory=dict)
    store: dict[str, str] = field(default_factory=dict)  # the relations of that schema
    columns: dict[str, dict[str, str]] = field(default_factory=dict)  # as "store.fits" or "fits"

    @property
    def relations(self) -> dict[str, str]:
        """The meaning of every relation, by the name that a query would give it."""
        return self.views | {f"store.{name}": meaning for name, meaning in self.store.items()}


class Catalogue:
    """All the parts together, football's first."""

    def __init__(self, *parts: SchemaPart) -> None:
        self.parts = parts

    @cached_property
    def glossary(self) -> Glossary:
        """A column's meaning is looked for under its relation, in its file, then in football's."""
        texts = [(files(part.package) / "glossary.toml").read_text("utf-8") for part in self.parts]
        books = [tomllib.loads(text) for text in texts]
        glossary = Glossary()
        for part, book in zip(self.parts, books, strict=True):
            glossary.views |= book["views"]
            glossary.store |= book.get("store", {})
            columns = books[0]["columns"] | book["columns"]
            usual = {name: text for name, text in columns.items() if isinstance(text, str)}
            for prefix, kind in (("", "views"), ("store.", "store")):
                for name in book.get(kind, {}):
                    own = {**columns.get(f"of_{name}", {}), **part.comments.get(name, {})}
                    glossary.columns[prefix + name] = usual | own
        return glossary

    def definitions(self) -> Iterator[str]:
        """The SQL that makes or replaces every function and view, in order of dependence."""
        yield from packing_functions()
        for part in self.parts:
            yield from map(name_function, part.vocabularies)
            for name in part.views:
                yield read_sql(files(part.package) / name)

    def renew(self, connection: sa.Connection) -> None:
        """Replace the functions, views and comments in place. They hold no data."""
        for statement in self.definitions():
            connection.execution_options(no_parameters=True).exec_driver_sql(statement)
        for relation, meaning in self.glossary.relations.items():
            _comment(connection, relation, meaning, self.glossary.columns[relation])

    def refuse_clashes(self, connection: sa.Connection, stored_format: str | None) -> None:
        """Raise if a user's table or view has the name of a view that an upgrade would add."""
        new_views = [
            view
            for view in self.glossary.views
            if stored_format is None or first_format(view) > stored_format
        ]
        if clashes := connection.scalars(_TAKEN_NAMES, {"names": new_views}).all():
            raise TouchlineError(
                "Touchline needs these names for its own views, and your tables or views have "
                f"them: {', '.join(clashes)}. Rename yours and try again; nothing was changed"
            )

    def oids(self, connection: sa.Connection) -> set[int]:
        """PostgreSQL's ids of Touchline's views, its tables and their schema."""
        return set(connection.scalars(_OIDS, {"views": list(self.glossary.views)}))


def first_format(view: str) -> str:
    """The first released format that has this view."""
    return next((revision for revision, names in ADDED.items() if view in names.split()), "0001")


def _comment(
    connection: sa.Connection, relation: str, meaning: str, column_meanings: dict[str, str]
) -> None:
    columns = connection.execute(_COLUMNS, {"relation": relation}).all()
    kind = "view" if columns[0].relkind == "v" else "table"
    comments = {f"{kind} {relation}": meaning}
    for name, _ in columns:
        comments[f'column {relation}."{name}"'] = column_meanings[name]
    statements = "; ".join(f"comment on {target} is %s" for target in comments)
    connection.execution_options(no_parameters=False).exec_driver_sql(
        statements, tuple(comments.values())
    )
