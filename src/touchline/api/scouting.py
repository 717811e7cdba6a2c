"""A scout's questions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from touchline.api.base import Api, Rows
from touchline.api.options import Amount, Day, Positions, amount, items, player_filters
from touchline.models.metrics import DEFAULT_METRIC

if TYPE_CHECKING:
    import pandas as pd

LineUp = Sequence[str | int] | str  # names or player_ids, which as text have commas between them


class Scouting(Api[Rows]):
    """Studies of players and clubs. Each is a name, part of one, or an id.

    `position` to `contract_ends_by` say who may be listed. Ages are in whole years at the season's
    last match, and prices in the currency of the file that they came from.
    """

    def similar(
        self,
        player: str | int | None = None,
        *,
        better: bool = False,
        team_adjusted: bool = False,
        passes: bool = False,
        physique: bool = False,
        weights: Mapping[str, float | str] | None = None,
        position: Positions | None = None,
        competition: str | None = None,
        min_age: float | None = None,
        max_age: float | None = None,
        max_value: Amount | None = None,
        max_wage: Amount | None = None,
        contract_ends_by: Day | None = None,
        season: str | None = None,
        min_minutes: float | None = None,
        limit: int = 10,
        metric: str = DEFAULT_METRIC,
    ) -> pd.DataFrame:
        """The `limit` regulars whose profiles are nearest to his, or without him to each regular's.

        `better` looks for the same style with a higher rating, and `team_adjusted` as if all had
        average teammates. `passes` and `physique` compare those too. `weights` scales features, as
        in {"shot": 2}. `min_minutes` makes a regular, and is by default 900.
        """
        from touchline.analytics.scouting.similarity import SimilarityOptions, similar
        from touchline.analytics.studies import study

        filters = player_filters(
            position, competition, min_age, max_age, max_value, max_wage, contract_ends_by
        )
        options = SimilarityOptions(
            better=better,
            team_adjusted=team_adjusted,
            passes=passes,
            physique=physique,
            weights={name: amount(given, "--weight") for name, given in (weights or {}).items()},
            min_minutes=min_minutes,
            limit=limit,
        )
        return study(self.engine, similar, player, metric, options, filters, season).rows

    def bargains(
        self,
        *,
        by: Literal["value", "wage"] = "value",
        position: Positions | None = None,
        competition: str | None = None,
        min_age: float | None = None,
        max_age: float | None = None,
        max_value: Amount | None = None,
        max_wage: Amount | None = None,
        contract_ends_by: Day | None = None,
        season: str | None = None,
        pool: str | None = None,
        min_minutes: float | None = None,
        limit: int | None = None,
        metric: str = DEFAULT_METRIC,
    ) -> pd.DataFrame:
        """Regulars, the best bargain first: the first `limit`, or all.

        A bargain is rated far above others of his price, age, position and league. `by` says which
        price, and the column `surplus` how far, in percentiles.
        """
        from touchline.analytics.scouting.bargains import bargains
        from touchline.analytics.studies import study

        filters = player_filters(
            position, competition, min_age, max_age, max_value, max_wage, contract_ends_by
        )
        answer = study(
            self.engine,
            bargains,
            metric,
            filters,
            by=by,
            season=season,
            pool=pool,
            min_minutes=min_minutes,
        )
        return answer.rows.iloc[:limit]

    def transfer(
        self,
        player: str | int,
        to: str | int,
        *,
        season: str | None = None,
        level: float = 0.8,
        metric: str = DEFAULT_METRIC,
    ) -> pd.DataFrame:
        """One row: his rating per 90 at the club `to`, with an interval at this `level`."""
        from touchline.analytics.scouting.transfer import transfer
        from touchline.analytics.studies import study

        return study(self.engine, transfer, player, to, metric, season=season, level=level).rows

    def predict(
        self,
        home: str | int,
        away: str | int,
        *,
        home_line_up: LineUp | None = None,
        away_line_up: LineUp | None = None,
        metric: str = DEFAULT_METRIC,
    ) -> pd.DataFrame:
        """One row: the chances of a home win, a draw and an away win.

        A side without a line-up is taken to be as good as its last three were.
        """
        from touchline.analytics.predict import predict
        from touchline.analytics.studies import study

        home_players = None if home_line_up is None else items(home_line_up)
        away_players = None if away_line_up is None else items(away_line_up)
        return study(self.engine, predict, home, away, metric, home_players, away_players).rows
