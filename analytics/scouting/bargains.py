"""Hidden gems: players rated far above others of their price."""

from typing import Literal

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.lookup import rated_metric
from touchline.analytics.scouting.profiles import PRICES, Filters, Profiles, require
from touchline.analytics.studies import Answer
from touchline.core.errors import TouchlineError

Price = Literal["value", "wage"]
_COLUMNS = {"value": "market_value", "wage": "wage"}
SPARE_PLAYERS = 5  # in a position, beyond the number of coefficients


def bargains(
    connection: sa.Connection,
    metric: str,
    filters: Filters,
    *,
    by: Price = "value",
    season: str | None = None,
    pool: str | None = None,
    min_minutes: float | None = None,
) -> Answer:
    """Everyone whom the filters admit, the best bargain first. Filters do not change the fit."""
    if by not in _COLUMNS:
        raise TouchlineError("by must be value or wage")
    metric, matches = rated_metric(connection, metric), scope.rated_matches(connection)
    chosen = scope.Scope(filters.competition, season, pool).narrow(matches)
    profiles = Profiles(
        connection, metric, scope.season_of(matches, scope.latest_season(chosen).iloc[-1])
    )
    players = profiles.players[profiles.regulars(min_minutes)]
    players = players.loc[require(profiles.players, _COLUMNS[by]).index.intersection(players.index)]
    judged = [against_price(peers, by) for _, peers in players.groupby("position")]
    if not any(map(len, judged)):
        raise TouchlineError(f"too few regulars in any position have a {by}")
    players = players.join(pd.concat(judged), how="inner")
    players = players[filters.admit(profiles.players).loc[players.index]]
    players = players.sort_values("surplus", ascending=False, kind="stable", ignore_index=True)
    rows = players.assign(rank=np.arange(1, len(players) + 1), price=by)[
        [
            *["pool", "metric", "price", "rank", "player", "team", "competition", "season"],
            *["position", "age", "minutes", *PRICES, "price_year", "per90", "percentile"],
            *["price_percentile", "surplus", "player_id"],
        ]
    ]
    is_plain = filters == Filters() and min_minutes is None
    return Answer({"bargains": rows}, ["price", "season"], is_plain=is_plain)


def against_price(peers: pd.DataFrame, by: Price) -> pd.DataFrame:
    """Regress one position's percentiles of rating on their percentiles of price.

    In raw figures the dearest stars would be the best bargains, and one mistyped price would tilt
    the line. Age and league are allowed for, or the list would be of veterans and poor leagues.
    """
    rating, price = (100 * peers[name].rank(pct=True) for name in ("per90", _COLUMNS[by]))
    age = (peers.age.astype(float) - peers.age.astype(float).mean()).fillna(0)
    terms = np.column_stack([price, age, age**2, pd.get_dummies(peers.competition)])
    if len(peers) < np.linalg.matrix_rank(terms) + SPARE_PLAYERS:
        return pd.DataFrame()
    surplus = rating - np.clip(terms @ np.linalg.lstsq(terms, rating)[0], 0, 100)
    return pd.DataFrame({"percentile": rating, "price_percentile": price, "surplus": surplus})
