"""FBref's season tables beside our own. They are for checking only: nothing learns from them."""

from functools import cache

import pandas as pd

from support.real_data import unpacked
from touchline.etl.imports.names import ImportedRow, OurPlayer, identify

# By our name, FBref's heading.
HEADINGS = {
    "goals": "Gls", "assists": "Ast", "shots": "Sh", "shots_on_target": "SoT", "xg": "xG",
    "npxg": "npxG", "xa": "xAG", "key_passes": "KP", "passes_into_box": "PPA", "crosses": "Crs",
    "through_balls": "TB", "passes": "Att", "passes_completed": "Cmp", "progressive_passes": "PrgP",
    "passes_into_final_third": "1/3", "passes_received": "Rec", "touches": "Touches",
    "progressive_passes_received": "PrgR", "touches_in_box": "Att Pen", "carries_into_box": "CPA",
    "progressive_carries": "PrgC", "take_ons": "Att_stats_possession", "take_ons_won": "Succ",
    "miscontrols": "Mis", "aerials_won": "Won", "aerials_lost": "Lost_stats_misc",
    "dribbled_past": "Lost", "fouls_drawn": "Fld_stats_misc", "tackles": "Tkl",
    "tackles_won": "TklW", "interceptions": "Int", "passes_blocked": "Pass", "clearances": "Clr",
    "shots_blocked": "Sh_stats_defense", "recoveries": "Recov", "corners": "CK",
    "free_kick_shots": "FK", "penalties_taken": "PKatt", "penalties_won": "PKwon", "fouls": "Fls",
    "yellow_cards": "CrdY", "red_cards": "CrdR", "penalties_conceded": "PKcon", "own_goals": "OG",
    "on_pitch_xg": "onxG", "on_pitch_xg_against": "onxGA", "goals_conceded": "GA",
    "shots_on_target_against": "SoTA", "saves": "Saves", "post_shot_xg": "PSxG",
    "goals_prevented": "PSxG+/-", "penalties_saved": "PKsv", "launches": "Att_stats_keeper_adv",
    "launches_completed": "Cmp_stats_keeper_adv",
}  # fmt: skip
_CLUBS = {"Nott'ham Forest": "Nottingham Forest", "Paris S-G": "PSG"}


@cache
def _table(year):
    file = (
        unpacked("benchmarks/season-tables.tar.xz")
        / "fbref"
        / f"players_data-{year}-{year + 1}.csv"
    )
    table = pd.read_csv(file, low_memory=False).drop_duplicates(["Player", "Squad", "Born"])
    return table.assign(Squad=table.Squad.replace(_CLUBS))


def beside_fbref(db, competition, year, their_competition):
    """Our seasons and FBref's, row for row, of those with 900 minutes there at their only club.

    The third result is how many such players FBref has.
    """
    ours = db.sql(
        """
        select stats.*, full_name from player_season_stats as stats join players using (player_id)
        where competition = %(competition)s and season like %(season)s
        """,
        competition=competition,
        season=f"{year}%",
    ).drop_duplicates("player_id", keep=False)
    theirs = _table(year).query("Comp.str.endswith(@their_competition)")
    theirs = theirs.drop_duplicates(["Player", "Born"], keep=False).query("Min >= 900")
    players = [
        OurPlayer(
            row.Index,
            row.player,
            row.full_name if pd.notna(row.full_name) else None,
            None,
            [],
            [row.team],
            [year],
            [competition],
        )
        for row in ours.itertuples()
    ]
    rows = [
        ImportedRow(row.Player, row.Squad, None, None, year, competition)
        for row in theirs.itertuples()
    ]
    found = [player and player.player_id for player, _ in identify(rows, players)]
    is_found = [index is not None for index in found]
    ours = ours.loc[[index for index in found if index is not None]]
    named = (
        theirs[is_found].reindex(columns=list(HEADINGS.values())).set_axis(list(HEADINGS), axis=1)
    )
    return ours.reset_index(drop=True), named.reset_index(drop=True), len(theirs)


def agreement(ours, theirs):
    """For each statistic that both have: the correlation, and our sum over theirs."""
    rows = {}
    for name in HEADINGS:
        both = pd.DataFrame({"ours": ours[name], "theirs": theirs[name]}).astype(float).dropna()
        if len(both):
            rows[name] = both.ours.corr(both.theirs), both.ours.sum() / both.theirs.sum()
    return pd.DataFrame.from_dict(rows, "index", columns=["correlation", "ratio"])
