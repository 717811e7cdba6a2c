"""Plays one match, ball by ball.

A more skilful player finds space more often, carries the ball further, and completes more passes,
take-ons and shots. Each method plays one move and returns the next.
"""

from collections.abc import Callable
from functools import partial
from math import exp, hypot
from random import Random

from touchline.core.vocabulary import METRES_PER_X, METRES_PER_Y
from touchline.demo.league import Fixture, Player
from touchline.demo.record import SLOTS, LoggedEvent, MatchRecord, Qualifiers, Side, link, pick_side
from touchline.etl.feed import PERIOD_STARTS
from touchline.etl.providers.opta.ids import EventType as E
from touchline.etl.providers.opta.ids import Qualifier as Q

Point = tuple[float, float]
Move = Callable[[], "Move"]

# Opta's ids that the simulator writes and the interpreter has no need of.
BALL_OUT, CORNER_AWARDED, PERIOD_START, POST_MATCH, BLOCKED = 5, 6, 32, 14, "82"
HOME_ADVANTAGE = 0.25  # as skill
KEEPER = 1


def play_match(fixture: Fixture, random: Random) -> MatchRecord:
    """Pick both sides, and play two halves. All of its chance comes from `random`."""
    record = MatchRecord(fixture, pick_side(fixture.home, random), pick_side(fixture.away, random))
    sides = record.home, record.away
    for side in sides:
        record.announce(side)
    changes = sorted((random.uniform(55, 85) * 60, number % 2) for number in range(6))
    for period, side_to_start in enumerate(sides, 1):
        record.period, record.clock = period, PERIOD_STARTS[period]
        for side in sides:
            record.log(PERIOD_START, side)
        game = _Game(record, random, side_to_start)
        move, end = game.kick_off, record.clock + 45 * 60 + random.uniform(30, 150 * period)
        while record.clock < end:
            if changes and record.clock > changes[0][0] and game.is_ball_dead:
                record.substitute(sides[changes.pop(0)[1]], random)
            move = move()
        for side in sides:
            record.log(E.PERIOD_END, side, qualifiers={Q.MATCH_OVER: None} if period == 2 else {})
    record.period, record.clock = POST_MATCH, 0
    for side in sides:
        record.log(E.COLLECTION_END, side)
    return record


def _mirror(point: Point) -> Point:
    return 100 - point[0], 100 - point[1]


def _metres(one: Point, other: Point) -> float:
    return hypot(METRES_PER_X * (one[0] - other[0]), METRES_PER_Y * (one[1] - other[1]))


def _on_pitch(x: float, y: float) -> Point:
    return min(max(x, 1), 98), min(max(y, 1), 99)


