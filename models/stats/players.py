"""Every statistic of a player, by family. Where FBref has the name, it means the same here.

In each count, `play` describes the matches' actions and `by` sums them for each player.
"""

from collections.abc import Sequence

from touchline.core.vocabulary import KeeperAction, Recorded, Restart, Trait, Type
from touchline.models.stats.statistic import (
    Amount,
    Count,
    Formula,
    Rate,
    Statistic,
    in_column_order,
    ratio,
)

ANY_FEED = Recorded(0)


def _adjusted(name: str) -> Formula:
    """The count, had the opponents had the ball for half of the time that it was in play."""
    time = ratio(
        "minutes_in_possession + minutes_out_of_possession", "2 * minutes_out_of_possession"
    )
    return Formula(
        f"{name}_adjusted",
        f"{name.capitalize()}, adjusted",
        f"The {name} that he would have made, had the opponents had half of the possession.",
        f"{name} * {time}",
    )


SHOOTING = [
    Count(
        "goals",
        "Goals",
        "Goals scored, with penalties. Own goals and shoot-outs do not count.",
        lambda play, by: by.own(play.actions.is_goal),
        ANY_FEED,
    ),
    Count(
        "non_penalty_goals",
        "Non-penalty goals",
        "Goals that were not penalties.",
        lambda play, by: by.own(play.actions.is_goal & ~play.actions.is_penalty),
        ANY_FEED,
    ),
    Count(
        "shots",
        "Shots",
        "Shots, with blocked ones but without penalties.",
        lambda play, by: by.own(play.is_shot),
        ANY_FEED,
    ),
    Count(
        "shots_on_target",
        "Shots on target",
        "Shots that scored or were saved, without penalties.",
        lambda play, by: by.own(play.is_shot & play.actions.is_on_target),
        Recorded.SHOT_OUTCOMES,
    ),
    Amount(
        "xg",
        "xG",
        "Expected goals: the sum of the shots' chances of scoring, with penalties.",
        lambda play, by: by.own(play.xg),
    ),
    Amount(
        "npxg",
        "Non-penalty xG",
        "Expected goals without penalties.",
        lambda play, by: by.own(play.xg * play.is_shot),
    ),
    Rate(
        "npxg_per_shot",
        "xG a shot",
        "The mean chance of scoring, without penalties.",
        ratio("npxg", "shots"),
    ),
]
CREATION = [
    Count(
        "assists",
        "Assists",
        "Goals that he set up for a teammate.",
        lambda play, by: by.own(play.set_up(play.actions.is_goal)),
    ),
    Amount(
        "xa",
        "xA",
        "Expected assists: the xG of the shots that he set up. FBref calls it xAG.",
        lambda play, by: by.own(play.set_up(play.xg)),
    ),
    Count(
        "key_passes",
        "Key passes",
        "Shots that he set up for a teammate, scored or not.",
        lambda play, by: by.own(play.set_up(play.is_shot)),
    ),
    Count(
        "big_chances_created",
        "Big chances created",
        "Key passes for a shot that the feed calls a big chance.",
        lambda play, by: by.own(play.set_up(play.has(Trait.BIG_CHANCE))),
        Recorded.BIG_CHANCES,
    ),
    Count(
        "passes_into_box",
        "Passes into the box",
        "Completed passes into the penalty area, without set pieces.",
        lambda play, by: by.own(play.is_open_play_pass & play.enters_box),
    ),
    Count(
        "crosses",
        "Crosses",
        "Crosses tried, with the corners and wide free kicks that go into the box.",
        lambda play, by: by.own(play.is_cross),
        Recorded.CROSSES,
    ),
    Count(
        "through_balls",
        "Through balls",
        "Passes tried into the space behind the back line.",
        lambda play, by: by.own(play.is_pass & play.has(Trait.THROUGH_BALL)),
        Recorded.THROUGH_BALLS,
    ),
]
PASSING = [
    Count(
        "passes",
        "Passes",
        "Passes tried, with crosses and every restart.",
        lambda play, by: by.own(play.is_pass),
        ANY_FEED,
    ),
    Count(
        "passes_completed",
        "Passes completed",
        "Passes that found a teammate.",
        lambda play, by: by.own(play.is_completed),
        ANY_FEED,
    ),
    Rate(
        "pass_completion",
        "Pass completion",
        "The share of passes that were completed, from 0 to 1.",
        ratio("passes_completed", "passes"),
    ),
    Count(
        "progressive_passes",
        "Progressive passes",
        "Completed passes in open play that go into the penalty area, or 10 yards nearer the goal "
        "line than the ball has been in the last six passes. None counts from a side's own 40%.",
        lambda play, by: by.own(play.is_progressive_pass),
    ),
    Count(
        "passes_into_final_third",
        "Passes into the final third",
        "Completed passes into the final third, without set pieces.",
        lambda play, by: by.own(play.is_open_play_pass & play.enters_final_third),
        ANY_FEED,
    ),
    Amount(
        "forward_pass_metres",
        "Metres passed forward",
        "How far completed passes went towards the goal line. A pass back counts as 0.",
        lambda play, by: by.own(play.is_completed * play.metres_forward.clip(0)),
        ANY_FEED,
    ),
    Count(
        "long_passes",
        "Long passes",
        "Passes tried over more than 30 yards.",
        lambda play, by: by.own(play.is_long_pass),
        ANY_FEED,
    ),
    Count(
        "long_passes_completed",
        "Long passes completed",
        "Long passes that found a teammate.",
        lambda play, by: by.own(play.is_long_pass & play.is_completed),
        ANY_FEED,
    ),
    Count(
        "passes_received",
        "Passes received",
        "Completed passes that came to him.",
        lambda play, by: by.received(play.is_completed),
    ),
    Count(
        "progressive_passes_received",
        "Progressive passes received",
        "Progressive passes that came to him.",
        lambda play, by: by.received(play.is_progressive_pass),
    ),
]
CARRYING = [
    Count(
        "touches",
        "Touches",
        "Times that he played the ball. Receiving, running and passing is one touch.",
        lambda play, by: by.own(play.is_touch),
        ANY_FEED,
    ),
    Count(
        "touches_in_box",
        "Touches in the box",
        "Touches in the opponents' penalty area.",
        lambda play, by: by.own(play.is_touch & play.has(Trait.IN_BOX)),
    ),
    Count(
        "progressive_carries",
        "Progressive carries",
        "Runs with the ball that go into the penalty area, or 10 yards nearer the goal line and "
        "end in the opponents' half. None counts from a side's own 40%.",
        lambda play, by: by.own(play.is_progressive_carry),
        Recorded.CARRIES,
    ),
    Count(
        "carries_into_box",
        "Carries into the box",
        "Runs with the ball into the penalty area.",
        lambda play, by: by.own(play.is_a(Type.BALL_CARRY) & play.enters_box),
        Recorded.CARRIES,
    ),
    Count(
        "take_ons",
        "Take-ons",
        "Attempts to dribble past an opponent.",
        lambda play, by: by.own(play.is_a(Type.TAKE_ON)),
        ANY_FEED,
    ),
    Count(
        "take_ons_won",
        "Take-ons won",
        "Take-ons that came off.",
        lambda play, by: by.own(play.won(Type.TAKE_ON)),
        ANY_FEED,
    ),
    Count(
        "miscontrols",
        "Miscontrols",
        "Failed attempts to control the ball.",
        lambda play, by: by.own(play.lost(Type.BALL_TOUCH) & ~play.actions.is_any_goal),
        Recorded.MISCONTROLS,
        is_bad=True,
    ),
]
DUELS = [
    Count(
        "aerials_won",
        "Aerials won",
        "Aerial duels won.",
        lambda play, by: by.own(play.won(Type.AERIAL_DUEL)),
        ANY_FEED,
    ),
    Count(
        "aerials_lost",
        "Aerials lost",
        "Aerial duels lost.",
        lambda play, by: by.own(play.lost(Type.AERIAL_DUEL)),
        ANY_FEED,
        is_bad=True,
    ),
    Rate(
        "aerial_win_rate",
        "Aerial win rate",
        "The share of aerial duels that he won, from 0 to 1.",
        ratio("aerials_won", "aerials_won + aerials_lost"),
    ),
    Count(
        "dribbled_past",
        "Dribbled past",
        "Times that an opponent dribbled past him.",
        lambda play, by: by.own(play.lost(Type.TACKLE) & ~play.has(Trait.MISSED_LUNGE)),
        is_bad=True,
    ),
    Count(
        "fouls_drawn",
        "Fouls drawn",
        "Times that he was fouled.",
        lambda play, by: by.own(play.is_a(Type.FOULED)),
        ANY_FEED,
    ),
]
DEFENDING = [
    Count(
        "tackles",
        "Tackles",
        "Times that he took the ball off an opponent, whoever then got it.",
        lambda play, by: by.own(play.won(Type.TACKLE)),
        ANY_FEED,
    ),
    Count(
        "tackles_won",
        "Tackles won",
        "Tackles after which his side had the ball, or it was out of play.",
        lambda play, by: by.own(play.has(Trait.BALL_WON)),
        Recorded.TACKLE_OUTCOMES,
    ),
    Count(
        "interceptions",
        "Interceptions",
        "Passes that he read and cut out. Blocked passes are counted apart.",
        lambda play, by: by.own(play.is_a(Type.INTERCEPTION) & ~play.has(Trait.BLOCKED_PASS)),
        Recorded.INTERCEPTIONS,
    ),
    Count(
        "passes_blocked",
        "Passes blocked",
        "Passes that he stopped by standing close in the ball's way.",
        lambda play, by: by.own(play.is_a(Type.INTERCEPTION) & play.has(Trait.BLOCKED_PASS)),
        Recorded.BLOCKED_PASSES,
    ),
    Count(
        "shots_blocked",
        "Shots blocked",
        "Opponents' shots that he blocked.",
        lambda play, by: by.own(play.is_a(Type.SHOT_BLOCKED)),
        Recorded.BLOCKED_SHOTS,
    ),
    Count(
        "clearances",
        "Clearances",
        "Times that he kicked or headed the ball away from danger.",
        lambda play, by: by.own(play.is_a(Type.CLEARANCE) & ~play.has(Trait.WITH_HANDS)),
        Recorded.CLEARANCES,
    ),
    Count(
        "recoveries",
        "Recoveries",
        "Loose balls that he gathered.",
        lambda play, by: by.own(play.is_a(Type.BALL_RECOVERY)),
        ANY_FEED,
    ),
    _adjusted("tackles"),
    _adjusted("interceptions"),
    _adjusted("clearances"),
]
SET_PIECES = [
    Count(
        "corners",
        "Corners",
        "Corners taken.",
        lambda play, by: by.own(play.restarts(Restart.CORNER)),
        ANY_FEED,
    ),
    Count(
        "free_kick_shots",
        "Free-kick shots",
        "Shots straight from a free kick.",
        lambda play, by: by.own(play.is_shot & play.restarts(Restart.FREE_KICK)),
        ANY_FEED,
    ),
    Amount(
        "set_piece_xa",
        "Set-piece xA",
        "The xA of corners, free kicks and throw-ins.",
        lambda play, by: by.own(play.set_up(play.xg) * ~play.restarts(Restart.OPEN_PLAY)),
    ),
    Amount(
        "set_piece_xg",
        "Set-piece xG",
        "The xG of shots within 10 seconds of a corner, of a free kick in the opponents' half, "
        "or of a throw into the box. Penalties do not count.",
        lambda play, by: by.own(play.xg * play.is_from_set_piece),
    ),
    Count(
        "penalties_taken",
        "Penalties taken",
        "Penalties taken, without shoot-outs.",
        lambda play, by: by.own(play.actions.is_penalty),
        ANY_FEED,
    ),
    Count(
        "penalties_scored",
        "Penalties scored",
        "Penalties scored, without shoot-outs.",
        lambda play, by: by.own(play.actions.is_penalty & play.actions.is_goal),
        ANY_FEED,
    ),
    Count(
        "penalties_won",
        "Penalties won",
        "Times that he was fouled for a penalty.",
        lambda play, by: by.own(play.gave_penalty & play.is_a(Type.FOULED)),
        ANY_FEED,
    ),
]
DISCIPLINE = [
    Count(
        "fouls",
        "Fouls",
        "Fouls committed.",
        lambda play, by: by.own(play.is_a(Type.FOUL_COMMITTED)),
        ANY_FEED,
        is_bad=True,
    ),
    Count(
        "yellow_cards",
        "Yellow cards",
        "Yellow cards shown during play. A second one is a red card instead.",
        lambda play, by: by.deeds(play.cards, 0),
        ANY_FEED,
        is_bad=True,
    ),
    Count(
        "red_cards",
        "Red cards",
        "Times that he was sent off during play.",
        lambda play, by: by.deeds(play.cards, 1),
        ANY_FEED,
        is_bad=True,
    ),
    Count(
        "penalties_conceded",
        "Penalties conceded",
        "Fouls that gave the opponents a penalty.",
        lambda play, by: by.own(play.gave_penalty & play.is_a(Type.FOUL_COMMITTED)),
        ANY_FEED,
        is_bad=True,
    ),
    Count(
        "own_goals",
        "Own goals",
        "Goals scored against his own side.",
        lambda play, by: by.own(play.is_own_goal),
        ANY_FEED,
        is_bad=True,
    ),
]
ON_THE_PITCH = [
    Amount(
        "on_pitch_xg",
        "Side's xG with him",
        "His side's xG while he was on the pitch.",
        lambda play, by: by.side(play.xg),
    ),
    Amount(
        "on_pitch_xg_against",
        "Opponents' xG with him",
        "The opponents' xG while he was on the pitch.",
        lambda play, by: by.opponents(play.xg),
        is_bad=True,
    ),
]
# These are null for everyone but goalkeepers.
GOALKEEPING = [
    Count(
        "goals_conceded",
        "Goals conceded",
        "Goals against his side while he was on the pitch, with own goals.",
        lambda play, by: by.opponents(play.actions.is_goal) + by.side(play.is_own_goal),
        is_bad=True,
    ),
    Count(
        "shots_on_target_against",
        "Shots on target faced",
        "The opponents' shots on target, with penalties.",
        lambda play, by: by.opponents(play.actions.is_on_target),
        Recorded.SHOT_OUTCOMES,
    ),
    Count(
        "saves",
        "Saves",
        "Shots on target that did not go in, with penalties.",
        lambda play, by: by.opponents(play.is_saved),
        Recorded.SHOT_OUTCOMES,
    ),
    Rate(
        "save_rate",
        "Save rate",
        "The share of shots on target that he saved, from 0 to 1.",
        ratio("saves", "shots_on_target_against"),
    ),
    Amount(
        "post_shot_xg",
        "Post-shot xG faced",
        "The goals that an average keeper would concede from those shots, given where they went.",
        lambda play, by: by.opponents(play.post_shot_xg),
        Recorded.GOAL_MOUTH,
    ),
    Amount(
        "goals_prevented",
        "Goals prevented",
        "Post-shot xG faced, less the goals conceded from those shots.",
        lambda play, by: by.opponents(
            play.post_shot_xg - play.actions.is_on_target * play.actions.is_goal
        ),
        Recorded.GOAL_MOUTH,
    ),
    Count(
        "penalties_saved",
        "Penalties saved",
        "Penalties saved, without shoot-outs.",
        lambda play, by: by.opponents(play.actions.is_penalty & play.is_saved),
        Recorded.SHOT_OUTCOMES,
    ),
    Count(
        "claims",
        "Claims",
        "High balls that he caught.",
        lambda play, by: by.deeds(play.keeping, KeeperAction.CLAIM),
        Recorded.CLAIMS,
    ),
    Count(
        "punches",
        "Punches",
        "High balls that he punched away.",
        lambda play, by: by.deeds(play.keeping, KeeperAction.PUNCH),
        Recorded.CLAIMS,
    ),
    Count(
        "sweeps",
        "Sweeps",
        "Times that he rushed out and reached the ball before an opponent.",
        lambda play, by: by.deeds(play.keeping, KeeperAction.SWEEP),
        Recorded.SWEEPS,
    ),
    Count(
        "launches",
        "Launches",
        "Passes tried over more than 40 yards, with goal kicks.",
        lambda play, by: by.own(play.is_launch),
        ANY_FEED,
    ),
    Count(
        "launches_completed",
        "Launches completed",
        "Launches that found a teammate.",
        lambda play, by: by.own(play.is_launch & play.is_completed),
        ANY_FEED,
    ),
    Rate(
        "launch_rate",
        "Launch rate",
        "The share of his passes that were launches, from 0 to 1.",
        ratio("launches", "passes"),
    ),
]

FAMILIES: dict[str, Sequence[Statistic]] = {
    "shooting": SHOOTING,
    "chance creation": CREATION,
    "passing": PASSING,
    "carrying": CARRYING,
    "duels": DUELS,
    "defending": DEFENDING,
    "set pieces": SET_PIECES,
    "discipline": DISCIPLINE,
    "on the pitch": ON_THE_PITCH,
    "goalkeeping": GOALKEEPING,
}
FAMILY_OF = {stat.name: family for family, stats in FAMILIES.items() for stat in stats}
PLAYER_STATS = in_column_order(stat for family in FAMILIES.values() for stat in family)
