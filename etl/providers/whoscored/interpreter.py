"""What WhoScored's events mean: the same as Opta's, but for how a match ends."""

from touchline.etl.feed import MatchSheet
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.interpretation import Interpretation
from touchline.etl.providers.opta import interpreter as opta
from touchline.etl.providers.opta.ids import EventType

RATINGS = "ratings"  # the attribute of a team's set-up event that has its players' match ratings


def interpret(events: EventColumns, sheet: MatchSheet) -> Interpretation:
    """The plays, line-ups and cards in a match's events, and WhoScored's rating of each player."""
    interpretation = opta.interpret(events, sheet)
    interpretation.is_finished = bool(sheet.is_finished)  # no event marks the end
    members = interpretation.lineups.members
    for set_up in events.where(events.type == EventType.TEAM_SET_UP):
        for player_id, rating in set_up.attributes.get(RATINGS, {}).items():
            if player_id in members:
                members[player_id].provider_rating = rating
    return interpretation