class _Game:
    def __init__(self, record: MatchRecord, random: Random, side: Side) -> None:
        self.record, self.random = record, random
        self.side = side  # on the ball; `ball` is in its frame
        self.slot = KEEPER
        self.ball: Point = (50, 50)
        self.is_ball_dead = True

    # Open play

    def on_the_ball(self) -> Move:
        self.is_ball_dead = False
        if self.slot == KEEPER:
            return self.pass_ball()
        skill, (x, y) = self.skill(), self.ball
        if self.happens(0.17 + 0.03 * skill):
            self.ball = _on_pitch(x + self.random.gauss(10 + 1.5 * skill, 3), y + (50 - y) * 0.15)
            self.record.clock += 2
        if self.happens(0.55 * exp(-((_metres(self.ball, (100, 50)) / 18) ** 2))):
            return self.shoot()
        roll = self.random.random()
        if roll < 0.028:
            return self.foul()
        if roll < 0.068:
            return self.take_on()
        if roll < 0.068 + 0.035 * exp(-0.3 * skill):
            return self.tackle(self.log(E.DISPOSSESSED))
        if roll < 0.125:
            self.log(E.BALL_TOUCH, outcome=False)
            return self.loose_ball
        return self.pass_ball()

    def pass_ball(self, restart: str | None = None) -> Move:
        x, y = self.ball
        is_cross = restart == Q.CORNER or (
            not restart and x > 76 and abs(y - 50) > 26 and self.happens(0.5)
        )
        slot, end = self.choose_target(is_cross)
        ease = 3.2 - _metres(self.ball, end) / 28 - (end[0] / 68) ** 3 + 0.3 * self.skill()
        is_completed = self.happens(1 / (1 + exp(-ease)))
        qualifiers: Qualifiers = {Q.END_X: round(end[0], 1), Q.END_Y: round(end[1], 1)}
        qualifiers |= dict.fromkeys(filter(None, [restart, Q.CROSS if is_cross else None]))
        self.log(E.PASS, outcome=is_completed, qualifiers=qualifiers)
        self.record.clock += self.random.uniform(2, 5)
        is_long = _metres(self.ball, end) > 30
        self.ball, self.slot, self.is_ball_dead = end, slot, False
        if is_completed:
            return (
                partial(self.shoot, is_header=True)
                if is_cross and self.happens(0.5)
                else self.on_the_ball
            )
        return self.aerial_duel if is_long and self.happens(0.5) else self.lose_pass

    def choose_target(self, is_cross: bool) -> tuple[int, Point]:
        x, y = self.ball
        slots = [slot for slot in self.side.on_pitch if slot != self.slot]
        weights = []
        for slot in slots:
            spot = self.spot(slot, self.ball)
            reach = -_metres((95, 50) if is_cross else (x + 9, y), spot) / 13
            weights.append(exp(reach + 0.22 * self.skill(slot)))
        [slot] = self.random.choices(slots, weights)
        spot, spread = ((90, 50), 5) if is_cross else (self.spot(slot, self.ball), 7)
        return slot, _on_pitch(
            self.random.gauss(spot[0], spread), self.random.gauss(spot[1], 1.5 * spread)
        )

    def take_on(self) -> Move:
        is_past = self.happens(0.5 + 0.1 * self.skill())
        attempt = self.log(E.TAKE_ON, outcome=is_past)
        if not is_past:
            return self.tackle(attempt)
        self.ball = _on_pitch(self.ball[0] + 7, self.ball[1])
        return self.on_the_ball

    def shoot(self, is_header: bool = False) -> Move:
        chance = (
            0.45
            * exp(-_metres(self.ball, (100, 50)) / 8 + 0.15 * self.skill())
            * (0.6 if is_header else 1)
        )
        qualifiers: Qualifiers = {Q.HEAD: None} if is_header else {}
        if self.happens(chance):
            self.log(E.GOAL, qualifiers=qualifiers)
            return self.goal_for(self.side)
        if self.happens(0.4):
            self.log(E.MISS, qualifiers=qualifiers)
            return self.goal_kick()
        is_blocked = self.happens(0.4)
        shot = self.log(
            E.SHOT_STOPPED, qualifiers=qualifiers | ({BLOCKED: None} if is_blocked else {})
        )
        self.turn_over(None if is_blocked else KEEPER)
        link(shot, self.log(E.SAVE, qualifiers={Q.OUTFIELD_BLOCK: None} if is_blocked else {}))
        if self.happens(0.3):
            return self.corner()
        return self.loose_ball if is_blocked else self.pick_up

    # Winning the ball

    def lose_pass(self) -> Move:
        x, y = self.ball
        if abs(y - 50) > 22 and self.happens(0.45):
            return self.throw_in()
        if x > 80 and self.happens(0.4):
            return self.goal_kick() if self.happens(0.4) else self.turn_over(KEEPER, self.pick_up)
        self.turn_over()
        if x > 85 and self.happens(0.004):
            self.log(E.GOAL, qualifiers={Q.OWN_GOAL: None})
            return self.goal_for(self.record.opponent(self.side))
        if x > 72 and self.happens(0.6):
            end = _on_pitch(self.ball[0] + 25, self.random.uniform(0, 100))
            self.log(E.CLEARANCE, qualifiers={Q.END_X: round(end[0], 1), Q.END_Y: round(end[1], 1)})
            if self.happens(0.2):
                return self.corner()
            self.ball = end
            return self.loose_ball
        if self.happens(0.4):
            self.log(E.INTERCEPTION)
            return self.loose_ball
        return self.recover

    def tackle(self, attempt: LoggedEvent) -> Move:
        self.turn_over()
        link(attempt, self.log(E.TACKLE))
        return self.recover if self.happens(0.7) else self.loose_ball

    def aerial_duel(self) -> Move:
        target, is_won = self.slot, self.happens(0.45 + 0.05 * self.skill())
        attack = self.log(E.AERIAL_DUEL, outcome=is_won)
        self.turn_over()
        link(attack, self.log(E.AERIAL_DUEL, outcome=not is_won))
        return self.turn_over(target, self.pass_ball) if is_won else self.pass_ball

    def loose_ball(self) -> Move:
        self.ball = _on_pitch(
            self.random.gauss(self.ball[0], 5), self.random.gauss(self.ball[1], 8)
        )
        self.record.clock += 2
        self.slot = self.nearest()
        return self.turn_over(None, self.recover) if self.happens(0.5) else self.recover

    def recover(self) -> Move:
        self.log(E.BALL_RECOVERY)
        self.record.clock += 1
        return self.on_the_ball

    def pick_up(self) -> Move:
        self.ball = (6, 50)
        self.log(E.KEEPER_PICK_UP)
        self.record.clock += 8
        return self.pass_ball

    # Dead balls

    def kick_off(self) -> Move:
        self.ball, self.slot = (50, 50), max(self.side.on_pitch)
        return self.pass_ball(Q.KICK_OFF)

    def goal_for(self, side: Side) -> Move:
        side.goals += 1
        self.side = self.record.opponent(side)
        return self.wait(50, self.kick_off)

    def foul(self) -> Move:
        victim, suffered = self.slot, self.log(E.FOUL)
        self.turn_over()
        link(suffered, self.log(E.FOUL, outcome=False))
        if len(self.side.on_pitch) == 11 and self.happens(0.006):
            self.record.log(
                E.CARD, self.side, self.side.on_pitch.pop(self.slot), qualifiers={Q.RED_CARD: None}
            )
        self.turn_over(victim)
        return self.wait(25, partial(self.pass_ball, Q.FREE_KICK))

    def throw_in(self) -> Move:
        self.ball = self.ball[0], 100 * (self.ball[1] > 50)
        self.award(BALL_OUT)
        return self.wait(12, partial(self.pass_ball, Q.THROW_IN))

    def goal_kick(self) -> Move:
        self.ball = 100, self.ball[1]
        self.award(BALL_OUT)
        self.ball, self.slot = (5, 50), KEEPER
        return self.wait(25, partial(self.pass_ball, Q.GOAL_KICK))

    def corner(self) -> Move:
        self.award(CORNER_AWARDED)
        self.ball = 99.5, self.random.choice([0.5, 99.5])
        self.slot = self.nearest()
        return self.wait(25, partial(self.pass_ball, Q.CORNER))

    def award(self, type: int) -> None:
        conceded = self.log(type, outcome=False)
        self.turn_over()
        link(conceded, self.log(type))

    def wait(self, seconds: float, restart: Move) -> Move:
        self.record.clock += seconds
        self.is_ball_dead = True
        return restart

    # Who, where and how well

    def turn_over(self, slot: int | None = None, then: Move | None = None) -> Move:
        self.side, self.ball = self.record.opponent(self.side), _mirror(self.ball)
        self.slot = slot or self.nearest()
        return then or self.on_the_ball

    def nearest(self) -> int:
        slots = [slot for slot in self.side.on_pitch if slot != KEEPER]
        weights = [
            exp(0.15 * self.skill(slot) - _metres(self.ball, self.spot(slot, self.ball)) / 7)
            for slot in slots
        ]
        return self.random.choices(slots, weights)[0]

    def spot(self, slot: int, ball: Point) -> Point:
        """The team moves up and down with the ball."""
        _, x, y = SLOTS[slot]
        return (x if slot == KEEPER else x + 0.42 * (ball[0] - 50)), y + 0.2 * (ball[1] - 50)

    def skill(self, slot: int | None = None) -> float:
        player: Player = self.side.on_pitch[slot or self.slot]
        is_home = self.side is self.record.home
        skill = player.skill + self.side.club.coaching + HOME_ADVANTAGE * is_home
        if player.nerves and slot is None and self.record.period == 2:
            skill -= player.nerves * (self.record.home.goals == self.record.away.goals)
        return skill

    def happens(self, probability: float) -> bool:
        return self.random.random() < probability

    def log(
        self, type: int, outcome: bool = True, qualifiers: Qualifiers | None = None
    ) -> LoggedEvent:
        return self.record.log(
            type, self.side, self.side.on_pitch[self.slot], self.ball, outcome, qualifiers
        )
