"""Line-ups from StatsBomb's events. Its line-up files can lack positions and cards."""

import numpy as np

from touchline.core.arrays import is_any
from touchline.etl.feed import MatchSheet
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.lineups import Lineups, MatchTime
from touchline.etl.providers.statsbomb.ids import POSITIONS, EventDetail, EventType, Id, ids_of


def read_lineups(
    events: EventColumns, details: list[EventDetail], sheet: MatchSheet, time: MatchTime
) -> Lineups:
    """Follow the starting elevens, tactical shifts, substitutions, injuries and red cards."""
    lineups = Lineups(time)
    is_dismissal = is_any(ids_of(details, "card"), Id.RED_CARD, Id.SECOND_YELLOW)
    is_change = is_any(
        events.type,
        EventType.STARTING_XI,
        EventType.TACTICAL_SHIFT,
        EventType.SUBSTITUTION,
        EventType.PLAYER_OFF,
        EventType.PLAYER_ON,
    )
    for seq in np.flatnonzero(is_change | is_dismissal).tolist():
        event, detail = events.rows[seq], details[seq]
        is_home = event.provider_team_id == sheet.home.team_id
        at = time.at(event.period, event.clock_seconds)
        for entry in detail.lineup:
            player_id = str(entry.player.id)
            position = POSITIONS.get(entry.position.id)
            member = lineups.member(player_id, is_home)
            member.shirt_number = entry.jersey_number
            member.move_to(position, at)
            if event.provider_type_id == EventType.STARTING_XI:
                lineups.start(player_id, is_home, position)
        if not (actor := event.provider_player_id):
            continue
        if detail.replacement.id:
            vacated = lineups.substitute_off(actor, is_home, at)
            lineups.substitute_on(str(detail.replacement.id), is_home, at, vacated)
        elif is_dismissal[seq]:
            lineups.send_off(actor, at)
        elif detail.permanent:
            lineups.retire(actor, at)
        elif event.provider_type_id == EventType.PLAYER_ON and actor in lineups.retired:
            lineups.come_back(actor, is_home, at)
    return lineups
