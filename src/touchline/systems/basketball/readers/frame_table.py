"""The generic frame table: ready-cut possessions, with a row for each player and frame."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from touchline.core.arrays import Array
from touchline.etl.feed import FeedError
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.table import InputTable
from touchline.systems.basketball import tables
from touchline.systems.basketball.readers.possessions import (
    MAX_GAP,
    MIN_FRAMES,
    Segment,
    Tape,
    possession_columns,
    resampled,
)
from touchline.systems.basketball.vocabulary import BALL, COURT, SLOTS, TEAM_SIZE, Terminal
from touchline.systems.shared.storing import Game, key_in_table

MAX_POSSESSIONS, MAX_SECONDS = 1000, 120
OFF_COURT = 15  # feet beyond a line, within which a player may still be in play
# What a row is of, in the order of a frame's slots.
_BALL, _ATTACKER, _DEFENDER = range(3)
_KINDS_IN_FRAME = [_BALL] + [_ATTACKER] * TEAM_SIZE + [_DEFENDER] * TEAM_SIZE

_NAMED = {"game": ["game_id"], "possession": ["possession_id"], "player": ["player_id"]}
_NAMED["offence"] = ["offence", "offense"]
_REQUIRED = ["game", "possession", "period", "offence", "seconds", "player", "team", "x", "y"]
_OPTIONAL = [
    *["provider", "season", "is_selected", "terminal_action", "points", "shot_points", "lead"],
    *["game_clock", "shot_clock", "z", "name", "fouls", "minutes_played"],
]
TABLE = TableFormat(
    "a frame table", {f: _NAMED.get(f, [f]) for f in _REQUIRED + _OPTIONAL}, _REQUIRED
)
_TERMINALS = {action.name.lower(): action.value for action in Terminal if action}
_LIMITS = {"points": 12, "shot_points": 3, "lead": 200, "game_clock": 1200, "shot_clock": 35}
_LIMITS |= {"z": 100, "fouls": 6, "minutes_played": 100}


def read_games(table: InputTable) -> Iterator[Game]:
    """Each game in the table, with its possessions brought to FRAME_RATE."""
    return map(_game, table.split(table.texts("provider"), table.texts("game", True)))


def _game(rows: InputTable) -> Game:
    player = rows.texts("player", needed=True)
    is_ball = pd.Series(player, dtype=str).str.lower().isin(["ball", "-1"]).to_numpy()
    team = rows.texts("team", needed=~is_ball)
    offence = rows.texts("offence", needed=True)
    teams = sorted(set(team[~is_ball]))
    if len(teams) != 2:
        raise FeedError(f"a game has two teams, not {', '.join(teams)}", rows.place())
    rows.refuse("offence", (offence != teams[0]) & (offence != teams[1]), "is neither of the teams")
    number, ids = pd.factorize(np.where(is_ball, np.array(None), player), sort=True)
    # The ball's number is -1, so its first row comes before the players'.
    first_row = np.unique(number, return_index=True)[1][-len(ids) :]
    rows.refuse("player", ~is_ball & (team != team[first_row][number]), "plays for both teams")

    position = rows.numbers("x", needed=True) + 1j * rows.numbers("y", needed=True)
    _check_feet(rows, position)
    columns: dict[str, Array] = {
        name: rows.numbers(name, limit=limit) for name, limit in _LIMITS.items()
    }
    columns |= {
        "position": position,
        "seconds": rows.numbers("seconds", needed=True),
        "period": rows.counts("period", most=12, least=1),
        "terminal": np.nan_to_num(rows.choices("terminal_action", _TERMINALS)),
        "side": offence == teams[1],
        "number": number,
        "kind": np.select([is_ball, team == offence], [_BALL, _ATTACKER], _DEFENDER),
        "line": rows.lines,
    }
    groups = pd.Series(rows.lines).groupby(rows.texts("possession", True), sort=False).indices
    if len(groups) > MAX_POSSESSIONS:
        raise FeedError(f"has more than {MAX_POSSESSIONS} possessions in a game", rows.place())
    segments = []
    for own_rows in groups.values():
        segment = _segment({name: column[own_rows] for name, column in columns.items()}, rows.unit)
        if len(segment.tape.positions) >= MIN_FRAMES:
            segments.append(segment)
    if not segments:
        raise FeedError("no possession lasts a second; is `seconds` in seconds?", rows.place())

    names = rows.take(first_row).texts("name")
    players = {
        "player_number": np.arange(len(ids)),
        "provider_player_id": ids,
        "player": np.where(names == "", ids, names),
        "side": team[first_row] == teams[1],
        "provider_team_id": team[first_row],
    }
    header = {
        "season": rows.take([0]).texts("season")[0] or None,
        "team_names": teams,
        "is_selected": bool((rows.flags("is_selected") == 1).any()),
    }
    parts = {tables.players: players, tables.possessions: possession_columns(segments)}
    return Game(tables.games, key_in_table(rows, "game"), header, parts)


def _check_feet(rows: InputTable, position: Array) -> None:
    """Refuse other units and origins, which would all give plausible numbers."""
    for name, values, size in (("x", position.real, COURT.real), ("y", position.imag, COURT.imag)):
        is_tiny = np.ptp(values) < 3
        share_off_court = np.mean(abs(values - size / 2) > size / 2 + OFF_COURT)
        share_negative = np.mean(values < 0)
        if is_tiny or share_off_court > 0.01 or share_negative > 0.1:
            raise FeedError(f"{name} is not in feet from a corner of the court", rows.place())


def _segment(rows: dict[str, Array], unit: str) -> Segment:
    """One possession from its rows, in any order. `unit` is what a message calls a row."""
    place = f"the possession at {unit} {rows['line'][0]}"
    order = np.lexsort([rows["number"], rows["kind"], rows["seconds"]])
    whole_frames, left_over = divmod(len(order), SLOTS)
    by_slot = order[: whole_frames * SLOTS].reshape(-1, SLOTS)
    frames = {name: column[by_slot] for name, column in rows.items()}
    seconds = frames["seconds"][:, BALL]
    if (
        left_over
        or (frames["kind"] != _KINDS_IN_FRAME).any()
        or (frames["seconds"] != seconds[:, None]).any()
        or (frames["number"] != frames["number"][0]).any()
        or len(set(frames["number"][0])) < SLOTS
    ):
        raise FeedError("each frame needs the ball and the same five a side, once each", place)
    if np.diff(seconds).max(initial=0) > MAX_GAP or np.ptp(seconds) > MAX_SECONDS:
        raise FeedError(
            f"seconds skips more than {MAX_GAP}, or spans more than {MAX_SECONDS}", place
        )
    _, (positions, heights, shot_clocks) = resampled(
        seconds, frames["position"], frames["z"][:, BALL], frames["shot_clock"][:, BALL]
    )
    ball = {name: column[0, BALL] for name, column in frames.items()}  # in the first frame
    players = {name: column[0, 1:] for name, column in frames.items()}
    return Segment(
        Tape(
            ball["period"], ball["game_clock"], players["number"], positions, heights, shot_clocks
        ),
        side=int(ball["side"]),
        # What is known only at the end may stand on any row.
        terminal_id=int(np.fmax.reduce(rows["terminal"])),
        points=np.fmax.reduce(rows["points"]),
        shot_points=np.fmax.reduce(rows["shot_points"]),
        lead=ball["lead"],
        fouls=players["fouls"],
        minutes_played=players["minutes_played"],
    )
