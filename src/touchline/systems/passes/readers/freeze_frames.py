"""The freeze-frame table, which has a row for each player at each action, into stored frames."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from touchline.etl.documents import Document
from touchline.etl.feed import MAX_EVENTS, FeedError
from touchline.etl.loading.deliveries import Key
from touchline.etl.provider import FeedFormat
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.reader import read_table
from touchline.etl.tabular.table import InputTable
from touchline.sql.copy import Ragged
from touchline.systems.passes import tables
from touchline.systems.passes.vocabulary import PITCH_METRES, SIDE
from touchline.systems.shared.storing import Game

OTHER, PASS, SHOT = range(3)
ACTIONS = {"pass": PASS, "shot": SHOT, "other": OTHER}
REWARD_SECONDS = 10
MAX_SPEED = 15  # metres a second: no player's, but a tracker's when it jumps to another man
OFF_PITCH = 6  # metres, within which a player may still be in play

_REQUIRED = ["match", "event", "period", "seconds", "action", "actor", "player", "team", "x", "y"]
_OPTIONAL = [
    *["provider", "competition", "season", "name", "vx", "vy", "end_x", "end_y", "target"],
    *["receiver", "is_completed", "is_first_time", "is_header", "led_to_shot"],
]
TABLE = TableFormat(
    "a freeze-frame table",
    {field: [f"{field}_id", field] for field in ("match", "event", "player", "actor")}
    | {f: [f] for f in _REQUIRED + _OPTIONAL if f not in ("match", "event", "player", "actor")}
    | {field: [f"{field}_id", field] for field in ("target", "receiver")},
    _REQUIRED,
)


def read(document: Document) -> Iterator[Game]:
    table = read_table(document, [TABLE])
    return map(build, table.split(table.texts("provider"), table.texts("match", True)))


FORMAT = FeedFormat(TABLE.name, set(), read)


def build(rows: InputTable) -> Game:
    """One match."""
    event, events = _actions_in_order(rows)
    side, teams = pd.factorize(rows.texts("team", True), sort=True)
    if len(teams) != 2:
        raise FeedError(f"a match has two teams, not {', '.join(teams)}", rows.place())
    player, ids = pd.factorize(rows.texts("player", True), sort=True)
    first = np.unique(player, return_index=True)[1]
    rows.refuse("player", side != side[first][player], "plays for both teams")
    rows.refuse("player", pd.Index(event * len(ids) + player).duplicated(), "is twice in one frame")

    actions = _actions(events, pd.Index(ids), side[first])
    is_opponent = side != actions["side"][event]
    at, velocity = _point(rows, "x", "y"), np.nan_to_num(_point(rows, "vx", "vy"))
    _check_metres(rows, at)
    velocity[np.abs(velocity) > MAX_SPEED] = 0
    # Whichever way the file has them play, each acting team will attack +x.
    towards = _direction(at, event, is_opponent, 2 * actions["period"] + actions["side"])
    end = _point(events, "end_x", "end_y") * towards

    seen = np.flatnonzero(~np.isnan(at))
    seen = seen[np.argsort(player[seen], kind="stable")]
    slot = pd.Series(seen).groupby((2 * event + is_opponent)[seen]).cumcount().to_numpy()
    rows.take(seen).refuse("team", slot >= SIDE, f"has more than {SIDE} players in one frame")

    def framed(values: NDArray[Any], absent: float) -> Ragged:
        frames = np.full((len(events), 2 * SIDE), absent)
        frames[event[seen], slot + SIDE * is_opponent[seen]] = values[seen]
        return Ragged.whole(frames)

    at, velocity = at * towards[event], velocity * towards[event]
    actions |= {"end_x": end.real, "end_y": end.imag, "player_numbers": framed(player, -1)}
    actions |= {"xs": framed(at.real, np.nan), "ys": framed(at.imag, np.nan)}
    actions |= {"vxs": framed(velocity.real, 0.0), "vys": framed(velocity.imag, 0.0)}
    names = rows.texts("name")[first]
    players = {
        "player_number": np.arange(len(ids)),
        "provider_player_id": ids,
        "player": np.where(names == "", ids, names),
        "side": side[first],
        "minutes": _minutes(actions, event[seen], player[seen], len(ids)),
    }
    match = rows.take([0])
    header = {field: match.texts(field)[0] or None for field in ("competition", "season")}
    return Game(
        tables.games,
        Key(match.texts("provider")[0].lower() or "table", match.texts("match")[0]),
        header | {"team_names": list(teams)},
        {tables.players: players, tables.actions: actions},
    )


def _actions_in_order(rows: InputTable) -> tuple[NDArray[Any], InputTable]:
    """Each row's action, and each action's first row."""
    event, _ = pd.factorize(rows.texts("event", True))
    first = np.unique(event, return_index=True)[1]
    if len(first) > MAX_EVENTS:
        raise FeedError(f"has more than the limit of {MAX_EVENTS} actions in a match", rows.place())
    period, seconds = rows.counts("period", 4, 1), rows.numbers("seconds", True, 20_000)
    for field, values in (("period", period), ("seconds", seconds), ("actor", rows.texts("actor"))):
        rows.refuse(field, values != values[first][event], "differs within one event")
    order = np.lexsort([seconds[first], period[first]])
    return np.argsort(order)[event], rows.take(first[order])


def _actions(events: InputTable, ids: pd.Index, sides: NDArray[Any]) -> dict[str, Any]:
    action = events.choices("action", ACTIONS, True)
    is_pass = action == PASS
    period, seconds = events.counts("period", 4), events.numbers("seconds")
    named = {
        field: events.texts(field, field == "actor") for field in ("actor", "target", "receiver")
    }
    actor, target, receiver = (ids.get_indexer(pd.Index(names)) for names in named.values())
    for field, number in zip(named, (actor, target, receiver), strict=True):
        events.refuse(field, (named[field] != "") & (number < 0), "is not a player in this match")
    side = sides[actor]
    is_completed = is_pass & (events.flags("is_completed", is_pass) == 1)

    clock = seconds + 1e5 * period
    is_next_soon = np.append(np.diff(clock) <= REWARD_SECONDS, False)
    receiver = np.where((receiver < 0) & is_next_soon, np.roll(actor, -1), receiver)
    led_to_shot = np.zeros(len(events), bool)
    for shot in np.flatnonzero(action == SHOT):
        led_to_shot[:shot] |= ((clock[shot] - clock <= REWARD_SECONDS) & (side == side[shot]))[
            :shot
        ]
    given = events.flags("led_to_shot")

    def teammate(number: NDArray[Any]) -> NDArray[Any]:
        return np.where((number >= 0) & (sides[number] == side) & (number != actor), number, -1)

    return {
        "seq": np.arange(1, len(events) + 1),
        "source_event_id": events.texts("event"),
        "period": period,
        "seconds": seconds,
        "side": side,
        "is_pass": is_pass,
        "is_completed": is_completed,
        "is_first_time": events.flags("is_first_time") == 1,
        "is_header": events.flags("is_header") == 1,
        "led_to_shot": np.where(np.isnan(given), led_to_shot, given == 1),
        "actor_number": actor,
        "target_number": teammate(target),
        "receiver_number": np.where(is_completed, teammate(receiver), -1),
    }


def _point(rows: InputTable, x: str, y: str) -> NDArray[np.complex128]:
    return rows.numbers(x) + 1j * rows.numbers(y)


def _check_metres(rows: InputTable, at: NDArray[np.complex128]) -> None:
    """Corner origins, percentages and centimetres would all give plausible numbers."""
    at = at[~np.isnan(at)]
    for field, values, size in zip("xy", (at.real, at.imag), PITCH_METRES, strict=True):
        if not len(at) or np.ptp(values) < 5 or np.mean(abs(values) > size / 2 + OFF_PITCH) > 0.02:
            raise FeedError(f"{field} is not in metres from the centre spot", rows.place())


def _direction(
    at: NDArray[np.complex128], event: NDArray[Any], is_opponent: NDArray[Any], spell: NDArray[Any]
) -> NDArray[Any]:
    """Over a period, a team stands nearer to its own goal than its opponents do."""
    depth = pd.Series(at.real).groupby([spell[event], is_opponent]).mean().unstack()
    depth = depth.reindex(index=spell, columns=[False, True])
    return np.where(depth[False] > depth[True], -1, 1)


def _minutes(
    actions: dict[str, Any], event: NDArray[Any], player: NDArray[Any], players: int
) -> NDArray[Any]:
    """From his first frame to his last, in each period."""
    seen = pd.Series(actions["seconds"][event]).groupby([player, actions["period"][event]])
    spells = (seen.max() - seen.min()).groupby(level=0).sum()
    return spells.reindex(range(players), fill_value=0).to_numpy() / 60
