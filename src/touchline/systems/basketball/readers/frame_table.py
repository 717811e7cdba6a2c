"""The generic frame table: ready-cut possessions, with a row for each player and frame."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from touchline.etl.feed import FeedError
from touchline.etl.loading.deliveries import Key
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.table import InputTable
from touchline.systems.basketball import tables
from touchline.systems.basketball.readers.possessions import (
    FEWEST_FRAMES,
    MAX_GAP,
    Array,
    Cut,
    Tape,
    possession_columns,
    resampled,
)
from touchline.systems.basketball.vocabulary import COURT, Terminal
from touchline.systems.shared.storing import Game

MAX_POSSESSIONS, MAX_SECONDS = 1000, 120
OFF_COURT = 15  # feet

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
    return map(_game, table.split(table.texts("provider"), table.texts("game", True)))


def _game(rows: InputTable) -> Game:
    player = rows.texts("player", True)
    is_ball = pd.Series(player, dtype=str).str.lower().isin(["ball", "-1"]).to_numpy()
    team, offence = rows.texts("team", ~is_ball), rows.texts("offence", True)
    teams = sorted(set(team[~is_ball]))
    if len(teams) != 2:
        raise FeedError(f"a game has two teams, not {', '.join(teams)}", rows.place())
    rows.refuse("offence", (offence != teams[0]) & (offence != teams[1]), "is neither of the teams")
    number, ids = pd.factorize(np.where(is_ball, np.array(None), player), sort=True)
    first = np.unique(number, return_index=True)[1][-len(ids) :]
    rows.refuse("player", ~is_ball & (team != team[first][number]), "plays for both teams")

    at = rows.numbers("x", True) + 1j * rows.numbers("y", True)
    for name, values, size in (("x", at.real, COURT.real), ("y", at.imag, COURT.imag)):
        if (
            np.ptp(values) < 3
            or np.mean(abs(values - size / 2) > size / 2 + OFF_COURT) > 0.01
            or np.mean(values < 0) > 0.1
        ):
            raise FeedError(f"{name} is not in feet from a corner of the court", rows.place())
    facts = {name: rows.numbers(name, limit=limit) for name, limit in _LIMITS.items()} | {
        "at": at,
        "seconds": rows.numbers("seconds", True),
        "period": rows.counts("period", 12, 1),
        "terminal": np.nan_to_num(rows.choices("terminal_action", _TERMINALS)),
        "side": offence == teams[1],
        "number": number,
        "rank": np.where(is_ball, 0, np.where(team == offence, 1, 2)),
        "line": rows.lines,
    }
    groups = pd.Series(rows.lines).groupby(rows.texts("possession", True), sort=False).indices
    if len(groups) > MAX_POSSESSIONS:
        raise FeedError(f"has more than {MAX_POSSESSIONS} possessions in a game", rows.place())
    cuts = [
        _cut({name: column[own] for name, column in facts.items()}, rows.unit)
        for own in groups.values()
    ]
    if not (cuts := [cut for cut in cuts if len(cut.tape.at) >= FEWEST_FRAMES]):
        raise FeedError("no possession lasts a second; is `seconds` in seconds?", rows.place())

    names, game = rows.take(first).texts("name"), rows.take([0])
    players = {
        "player_number": np.arange(len(ids)),
        "provider_player_id": ids,
        "player": np.where(names == "", ids, names),
        "side": team[first] == teams[1],
        "provider_team_id": team[first],
    }
    header = {"season": game.texts("season")[0] or None, "team_names": teams}
    return Game(
        tables.games,
        Key(game.texts("provider")[0].lower() or "table", game.texts("game")[0]),
        header | {"is_selected": bool((rows.flags("is_selected") == 1).any())},
        {tables.players: players, tables.possessions: possession_columns(cuts)},
    )


def _cut(rows: dict[str, Array], unit: str) -> Cut:
    place = f"the possession at {unit} {rows['line'][0]}"
    order = np.lexsort([rows["number"], rows["rank"], rows["seconds"]])
    frames = {
        name: column[order[: len(order) // 11 * 11]].reshape(-1, 11)
        for name, column in rows.items()
    }
    seconds = frames["seconds"][:, 0]
    if (
        len(order) % 11
        or (frames["rank"] != np.repeat([0, 1, 2], [1, 5, 5])).any()
        or (frames["seconds"] != seconds[:, None]).any()
        or (frames["number"] != frames["number"][0]).any()
        or len(set(frames["number"][0])) < 11
    ):
        raise FeedError("each frame needs the ball and the same five a side, once each", place)
    if np.diff(seconds).max(initial=0) > MAX_GAP or np.ptp(seconds) > MAX_SECONDS:
        raise FeedError(
            f"seconds skips more than {MAX_GAP}, or spans more than {MAX_SECONDS}", place
        )
    _, (at, heights, shot_clocks) = resampled(
        seconds, frames["at"], frames["z"][:, 0], frames["shot_clock"][:, 0]
    )
    start = {name: column[0, 0] for name, column in frames.items()}
    # What is known only at the end may stand on any row.
    terminal, points, shot_points = (
        np.fmax.reduce(rows[name]) for name in ("terminal", "points", "shot_points")
    )
    tape = Tape(
        start["period"], start["game_clock"], frames["number"][0, 1:], at, heights, shot_clocks
    )
    context = start["lead"], frames["fouls"][0, 1:], frames["minutes_played"][0, 1:]
    return Cut(tape, int(start["side"]), int(terminal), points, shot_points, *context)
