"""Hidden gems: players rated far above others of their price."""

from typing import Literal

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.lookup import rated_metric
from touchline.analytics.scouting.filters import PRICES, Filters
from touchline.analytics.scouting.profiles import (
    SHOWN,
    Profiles,
    admitted,
    known_values,
    peer_groups,
)
from touchline.analytics.studies import Answer
from touchline.core.errors import TouchlineError

Price = Literal["value", "wage"]
_PRICE_COLUMN = {"value": "market_value", "wage": "wage"}
_COLUMNS = [
    "pool",
    "metric",
    "price",
    "rank",
    *SHOWN,
    *PRICES,
    "price_year",
    "per90",
    "percentile",
    "price_percentile",
    "surplus",
    "player_id",
]
# A position needs this many more players than its regression has coefficients.
SPARE_PLAYERS = 5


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
    """The regulars of the latest season whom the filters admit, with the best bargain first.

    `surplus` is how many percentiles a player's rating stands above what his price would suggest,
    as `against_price` finds. Filters choose who is listed, and do not change that fit, except that
    a competition also decides which season is the latest.
    """
    if by not in _PRICE_COLUMN:
        raise TouchlineError("by must be value or wage")
    metric = rated_metric(connection, metric)
    matches = scope.rated_matches(connection)
    chosen = scope.Scope(filters.competition, season, pool).narrow(matches)
    last_match = scope.latest_season(chosen).iloc[-1]
    profiles = Profiles(connection, metric, scope.season_of(matches, last_match))

    regulars = profiles.players[profiles.regulars(min_minutes)]
    prices = known_values(profiles.players, _PRICE_COLUMN[by])
    players = regulars.loc[prices.index.intersection(regulars.index)]
    coefficients = 3 + players.competition.nunique()  # price, age, its square, and each league
    groups = peer_groups(players, True, smallest=coefficients + SPARE_PLAYERS)
    by_position = [against_price(peers, by) for _, peers in players.groupby(groups)]
    if all(fitted.empty for fitted in by_position):
        raise TouchlineError(f"too few regulars in any position have a {by}")
    players = players.join(pd.concat(by_position), how="inner")

    players = players[admitted(profiles.players, filters).loc[players.index]]
    players = players.sort_values("surplus", ascending=False, kind="stable", ignore_index=True)
    rows = players.assign(rank=np.arange(1, len(players) + 1), price=by)[_COLUMNS]
    is_plain = filters == Filters() and min_minutes is None
    return Answer({"bargains": rows}, ["price", "season"], is_plain=is_plain)


def against_price(peers: pd.DataFrame, by: Price) -> pd.DataFrame:
    """Regress one position's percentiles of rating on their percentiles of price, age and league.

    `peers` are rows of Profiles.players that have a price. The result has each one's `percentile`,
    his `price_percentile`, and his residual as `surplus`. It is empty if they are too few.

    In raw figures the dearest stars would be the best bargains, and one mistyped price would tilt
    the line. Age and league are allowed for, or the list would be of veterans and poor leagues.
    """
    rating = 100 * peers.per90.rank(pct=True)
    price = 100 * peers[_PRICE_COLUMN[by]].rank(pct=True)
    age = peers.age.astype(float)
    age = (age - age.mean()).fillna(0)
    features = np.column_stack([price, age, age**2, pd.get_dummies(peers.competition)])
    if len(peers) < np.linalg.matrix_rank(features) + SPARE_PLAYERS:
        return pd.DataFrame()
    coefficients = np.linalg.lstsq(features, rating)[0]
    surplus = rating - np.clip(features @ coefficients, 0, 100)
    return pd.DataFrame({"percentile": rating, "price_percentile": price, "surplus": surplus})
