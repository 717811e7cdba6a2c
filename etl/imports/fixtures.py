"""Which of our matches a row of odds is about.

Names alone would not do: Ath Madrid is not spelt like Atlético, and Arsenal is spelt like its
women's side. But a club's run of dates, venues and scores is its own.
"""

from collections.abc import Mapping

import pandas as pd

from touchline.etl.imports.names import teams_resemble

# Of a team's matches while the file covers it; the rest may have been abandoned or awarded.
SHARE_AGREEING = 0.8
ENOUGH_WITHOUT_A_NAME = 8
_NAME = ["division", "name"]
_TEAM_SEASON = ["team_id", "team", "competition", "season"]


def find_matches(
    results: pd.DataFrame, matches: pd.DataFrame, aliases: Mapping[str, int | None]
) -> "pd.Series[int]":
    """The match_id of each imported result that fits exactly one of our matches, by result_id.

    Both frames have a `day`, as a number of days, and the goals of both sides. `aliases` gives the
    team_id for a name in `results`, or None if the user says that it is none of our teams.
    """
    links = _link_teams(_sides(results), _sides(matches))
    # An alias replaces whatever was found for its name.
    links = links[~links["name"].isin(list(aliases))]
    names = _sides(results)[_NAME].drop_duplicates()
    aliased = names.assign(team_id=names["name"].map(aliases)).dropna()
    links = pd.concat([links, aliased]).astype({"team_id": int})
    for side in ("home", "away"):
        results = results.merge(links.rename(columns=_prefixed(side)))
    found = _on_the_day(results, matches, ["home_team_id", "away_team_id"])
    found = found.drop_duplicates(["result_id", "match_id"])
    found = found.drop_duplicates("result_id", keep=False)
    return found.set_index("result_id")["match_id"]


def _link_teams(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """Pairs of a name in a division of theirs, and our team_id. Both frames come from `_sides`.

    They pair if, within a season, the name's matches agree with SHARE_AGREEING of the team's in
    day, venue and score. The names must also resemble, unless ENOUGH_WITHOUT_A_NAME matches agree.
    """
    alike = _on_the_day(theirs.dropna(), ours, ["side", "home_goals", "away_goals"])
    pairs = (
        alike.groupby([*_NAME, *_TEAM_SEASON])["match_id"].nunique().reset_index(name="agreeing")
    )
    is_named = [teams_resemble(*names) for names in zip(pairs["name"], pairs["team"], strict=True)]
    pairs = pairs[pd.Series(is_named, dtype=bool) | (pairs["agreeing"] >= ENOUGH_WITHOUT_A_NAME)]

    covered = theirs.groupby(_NAME)["day"].agg(["min", "max"]).reset_index()
    played = pairs.merge(covered).merge(ours[[*_TEAM_SEASON, "day"]])
    played = played[played["day"].between(played["min"] - 1, played["max"] + 1)]
    pairs = played.groupby([*_NAME, *_TEAM_SEASON, "agreeing"]).size().reset_index(name="played")
    pairs = pairs[pairs["agreeing"] >= SHARE_AGREEING * pairs["played"]]
    # Within a season a name is one team.
    pairs = pairs.drop_duplicates([*_NAME, "competition", "season"], keep=False)
    return pairs[[*_NAME, "team_id"]].drop_duplicates()


def _sides(matches: pd.DataFrame) -> pd.DataFrame:
    """A row for each side of each match."""
    sides = []
    for side, other in (("home", "away"), ("away", "home")):
        own = matches.drop(columns=list(_prefixed(other).values()), errors="ignore")
        unprefixed = {prefixed: name for name, prefixed in _prefixed(side).items()}
        sides.append(own.rename(columns=unprefixed))
    return pd.concat(sides, keys=["home", "away"], names=["side"]).reset_index("side")


def _prefixed(side: str) -> dict[str, str]:
    return {name: f"{side}_{name}" for name in ("name", "team", "team_id")}


def _on_the_day(theirs: pd.DataFrame, ours: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Join on `keys` and the day, give or take one: their dates are British and ours are UTC."""
    near = pd.concat([ours.assign(day=ours["day"] + shift) for shift in (-1, 0, 1)])
    return theirs.merge(near, on=["day", *keys], suffixes=("", "_ours"))
