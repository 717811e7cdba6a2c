"""Reading the statistics: a shortlist, players side by side, a match and a team."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from touchline.api.base import Api, Rows
from touchline.api.options import Amount, Day, Positions, amount, items, player_filters
from touchline.core.errors import OptionError
from touchline.models.metrics import DEFAULT_METRIC


class Stats(Api[Rows]):
    """Questions about statistics. A player or a team is a name, part of one, or an id."""

    def search(
        self,
        position: Positions | None = None,
        *,
        competition: str | None = None,
        season: str | None = None,
        min_age: float | None = None,
        max_age: float | None = None,
        max_value: Amount | None = None,
        max_wage: Amount | None = None,
        contract_ends_by: Day | None = None,
        foot: Literal["left", "right", "both"] | None = None,
        min_minutes: float | None = None,
        at_least: Mapping[str, Amount] | None = None,
        at_most: Mapping[str, Amount] | None = None,
        sort: str | None = None,
        show: Sequence[str] | str | None = None,
        limit: int | None = None,
        metric: str = DEFAULT_METRIC,
    ) -> Rows:
        """The regulars who pass every filter, with the best by `sort` first: `limit`, or all.

        A figure is a statistic, alone or with _per90 or _percentile after it, or it is rating,
        minutes, age, height_cm, market_value or wage. `at_least` and `at_most` limit figures, as in
        {"xa_per90": 0.2}, and `show` adds their columns. By default the season is each league's
        latest, and the order is by rating, or for goalkeepers by goals prevented.
        """
        from touchline.analytics.scouting.search import search

        if foot and foot.lower() not in ("left", "right", "both"):
            raise OptionError("--foot", "must be left, right or both")
        filters = player_filters(
            position, competition, min_age, max_age, max_value, max_wage, contract_ends_by
        )
        return self._ask(
            search,
            metric,
            replace(filters, foot=foot and foot.lower()),
            season=season,
            min_minutes=min_minutes,
            at_least={name: amount(n, "--at-least") for name, n in (at_least or {}).items()},
            at_most={name: amount(n, "--at-most") for name, n in (at_most or {}).items()},
            sort=sort,
            show=items(show or []),
            limit=limit,
        )

    def compare(
        self,
        *players: str | int,
        competition: str | None = None,
        season: str | None = None,
        stats: Sequence[str] | str | None = None,
        metric: str = DEFAULT_METRIC,
    ) -> Rows:
        """A row for each player and statistic, with its `total`, `per90` and `percentile`.

        The season is by default each player's latest in a league. `stats` names statistics or
        their families, or is "all"; by default they are the usual ones.
        """
        from touchline.analytics.player_stats import compare

        return self._ask(
            compare,
            players,
            metric,
            competition=competition,
            season=season,
            stats=items(stats or []),
        )

    def match(
        self,
        match: str | int,
        away: str | int | None = None,
        *,
        competition: str | None = None,
        season: str | None = None,
        metric: str = DEFAULT_METRIC,
    ) -> dict[str, Rows]:
        """A match's `score`, `teams`, `players` with the best first, and key `moments`.

        `match` is a match_id or a provider's id; or a team, for its latest match; or with `away`
        the home team, for their latest meeting there.
        """
        from touchline.analytics.match_review import review_match

        return self._ask_for_tables(
            review_match, match, away, metric, competition=competition, season=season
        )

    def team(
        self,
        name: str | int,
        *,
        competition: str | None = None,
        season: str | None = None,
        metric: str = DEFAULT_METRIC,
    ) -> dict[str, Rows]:
        """A team's `season`, `form`, `style` and `squad`, and its league's `table`.

        The season is by default its latest in a league.
        """
        from touchline.analytics.team_review import review_team

        return self._ask_for_tables(
            review_team, name, metric, competition=competition, season=season
        )
