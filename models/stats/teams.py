"""Every statistic of a team, beside its results. In each count, `by` sums for a side."""

from dataclasses import replace

from touchline.core.vocabulary import Recorded
from touchline.models.stats.players import PLAYER_STATS
from touchline.models.stats.statistic import Amount, Count, Rate, Statistic, in_column_order, ratio


def _for_and_against(stat: Statistic) -> list[Count]:
    """A side's count, and its opponents'."""
    assert isinstance(stat, Count)
    against = replace(
        stat,
        name=f"{stat.name}_against",
        label=f"{stat.label} against",
        meaning=f"The opponents' {stat.name}.",
        count=lambda play, by: by.swap_sides(stat.count(play, by)),
    )
    return [stat, against]


_SUMMED_FROM_PLAYERS = "xg npxg shots shots_on_target passes passes_completed corners set_piece_xg"
_TWO_SIDED = [
    *(PLAYER_STATS[name] for name in _SUMMED_FROM_PLAYERS.split()),
    Count(
        "set_piece_goals",
        "Set-piece goals",
        "Goals from the shots that set_piece_xg covers.",
        lambda play, by: by.own(play.actions.is_goal & play.is_from_set_piece),
    ),
    Count(
        "final_third_passes",
        "Final-third passes",
        "Passes tried from within the final third.",
        lambda play, by: by.own(play.is_pass & play.is_in_final_third),
    ),
    Count(
        "build_up_passes",
        "Build-up passes",
        "Passes tried from within the side's own 60% of the pitch.",
        lambda play, by: by.own(play.is_build_up_pass),
    ),
]
_OTHERS = [
    Count(
        "pressing_actions",
        "Pressing actions",
        "Tackles, missed tackles, interceptions and fouls outside the side's own 40%.",
        lambda play, by: by.own(play.is_pressing),
        Recorded.INTERCEPTIONS,
    ),
    Amount(
        "pass_metres",
        "Metres passed",
        "The length of all passes tried.",
        lambda play, by: by.own(play.is_pass * play.metres),
    ),
    Amount(
        "metres_gained",
        "Metres gained",
        "How far all passes tried went towards the goal line, less how far they went back.",
        lambda play, by: by.own(play.is_pass * play.metres_forward),
    ),
    Rate(
        "possession_share",
        "Possession",
        "The side's share of both sides' passes, from 0 to 1, as FBref has it.",
        ratio("passes", "passes + passes_against"),
    ),
    Rate(
        "ppda",
        "PPDA",
        "Passes per defensive action: the opponents' build-up passes for each pressing action. "
        "Lower is a harder press.",
        ratio("build_up_passes_against", "pressing_actions"),
    ),
    Rate(
        "field_tilt",
        "Field tilt",
        "The side's share of both sides' final-third passes, from 0 to 1.",
        ratio("final_third_passes", "final_third_passes + final_third_passes_against"),
    ),
    Rate(
        "directness",
        "Directness",
        "Metres gained for each metre passed. Higher is more direct.",
        ratio("metres_gained", "pass_metres"),
    ),
]

TEAM_STATS = in_column_order(
    [*(side for stat in _TWO_SIDED for side in _for_and_against(stat)), *_OTHERS]
)
