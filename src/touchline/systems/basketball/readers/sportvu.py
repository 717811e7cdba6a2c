"""A SportVU game: overlapping events of 25 moments a second, into unbroken tapes."""

from datetime import date
from itertools import pairwise

import numpy as np
from msgspec import Struct

from touchline.core.arrays import Array
from touchline.etl.feed import FeedError, full_name_of
from touchline.etl.loading.deliveries import Key
from touchline.etl.syntax.json_syntax import as_utf8, parse_json
from touchline.systems.basketball import tables
from touchline.systems.basketball.readers.possessions import (
    MAX_GAP,
    MIN_FRAMES,
    Tape,
    resampled,
    tape_columns,
)
from touchline.systems.basketball.vocabulary import SLOTS, TEAM_SIZE
from touchline.systems.shared.storing import Game

PROVIDER = "nba"
BALL_ID = -1
MAX_PERIOD, MAX_CLOCK, MAX_FEET = 11, 720, 200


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
    """The key that a game's tracking and its log share. It puts back any leading zeros."""
    return Key(PROVIDER, id.zfill(10))


def read_game(data: bytes) -> Game:
    """A game's players and tapes. Its possessions need its play-by-play too."""
    game = parse_json(as_utf8(data), _Game)
    if not game.events:
        raise FeedError("has no event")
    teams = game.events[0].home, game.events[0].visitor
    names, sides = {}, {}
    for side, team in enumerate(teams):
        for player in team.players:
            name = full_name_of(player.firstname, player.lastname)
            names[player.playerid] = name or str(player.playerid)
            sides[player.playerid] = side
    numbers = {id: number for number, id in enumerate(names)}
    tapes = _tapes(*_running_moments(game, numbers, home_id=teams[0].teamid))
    if not tapes:
        raise FeedError("has no second of play with the ball and ten listed players")
    players = {
        "player_number": np.arange(len(names)),
        "provider_player_id": [str(id) for id in names],
        "player": list(names.values()),
        "side": np.array(list(sides.values())),
        "provider_team_id": [str(teams[side].teamid) for side in sides.values()],
    }
    year = game.gamedate.year - (game.gamedate.month < 10)  # a season begins in October
    header = {
        "season": f"{year}/{year + 1}",
        "team_names": [team.abbreviation for team in teams],
        "is_selected": False,
    }
    parts = {
        tables.players: players,
        tables.tapes: tape_columns(tapes) | {"tape": np.arange(len(tapes))},
    }
    return Game(tables.games, game_key(game.gameid), header, parts)


def _running_moments(game: _Game, numbers: dict[int, int], home_id: int) -> tuple[Array, Array]:
    """The moments in which the clock runs, and the ball and five listed players a side are seen.

    Returns two arrays with a row for each moment. One has its period, wall-clock seconds, game
    clock, shot clock and ball's height, then x and y for each slot. The other has player numbers.
    """
    # Events overlap, so a moment may come more than once.
    moments = {(m.period, m.milliseconds): m for event in game.events for m in event.moments}
    rows, line_ups = [], []
    last_clock = None
    for time in sorted(moments):
        moment = moments[time]
        places = sorted(
            moment.places, key=lambda p: (p.player != BALL_ID, p.team != home_id, p.player)
        )
        line_up = [numbers.get(place.player, -1) for place in places[1:]]
        if len(places) != SLOTS or places[0].player != BALL_ID or -1 in line_up:
            continue
        last_home, first_away = places[TEAM_SIZE], places[TEAM_SIZE + 1]
        if last_home.team != home_id or first_away.team == home_id:
            continue
        # While the clock stands, the players only walk to their places.
        if moment.game_clock is None or moment.game_clock == last_clock:
            continue
        last_clock = moment.game_clock
        clocks = moment.period, moment.milliseconds / 1000, moment.game_clock, moment.shot_clock
        coordinates = [feet for place in places for feet in (place.x, place.y)]
        rows.append([*clocks, places[0].z, *coordinates])
        line_ups.append(line_up)
    return np.array(rows, float), np.array(line_ups)


def _tapes(moments: Array, line_ups: Array) -> list[Tape]:
    """Split the running moments at each new period, substitution or jump in a clock."""
    if not len(moments):
        return []
    period, wall_clock, clock, shot_clock, height = moments[:, :5].T
    if (
        abs(moments[:, 4:]).max() > MAX_FEET
        or abs(clock).max() > MAX_CLOCK
        or period.min() < 1
        or period.max() > MAX_PERIOD
    ):
        raise FeedError("a moment's period, game clock or place is out of range")
    positions = moments[:, 5::2] + 1j * moments[:, 6::2]
    is_break = np.diff(period) != 0
    is_break |= np.diff(line_ups, axis=0).any(axis=1)
    is_break |= np.diff(wall_clock) > MAX_GAP
    is_break |= (np.diff(clock) > 0) | (np.diff(clock) < -MAX_GAP)
    tapes = []
    for start, end in pairwise([0, *np.flatnonzero(is_break) + 1, len(moments)]):
        # The game clock runs down, and resampling needs times that rise.
        times, columns = resampled(
            -clock[start:end], positions[start:end], height[start:end], shot_clock[start:end]
        )
        if len(times) >= MIN_FRAMES:
            tapes.append(Tape(int(period[start]), -times[0], line_ups[start], *columns))
    return tapes
