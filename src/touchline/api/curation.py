"""A user's decisions about what is rated, and how. Each leaves the ratings up to date."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from touchline.api.base import File, Rows
from touchline.api.options import items
from touchline.api.pipeline import Pipeline
from touchline.core.errors import OptionError
from touchline.sql.queries import query
from touchline.sql.results import fetch
from touchline.sql.schema import reading, writing

if TYPE_CHECKING:
    import pandas as pd

    from touchline.jobs.runs import RunReport


class Curation(Pipeline[Rows]):
    """Which matches count, which share a fit, the models' settings, and who is who."""

    def accept(self, *matches: str | int) -> RunReport:
        """Rate matches that a check held back, by match_id, provider's id or provider:id."""
        from touchline.jobs import curation

        with writing(self.engine) as connection:
            for match in matches:
                curation.accept(connection, str(match))
        return self._refit("accept")

    def remove(self, *matches: str | int) -> RunReport:
        """Remove matches, named as for `accept`. They stay out until they are loaded `again`."""
        from touchline.jobs import curation

        with writing(self.engine) as connection:
            for match in matches:
                curation.remove(connection, str(match))
        return self._refit("remove")

    def rebuild(self) -> RunReport:
        """Interpret every match again from its stored events."""
        from touchline.jobs import curation

        with writing(self.engine) as connection:
            curation.mark_all_for_rebuilding(connection)
        return self._refit("rebuild")

    def pin(self, pool: str | None = None) -> list[str]:
        """Freeze the current fits of one pool, or of all. Returns the pools' names."""
        from touchline.jobs import curation

        with writing(self.engine) as connection:
            return curation.pin(connection, pool, is_pinned=True)

    def unpin(self, pool: str | None = None) -> RunReport:
        """Let the models of one pool, or of all, learn from every match again."""
        from touchline.jobs import curation

        with writing(self.engine) as connection:
            curation.pin(connection, pool, is_pinned=False)
        return self._refit("unpin")

    def pool(
        self, name: str, *, competition: str | None = None, provider: str | None = None
    ) -> RunReport:
        """Move a competition, or without one all of a provider's matches, to the pool `name`."""
        from touchline.jobs import curation

        if not (competition or provider):
            raise OptionError("pool", "give --competition, --provider or both")
        with writing(self.engine) as connection:
            curation.assign_pool(connection, name, provider, competition)
        return self._refit("pool")

    def model(
        self,
        name: str,
        *,
        zones: Sequence[int] | str | None = None,
        periods: Sequence[int] | str | None = None,
        context: Sequence[str] | str | None = None,
        absorbing: Sequence[str] | str | None = None,
        directions: bool | None = None,
        smoothing: int | None = None,
        reset: bool = False,
    ) -> RunReport:
        """Change the settings of chain, game or folded, for this and later runs.

        `zones` is the columns, the own half's rows and the attacking half's. `periods` is the
        minute at which each begins. `context` names the variables of a state, and `absorbing` the
        stoppages that end an episode. `directions` splits passes three ways, and `smoothing` is how
        many occurrences a state borrows from its neighbours. `reset` first restores the defaults.
        """
        from touchline.jobs import curation

        lists = {"zones": zones, "periods": periods, "context": context, "absorbing": absorbing}
        changes: dict[str, Any] = {
            k: _words(given) for k, given in lists.items() if given is not None
        }
        if directions is not None:
            changes["directions"] = directions
        if smoothing is not None:
            changes["smoothing"] = smoothing
        if "zones" in changes:
            changes["zones"] = _grid(changes["zones"])
        if not (changes or reset):
            raise OptionError("model", "give a setting to change, or --reset")

        with writing(self.engine) as connection:
            curation.change_model(connection, name, changes, reset=reset)
        return self._refit("model")

    def tune(
        self, model: str = "folded", *, pool: str | None = None, apply: bool = False
    ) -> pd.DataFrame:
        """Try a model's settings on one pool, by default the largest.

        Returns each setting that was tried, with its score on held-out matches. `apply` keeps the
        best, and refits.
        """
        from touchline.jobs.tune import tune

        trials = tune(self.engine, model, pool, apply, self._backend.progress)
        if apply:
            self._refit("tune")
        return trials

    def link(self, aliases: File) -> RunReport:
        """Replace the aliases that say who is who with a table of kind, alias and same_as."""
        from touchline.jobs import curation

        with writing(self.engine) as connection:
            curation.replace_aliases(connection, Path(aliases))
        return self._refit("link")

    def unlinked(self, draft: File | None = None) -> Rows:
        """The possible links across feeds that the evidence was too weak to make, and why.

        `draft` is a .csv to write them to as an alias file, together with the stored aliases.
        """
        if draft:
            from touchline.core.export import export

            with reading(self.engine) as connection:
                export(fetch(connection, query("alias_draft")), Path(draft))
        return self._ask(fetch, "select * from unlinked order by kind desc, alias, candidate")


def _words(given: Sequence[object] | str) -> list[object]:
    if not isinstance(given, str):
        return list(given)
    return [] if given == "none" else items(given.replace(" ", ","))


def _grid(numbers: list[object]) -> dict[str, object]:
    if len(numbers) != 3:
        raise OptionError("--zones", "give three numbers, as in 6,3,4")
    return dict(zip(["columns", "own_rows", "attacking_rows"], numbers, strict=True))
