"""The freeze-frame table, which has a row for each player at each action, into stored frames."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from touchline.core.arrays import Array
from touchline.etl.documents import Document
from touchline.etl.feed import MAX_EVENTS, FeedError
from touchline.etl.provider import FeedFormat
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.reader import read_table
from touchline.etl.tabular.table import InputTable
from touchline.sql.copy import Ragged
from touchline.systems.passes import tables
from touchline.systems.passes.vocabulary import PITCH_METRES, TEAM_SIZE, match_clock
from touchline.systems.shared.storing import Game, key_in_table

OTHER, PASS, SHOT = range(3)
ACTIONS = {"pass": PASS, "shot": SHOT, "other": OTHER}
REWARD_SECONDS = 10  # within which a shot counts for a pass
MAX_SPEED = 15  # metres a second: no player's, but a tracker's when it jumps to another man
OFF_PITCH = 6  # metres, within which a player may still be in play

_REQUIRED = ["match", "event", "period", "seconds", "action", "actor", "player", "team", "x", "y"]
_OPTIONAL = [
    *["provider", "competition", "season", "name", "vx", "vy", "end_x", "end_y", "target"],
    *["receiver", "is_completed", "is_first_time", "is_header", "led_to_shot"],
]
_IDS = ["match", "event", "player", "actor", "target", "receiver"]
_HEADINGS = {field: [field] for field in _REQUIRED + _OPTIONAL}
_HEADINGS |= {field: [f"{field}_id", field] for field in _IDS}
TABLE = TableFormat("a freeze-frame table", _HEADINGS, _REQUIRED)


def read(document: Document) -> Iterator[Game]:
    """The matches in a freeze-frame table."""
    table = read_table(document, [TABLE])
    return map(build, table.split(table.texts("provider"), table.texts("match", True)))


FORMAT = FeedFormat(TABLE.name, set(), read)


def build(rows: InputTable) -> Game:
    """One match from its rows, in any order, turned so that the acting team attacks +x."""
    event, events = _actions_in_order(rows)
    side, teams = pd.factorize(rows.texts("team", needed=True), sort=True)
    if len(teams) != 2:
        raise FeedError(f"a match has two teams, not {', '.join(teams)}", rows.place())
    player, ids = pd.factorize(rows.texts("player", needed=True), sort=True)
    first_row = np.unique(player, return_index=True)[1]
    side_by_player = side[first_row]
    rows.refuse("player", side != side_by_player[player], "plays for both teams")
    rows.refuse("player", pd.Index(event * len(ids) + player).duplicated(), "is twice in one frame")

    actions = _actions(events, pd.Index(ids), side_by_player)
    is_opponent = side != actions["side"][event]
    position = _point(rows, "x", "y")
    velocity = np.nan_to_num(_point(rows, "vx", "vy"))
    _check_metres(rows, position)
    velocity[np.abs(velocity) > MAX_SPEED] = 0
    period_and_side = 2 * actions["period"] + actions["side"]
    direction = _direction(position, event, is_opponent, period_and_side)
    end = _point(events, "end_x", "end_y") * direction

    # Within a frame, each team's players take its slots in order of their numbers.
    seen = np.flatnonzero(~np.isnan(position))
    seen = seen[np.argsort(player[seen], kind="stable")]
    frame_and_team = (2 * event + is_opponent)[seen]
    slot = pd.Series(seen).groupby(frame_and_team).cumcount().to_numpy()
    too_many = f"has more than {TEAM_SIZE} players in one frame"
    rows.take(seen).refuse("team", slot >= TEAM_SIZE, too_many)

    def by_slot(values: Array, absent: float) -> Ragged:
        frames = np.full((len(events), 2 * TEAM_SIZE), absent)
        frames[event[seen], slot + TEAM_SIZE * is_opponent[seen]] = values[seen]
        return Ragged.whole(frames)

    position = position * direction[event]
    velocity = velocity * direction[event]
    actions |= {
        "end_x": end.real,
        "end_y": end.imag,
        "player_numbers": by_slot(player, -1),
        "xs": by_slot(position.real, np.nan),
        "ys": by_slot(position.imag, np.nan),
        "vxs": by_slot(velocity.real, 0.0),
        "vys": by_slot(velocity.imag, 0.0),
    }
    names = rows.texts("name")[first_row]
    players = {
        "player_number": np.arange(len(ids)),
        "provider_player_id": ids,
        "player": np.where(names == "", ids, names),
        "side": side_by_player,
        "minutes": _minutes(actions, event[seen], player[seen], len(ids)),
    }
    first = rows.take([0])
    header = {
        "competition": first.texts("competition")[0] or None,
        "season": first.texts("season")[0] or None,
        "team_names": list(teams),
    }
    parts = {tables.players: players, tables.actions: actions}
    return Game(tables.games, key_in_table(rows, "match"), header, parts)


def _actions_in_order(rows: InputTable) -> tuple[Array, InputTable]:
    """The number of each row's action in order of play, and a table of each action's first row."""
    event, _ = pd.factorize(rows.texts("event", True))
    first = np.unique(event, return_index=True)[1]
    if len(first) > MAX_EVENTS:
        raise FeedError(f"has more than the limit of {MAX_EVENTS} actions in a match", rows.place())
    period = rows.counts("period", most=4, least=1)
    seconds = rows.numbers("seconds", needed=True, limit=20_000)
    for field, values in (("period", period), ("seconds", seconds), ("actor", rows.texts("actor"))):
        rows.refuse(field, values != values[first][event], "differs within one event")
    order = np.lexsort([seconds[first], period[first]])
    return np.argsort(order)[event], rows.take(first[order])


def _actions(events: InputTable, ids: pd.Index, sides: Array) -> dict[str, Any]:
    """The columns of pass_actions, other than the frames. `ids` and `sides` are by player."""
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

    # Where the file does not say, the receiver is whoever acts next.
    clock = match_clock(period, seconds)
    is_next_soon = np.append(np.diff(clock) <= REWARD_SECONDS, False)
    receiver = np.where((receiver < 0) & is_next_soon, np.roll(actor, -1), receiver)
    led_to_shot = np.zeros(len(events), bool)
    for shot in np.flatnonzero(action == SHOT):
        is_recent = clock[shot] - clock[:shot] <= REWARD_SECONDS
        led_to_shot[:shot] |= is_recent & (side[:shot] == side[shot])
    given = events.flags("led_to_shot")

    def teammate(number: Array) -> Array:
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


def _point(rows: InputTable, x: str, y: str) -> Array:
    return rows.numbers(x) + 1j * rows.numbers(y)


def _check_metres(rows: InputTable, position: Array) -> None:
    """Refuse corner origins, percentages and centimetres, which all give plausible numbers."""
    seen = position[~np.isnan(position)]
    for field, values, size in zip("xy", (seen.real, seen.imag), PITCH_METRES, strict=True):
        is_off_pitch = abs(values) > size / 2 + OFF_PITCH
        if not len(seen) or np.ptp(values) < 5 or is_off_pitch.mean() > 0.02:
            raise FeedError(f"{field} is not in metres from the centre spot", rows.place())


def _direction(position: Array, event: Array, is_opponent: Array, period_and_side: Array) -> Array:
    """For each action, +1 if the acting team attacks the file's +x, and otherwise -1.

    Over a period, a team stands nearer to its own goal than its opponents do.
    """
    mean_x = pd.Series(position.real).groupby([period_and_side[event], is_opponent]).mean()
    by_action = mean_x.unstack().reindex(index=period_and_side, columns=[False, True])
    own, opponents = by_action[False], by_action[True]
    return np.where(own > opponents, -1, 1)


def _minutes(actions: dict[str, Any], event: Array, player: Array, players: int) -> Array:
    """Each player's minutes, from his first frame to his last in each period."""
    seen = pd.Series(actions["seconds"][event]).groupby([player, actions["period"][event]])
    spells = (seen.max() - seen.min()).groupby(level=0).sum()
    return spells.reindex(range(players), fill_value=0).to_numpy() / 60
