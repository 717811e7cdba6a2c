"""Bringing in what the feeds lack: odds, outside ratings, prices, positions and more."""

from __future__ import annotations

import datetime
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from touchline.api.base import File, Rows
from touchline.api.pipeline import Pipeline
from touchline.core.errors import OptionError
from touchline.core.names import season_name
from touchline.sql.queries import query
from touchline.sql.results import fetch
from touchline.sql.schema import writing

if TYPE_CHECKING:
    from kloppy.domain import EventDataset

    from touchline.jobs.imports import Imported
    from touchline.jobs.runs import RunReport

DecimalMark = Literal[".", ","]


class Imports(Pipeline[Rows]):
    """Each reads CSV, xlsx or Parquet. `decimal` is the decimal mark, if a file leaves doubt."""

    def import_odds(self, *paths: File, decimal: DecimalMark | None = None) -> Imported:
        """Results and odds as football-data.co.uk has them. A bad file goes to `.rejections`."""
        from touchline.jobs.imports import import_odds

        return import_odds(self.engine, [Path(path) for path in paths], decimal)

    def import_kloppy(
        self,
        provider: str | EventDataset,
        *files: File,
        competition: str,
        season: str,
        date: datetime.date | str | None = None,
    ) -> RunReport:
        """Load one match of sportec, impect or datafactory through kloppy, and refit.

        Give the provider's name and its `files` in kloppy's order, or else an EventDataset that
        kloppy has loaded. `date` is the day of the match, if the feed does not give it.
        """
        from touchline.jobs.kloppy_import import import_kloppy

        try:
            day = datetime.date.fromisoformat(date) if isinstance(date, str) else date
        except ValueError:
            raise OptionError("--date", f"cannot be {date!r}; write it as 2023-08-19") from None
        paths, season = [Path(file) for file in files], season_name(str(season))
        return import_kloppy(
            self.engine, provider, paths, competition, season, day, self._backend.progress
        )

    def import_ratings(
        self,
        file: File,
        *,
        source: str | None = None,
        season: str | None = None,
        competition: str | None = None,
        columns: Mapping[str, str] | None = None,
        decimal: DecimalMark | None = None,
    ) -> Imported:
        """Somebody else's ratings, to validate against.

        They replace what the same `source`, by default this file, gave for their season. `season`
        and `competition` say what the file does not. `columns` gives a field's heading, as in
        {"rating": "Note"}.
        """
        from touchline.etl.imports.figures import ImportOptions
        from touchline.jobs.imports import import_figures

        options = ImportOptions(source, season, competition, columns or {}, decimal)
        return import_figures(self.engine, Path(file), "rating", options)

    def import_prices(
        self,
        file: File,
        *,
        source: str | None = None,
        season: str | None = None,
        competition: str | None = None,
        columns: Mapping[str, str] | None = None,
        decimal: DecimalMark | None = None,
    ) -> Imported:
        """Market values, wages and the ends of contracts, with the options of `import_ratings`."""
        from touchline.etl.imports.figures import ImportOptions
        from touchline.jobs.imports import import_figures

        options = ImportOptions(source, season, competition, columns or {}, decimal)
        return import_figures(self.engine, Path(file), "price", options)

    def import_positions(
        self,
        file: File,
        *,
        source: str | None = None,
        season: str | None = None,
        competition: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> Imported:
        """Your own positions for players, which overrule the feed's, and then a refit.

        The options are those of `import_ratings`. A file without seasons holds for every season.
        """
        from touchline.etl.imports.figures import ImportOptions
        from touchline.jobs.imports import import_figures

        options = ImportOptions(source, season, competition, columns or {})
        imported = import_figures(self.engine, Path(file), "position", options)
        self._refit("import")
        return imported

    def import_clubs(self, file: File, decimal: DecimalMark | None = None) -> int:
        """Squad values, rivals, attendances and coaches' first days. Returns how many facts."""
        from touchline.jobs.imports import import_clubs

        return import_clubs(self.engine, Path(file), decimal)

    def import_aliases(self, file: File) -> int:
        """Who the imported names are, as kind, alias, team and same_as. Returns how many."""
        from touchline.jobs.imports import import_aliases

        with self._refitting_if_positions_change():
            return import_aliases(self.engine, Path(file))

    def unmatched(self, sources: Sequence[str] | None = None) -> Rows:
        """The imported names, of these `sources` or of all, that found no player or team."""
        return self._ask(
            fetch, query("unmatched"), sources=None if sources is None else list(sources)
        )

    def odds_coverage(self) -> Rows:
        """For each season that has any odds, how many of its matches have them."""
        return self._ask(fetch, query("odds_coverage"))

    def forget(self, source: str) -> str:
        """Remove what a source gave, or a division's odds. Returns its full name."""
        from touchline.jobs.imports import forget

        with self._refitting_if_positions_change():
            return forget(self.engine, source)

    @contextmanager
    def _refitting_if_positions_change(self) -> Iterator[None]:
        """Ratings and percentiles depend on positions, and on nothing else that is imported."""

        def given() -> set[object]:
            with writing(self.engine) as connection:
                return set(connection.exec_driver_sql("table store.given_positions"))

        before = given()
        yield
        if given() != before:
            self._refit("import")
