"""Line-ups from StatsBomb's events. Its line-up files can lack positions and cards."""

import numpy as np

from touchline.core.arrays import is_any
from touchline.etl.feed import MatchSheet
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.lineups import Lineups, MatchTime
from touchline.etl.providers.statsbomb.ids import POSITIONS, Detail, Id, Kind, ids_of


def read_lineups(
    events: EventColumns, details: list[Detail], sheet: MatchSheet, time: MatchTime
) -> Lineups:
    lineups = Lineups(time)
    is_dismissal = is_any(ids_of(details, "card"), Id.RED_CARD, Id.SECOND_YELLOW)
    is_change = is_any(
        events.type,
        Kind.STARTING_XI,
        Kind.TACTICAL_SHIFT,
        Kind.SUBSTITUTION,
        Kind.PLAYER_OFF,
        Kind.PLAYER_ON,
    )
    for seq in np.flatnonzero(is_change | is_dismissal).tolist():
        event, detail = events.rows[seq], details[seq]
        is_home, at = (
            event.provider_team_id == sheet.home.team_id,
            time.at(event.period, event.clock_seconds),
        )
        for placed in detail.lineup:
            player_id, position = str(placed.player.id), POSITIONS.get(placed.position.id)
            member = lineups.member(player_id, is_home)
            member.shirt_number = placed.jersey_number
            member.move_to(position, at)
            if event.provider_type_id == Kind.STARTING_XI:
                lineups.start(player_id, is_home, position)
        if not (actor := event.provider_player_id):
            continue
        if detail.replacement.id:
            leaver = lineups.member(actor, is_home)
            leaver.go_off(at)
            lineups.make_good(actor, at)
            substitute = lineups.member(str(detail.replacement.id), is_home)
            substitute.move_to(leaver.position, at)
            substitute.come_on(at)
        elif is_dismissal[seq]:
            lineups.send_off(actor, at)
        elif detail.permanent:
            lineups.retire(actor, at)
        elif event.provider_type_id == Kind.PLAYER_ON and actor in lineups.retired:
            lineups.member(actor, is_home).come_on(at)
            lineups.make_good(actor, at)
    return lineups
