"""A SportVU game: overlapping events of 25 moments a second, into unbroken tapes."""

from datetime import date
from itertools import pairwise

import numpy as np
from msgspec import Struct

from touchline.etl.feed import FeedError
from touchline.etl.loading.deliveries import Key
from touchline.etl.syntax.json_syntax import as_utf8, parse_json
from touchline.systems.basketball import tables
from touchline.systems.basketball.readers.possessions import (
    FEWEST_FRAMES,
    MAX_GAP,
    Tape,
    resampled,
    tape_columns,
)
from touchline.systems.shared.storing import Game

PROVIDER = "nba"
MAX_CLOCK, MAX_FEET = 720, 200


class _Player(Struct):
    playerid: int
    firstname: str | None = None
    lastname: str | None = None


class _Team(Struct):
    teamid: int
    abbreviation: str
    players: list[_Player]


class _Place(Struct, array_like=True, gc=False):
    team: int
    player: int
    x: float
    y: float
    z: float


class _Moment(Struct, array_like=True, gc=False):
    period: int
    milliseconds: int
    game_clock: float | None
    shot_clock: float | None
    unused: object
    places: list[_Place]


class _Event(Struct):
    home: _Team
    visitor: _Team
    moments: list[_Moment]


class _Game(Struct):
    gameid: str
    gamedate: date
    events: list[_Event]


def game_key(id: str) -> Key:
    """A spreadsheet drops the two zeros in front."""
    return Key(PROVIDER, id.zfill(10))


def read_game(data: bytes) -> Game:
    game = parse_json(as_utf8(data), _Game)
    if not game.events:
        raise FeedError("has no event")
    teams = game.events[0].home, game.events[0].visitor
    squads = {p.playerid: (p, side) for side, team in enumerate(teams) for p in team.players}
    if not (
        tapes := _tapes(game, {id: number for number, id in enumerate(squads)}, teams[0].teamid)
    ):
        raise FeedError("has no second of play with the ball and ten listed players")
    players = {
        "player_number": np.arange(len(squads)),
        "provider_player_id": list(map(str, squads)),
        "player": [
            " ".join(filter(None, [p.firstname, p.lastname])) or str(id)
            for id, (p, _) in squads.items()
        ],
        "side": np.array([side for _, side in squads.values()]),
        "provider_team_id": [str(teams[side].teamid) for _, side in squads.values()],
    }
    year = game.gamedate.year - (game.gamedate.month < 10)
    header = {
        "season": f"{year}/{year + 1}",
        "team_names": [t.abbreviation for t in teams],
        "is_selected": False,
    }
    parts = {
        tables.players: players,
        tables.tapes: tape_columns(tapes) | {"tape": np.arange(len(tapes))},
    }
    return Game(tables.games, game_key(game.gameid), header, parts)


def _tapes(game: _Game, numbers: dict[int, int], home: int) -> list[Tape]:
    moments = {(m.period, m.milliseconds): m for event in game.events for m in event.moments}
    rows, line_ups, last = [], [], None
    for _, moment in sorted(moments.items(), key=lambda item: item[0]):
        places = sorted(moment.places, key=lambda p: (p.player != -1, p.team != home, p.player))
        line_up = [numbers.get(place.player, -1) for place in places[1:]]
        is_whole = len(places) == 11 and places[0].player == -1 and -1 not in line_up
        is_whole = is_whole and places[5].team == home != places[6].team
        # While the clock stands, the players only walk to their places.
        if is_whole and moment.game_clock is not None and moment.game_clock != last:
            last = moment.game_clock
            clocks = moment.period, moment.milliseconds / 1000, last, moment.shot_clock, places[0].z
            rows.append([*clocks, *(feet for place in places for feet in (place.x, place.y))])
            line_ups.append(line_up)
    if not rows:
        return []
    table, ten = np.array(rows, float), np.array(line_ups)
    period, wall, clock, shot_clock, height = table[:, :5].T
    if (
        abs(table[:, 4:]).max() > MAX_FEET
        or abs(clock).max() > MAX_CLOCK
        or abs(period - 6).max() > 5
    ):
        raise FeedError("a moment's period, game clock or place is out of range")
    at = table[:, 5::2] + 1j * table[:, 6::2]
    is_broken = (
        (np.diff(period) != 0) | np.diff(ten, axis=0).any(axis=1) | (np.diff(wall) > MAX_GAP)
    )
    is_broken |= (np.diff(clock) > 0) | (np.diff(clock) < -MAX_GAP)
    tapes = []
    for start, end in pairwise([0, *np.flatnonzero(is_broken) + 1, len(table)]):
        times, columns = resampled(
            -clock[start:end], at[start:end], height[start:end], shot_clock[start:end]
        )
        if len(times) >= FEWEST_FRAMES:
            tapes.append(Tape(int(period[start]), -times[0], ten[start], *columns))
    return tapes
