"""Tapes into possessions. Play-by-play says how each ended, and the ball says when."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from touchline.systems.basketball.readers.possessions import (
    FEWEST_FRAMES,
    Array,
    Cut,
    Tape,
    holders,
)
from touchline.systems.basketball.vocabulary import BALL, COURT, HOOP, RATE, Terminal

LATEST, USUAL_DELAY = 6, 2  # seconds after it happens that a scorer logs a shot or a turnover
FLIGHT_SECONDS = 2.5
RIM_FEET, RIM_HEIGHT = 4, 8.5
_FOULS = Terminal.SHOOTING_FOUL, Terminal.NON_SHOOTING_FOUL


def cut_game(tapes: Sequence[Tape], plays: pd.DataFrame, players: pd.DataFrame) -> Iterator[Cut]:
    """`players` is in order of player_number, and a tape has side 0 first."""
    sides = dict(zip(players.provider_team_id, players.side, strict=True))
    numbers = dict(zip(players.provider_player_id, players.player_number, strict=True))
    plays = plays.assign(
        side=plays.provider_team_id.map(sides), number=plays.provider_player_id.map(numbers)
    )
    endings = list(_endings(plays[plays.side.notna()]))
    minutes = np.zeros(len(players))
    for tape in tapes:
        clock = tape.game_clock - np.arange(len(tape.at)) / RATE
        free_from = 0
        for ending in endings:
            is_foul = ending["terminal_id"] in _FOULS
            delay = clock[-1] - ending["game_clock"]
            if (
                ending["period"] != tape.period
                or ending["game_clock"] >= clock[0]
                or delay > (1 if is_foul else LATEST)
            ):
                continue
            order = np.roll(np.arange(10), 5 * ending["side"])
            at, line_up = tape.at[:, [BALL, *order + 1]], tape.player_numbers[order]
            holder = holders(at, tape.heights, slice(1, 11))
            is_ours = (holder >= 1) & (holder <= 5) & (np.arange(len(at)) >= free_from)
            end = _terminal_frame(ending, at, tape.heights, clock, is_ours, line_up)
            if end is None or "is_cut" in ending:
                continue
            ending["is_cut"], start = True, int(is_ours.argmax())
            is_shot = ending["terminal_id"] == Terminal.FIELD_GOAL_ATTEMPT
            free_from = end + 1 + is_shot * RATE
            if end - start + 1 >= FEWEST_FRAMES:
                frames = slice(start, end + 1)
                own = Tape(
                    tape.period,
                    clock[start],
                    line_up,
                    at[frames],
                    tape.heights[frames],
                    tape.shot_clocks[frames],
                )
                fouls = np.array([ending["fouls"].get(number, 0) for number in line_up])
                facts = (
                    ending[name]
                    for name in ("side", "terminal_id", "points", "shot_points", "lead")
                )
                yield Cut(own, *facts, fouls, minutes[line_up] + start / RATE / 60)  # type: ignore[call-arg]
        minutes[tape.player_numbers] += len(tape.at) / RATE / 60


def _endings(plays: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """With the offence, the score and fouls before, and its points until the other side's turn."""
    found: list[dict[str, Any]] = []
    score, fouls = [0, 0], dict[Any, int]()
    for play in plays.to_dict("records"):
        side, terminal = int(play["side"]), play["terminal_id"]
        offence = 1 - side if terminal in _FOULS else side
        moment = play["period"], play["game_clock"], offence
        # A foul on a shot that scores belongs to that shot.
        is_and_one = (
            terminal in _FOULS and found and found[-1]["moment"] == moment and found[-1]["points"]
        )
        if terminal and not is_and_one:
            is_shot = terminal == Terminal.FIELD_GOAL_ATTEMPT
            facts = {"side": offence, "moment": moment, "lead": score[offence] - score[1 - offence]}
            facts |= {
                "points": 0,
                "shot_points": play["points"] if is_shot else np.nan,
                "fouls": dict(fouls),
            }
            found.append({str(name): value for name, value in play.items()} | facts)
        for ending in reversed(found):
            if (ending["side"], ending["period"]) != (side, play["period"]):
                break
            ending["points"] += play["points"]
        score[side] += play["points"]
        fouls[play["number"]] = fouls.get(play["number"], 0) + play["is_foul"]
    yield from found


def _terminal_frame(
    ending: dict[str, Any], at: Array, heights: Array, clock: Array, is_ours: Array, line_up: Array
) -> int | None:
    """The whistle, which stops the clock; or the frame in which the ball is let go."""
    late = clock - ending["game_clock"]
    if ending["terminal_id"] in _FOULS:
        frames = np.flatnonzero(abs(late - 0.5) <= 1)
        return int(frames[-1]) if len(frames) and is_ours[: frames[-1]].any() else None
    is_near = (late >= 0) & (late <= LATEST)
    if ending["terminal_id"] == Terminal.TURNOVER:
        frames = np.flatnonzero(is_ours & is_near)
        return int(frames[-1]) if len(frames) else None
    if ending["number"] not in line_up[:5]:
        return None
    slot = 1 + int(np.argmax(line_up == ending["number"]))
    has_it = (holders(at, heights, slice(slot, slot + 1)) > 0) & (np.cumsum(is_ours) > 0)
    releases = np.flatnonzero(has_it & ~np.append(has_it[1:], False) & is_near)
    to_rim = np.minimum(abs(at[:, BALL] - HOOP), abs(at[:, BALL] - (COURT - HOOP)))
    is_at_rim = (to_rim <= RIM_FEET) & (heights >= RIM_HEIGHT)
    arrives = np.array([is_at_rim[f : f + int(FLIGHT_SECONDS * RATE)].any() for f in releases])
    if not len(releases):
        return None
    # A blocked shot never arrives, and is still his last touch.
    return int(releases[np.argmin(abs(late[releases] - USUAL_DELAY) + LATEST * ~arrives)])
