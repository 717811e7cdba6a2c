"""Line-ups from a Wyscout match sheet, whose whole minutes the events refine."""

from collections import Counter

import numpy as np

from touchline.core.arrays import Mask
from touchline.core.positions import DetailedPosition
from touchline.etl.feed import PERIOD_STARTS, Event, MatchSheet
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.lineups import Lineups, MatchTime
from touchline.etl.providers.wyscout.ids import POSITIONS


def read_lineups(events: EventColumns, sheet: MatchSheet, is_dismissal: Mask) -> Lineups:
    """The sheet's starters, substitutions and dismissals. Only version 3 gives positions.

    A substitution is timed by its minute, or by the substitute's first event if that is earlier.
    `is_dismissal` marks the events at which a player was sent off.
    """
    everything = np.ones(len(events), bool)
    time = MatchTime(events, is_play=everything, is_whistle=~everything)
    lineups = Lineups(time)
    ids = events.stored["provider_player_id"]
    positions = _positions(events)

    def at_event(event: Event) -> float:
        return time.at(event.period, event.clock_seconds)

    def at_minute(minute: int) -> float:
        """The 46th minute begins the second half; the 93rd is added time unless extra time came."""
        clock = (minute - 1) * 60
        begun = [period for period in time.lengths if PERIOD_STARTS[period] <= clock]
        return time.at(max(begun, default=1), clock)

    for side in (sheet.home, sheet.away):
        is_home = side is sheet.home
        for player_id in side.starters:
            lineups.start(player_id, is_home, positions.get(player_id))
        for change in sorted(side.substitutions, key=lambda change: change.minute):
            at = at_minute(change.minute)
            if change.on:
                if change.on in ids:
                    at = min(at, at_event(events.rows[ids.index(change.on)]))
                lineups.substitute_on(change.on, is_home, at, positions.get(change.on))
            if change.off:
                lineups.member(change.off, is_home).go_off(at)

    # The foul that earned a card is timed better than the sheet, but not every card has one.
    listed = sheet.home.dismissals | sheet.away.dismissals
    dismissals = {player_id: at_minute(minute) for player_id, minute in listed.items()}
    for event in events.where(is_dismissal):
        dismissals[event.provider_player_id or ""] = at_event(event)
    for player_id, at in dismissals.items():
        lineups.send_off(player_id, at)
    return lineups


def _positions(events: EventColumns) -> dict[str | None, DetailedPosition | None]:
    """By player, the position that most of his events give him."""
    counts = Counter(
        (event.provider_player_id, str(player.get("position")).rstrip("345"))
        for event in events.rows
        if event.attributes and (player := event.attributes.get("player"))
    )
    return {player_id: POSITIONS.get(code) for (player_id, code), _ in counts.most_common()[::-1]}
