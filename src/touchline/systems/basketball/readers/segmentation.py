"""Cutting tapes into possessions. Play-by-play says how each ended, and the ball says when."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from touchline.core.arrays import Floats, Mask
from touchline.systems.basketball.readers.possessions import MIN_FRAMES, Segment, Tape, holders
from touchline.systems.basketball.vocabulary import (
    BALL,
    COURT,
    FRAME_RATE,
    HOOP,
    OFFENCE,
    PLAYERS,
    SLOTS,
    TEAM_SIZE,
    Terminal,
)

# In seconds, from a play to when the scorer logs it. A foul stops the clock, so it is hardly late.
MAX_DELAY, USUAL_DELAY, MAX_FOUL_DELAY = 6, 2, 1
FLIGHT_SECONDS = 2.5  # at most, from a shot's release to the rim
RIM_FEET, RIM_HEIGHT = 4, 8.5  # the ball is at the rim when it is this near, and this high
_FOULS = Terminal.SHOOTING_FOUL, Terminal.NON_SHOOTING_FOUL


@dataclass
class _Ending:
    """A terminal action, as the play-by-play has it."""

    period: int
    game_clock: float
    terminal_id: int
    player_number: float  # NaN for a player whom the tracking does not list
    side: int  # of the offence
    lead: int  # the offence's, before it
    fouls: Counter[Any]  # by player number, before it
    shot_points: float
    points: int = 0  # that the offence scored from here until the other side's turn
    is_found: bool = False  # in a tape


def segment_game(
    tapes: Sequence[Tape], plays: pd.DataFrame, players: pd.DataFrame
) -> Iterator[Segment]:
    """The possessions that end at each logged terminal action that the tapes show.

    `plays` and `players` have the columns of their tables. A tape has side 0's players first.
    """
    sides = dict(zip(players.provider_team_id, players.side, strict=True))
    numbers = dict(zip(players.provider_player_id, players.player_number, strict=True))
    plays = plays.assign(
        side=plays.provider_team_id.map(sides), number=plays.provider_player_id.map(numbers)
    )
    endings = _endings(plays[plays.side.notna()])
    minutes_played = np.zeros(len(players))
    for tape in tapes:
        yield from _segment_tape(tape, endings, minutes_played)
        minutes_played[tape.player_numbers] += len(tape.positions) / FRAME_RATE / 60


def _segment_tape(tape: Tape, endings: list[_Ending], minutes_played: Floats) -> Iterator[Segment]:
    """The possessions in one tape. `minutes_played` is by player number, as the tape begins."""
    frame_numbers = np.arange(len(tape.positions))
    clock = tape.game_clock - frame_numbers / FRAME_RATE
    first_free = 0  # the first frame that no possession has taken
    for ending in endings:
        if ending.is_found or ending.period != tape.period:
            continue
        max_delay = MAX_FOUL_DELAY if ending.terminal_id in _FOULS else MAX_DELAY
        if ending.game_clock >= clock[0] or clock[-1] - ending.game_clock > max_delay:
            continue
        turned = _offence_first(tape, ending.side)
        holder = holders(turned.positions, turned.heights, slice(OFFENCE.start, SLOTS))
        has_ball = (holder >= OFFENCE.start) & (holder < OFFENCE.stop)
        has_ball &= frame_numbers >= first_free
        end = _terminal_frame(ending, turned, clock, has_ball)
        if end is None:
            continue
        ending.is_found = True
        start = int(has_ball.argmax())
        first_free = end + 1
        if ending.terminal_id == Terminal.FIELD_GOAL_ATTEMPT:
            first_free += FRAME_RATE  # for a second after a shot, the ball is nobody's
        if end - start + 1 < MIN_FRAMES:
            continue

        frames = slice(start, end + 1)
        own = replace(
            turned,
            game_clock=clock[start],
            positions=turned.positions[frames],
            heights=turned.heights[frames],
            shot_clocks=turned.shot_clocks[frames],
        )
        yield Segment(
            own,
            ending.side,
            ending.terminal_id,
            ending.points,
            ending.shot_points,
            ending.lead,
            fouls=np.array([ending.fouls[number] for number in own.player_numbers]),
            minutes_played=minutes_played[own.player_numbers] + start / FRAME_RATE / 60,
        )


def _offence_first(tape: Tape, side: int) -> Tape:
    order = np.roll(np.arange(PLAYERS), TEAM_SIZE * side)
    slots = np.append(BALL, order + 1)
    return replace(
        tape, player_numbers=tape.player_numbers[order], positions=tape.positions[:, slots]
    )


def _endings(plays: pd.DataFrame) -> list[_Ending]:
    """The terminal actions among these plays, in order."""
    endings: list[_Ending] = []
    score = [0, 0]
    fouls: Counter[Any] = Counter()
    for play in plays.to_dict("records"):
        side, terminal, period = int(play["side"]), play["terminal_id"], play["period"]
        offence = 1 - side if terminal in _FOULS else side
        # A foul on a shot that scores belongs to that shot.
        is_and_one = False
        if terminal in _FOULS and endings:
            last = endings[-1]
            is_same_moment = (last.period, last.game_clock) == (period, play["game_clock"])
            is_and_one = is_same_moment and last.side == offence and last.points != 0
        if terminal and not is_and_one:
            is_shot = terminal == Terminal.FIELD_GOAL_ATTEMPT
            ending = _Ending(
                period,
                play["game_clock"],
                terminal,
                player_number=play["number"],
                side=offence,
                lead=score[offence] - score[1 - offence],
                fouls=fouls.copy(),
                shot_points=play["points"] if is_shot else np.nan,
            )
            endings.append(ending)
        # Points count for every ending since this side last got the ball.
        for ending in reversed(endings):
            if (ending.side, ending.period) != (side, period):
                break
            ending.points += play["points"]
        score[side] += play["points"]
        fouls[play["number"]] += play["is_foul"]
    return endings


def _terminal_frame(ending: _Ending, tape: Tape, clock: Floats, has_ball: Mask) -> int | None:
    """The frame of a foul's whistle, a turnover's last touch or a shot's release, if it is there.

    `tape` has the offence first. `clock` and `has_ball`, which is the offence's, are by frame.
    """
    delay = clock - ending.game_clock  # the scorer's, had it happened in each frame
    if ending.terminal_id in _FOULS:
        # The log drops the fraction of a second, which is a half on average.
        frames = np.flatnonzero(abs(delay - 0.5) <= MAX_FOUL_DELAY)
        return int(frames[-1]) if len(frames) and has_ball[: frames[-1]].any() else None
    is_in_time = (delay >= 0) & (delay <= MAX_DELAY)
    if ending.terminal_id == Terminal.TURNOVER:
        frames = np.flatnonzero(has_ball & is_in_time)
        return int(frames[-1]) if len(frames) else None

    if ending.player_number not in tape.player_numbers[:TEAM_SIZE]:
        return None
    slot = 1 + int(np.argmax(tape.player_numbers == ending.player_number))
    is_his = holders(tape.positions, tape.heights, slice(slot, slot + 1)) > 0
    is_his &= np.cumsum(has_ball) > 0
    is_his_next = np.append(is_his[1:], False)
    releases = np.flatnonzero(is_his & ~is_his_next & is_in_time)
    if not len(releases):
        return None
    ball = tape.positions[:, BALL]
    to_rim = np.minimum(abs(ball - HOOP), abs(ball - (COURT - HOOP)))
    is_at_rim = (to_rim <= RIM_FEET) & (tape.heights >= RIM_HEIGHT)
    flight = int(FLIGHT_SECONDS * FRAME_RATE)
    arrives = np.array([is_at_rim[release : release + flight].any() for release in releases])
    # A release that reaches the rim is preferred. A blocked shot never does, and may still count.
    cost = abs(delay[releases] - USUAL_DELAY) + MAX_DELAY * ~arrives
    return int(releases[np.argmin(cost)])
