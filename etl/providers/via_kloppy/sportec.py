"""Sportec's duels, which kloppy passes on unread. Without them no defender would earn a thing."""

from msgspec.structs import replace

from touchline.etl.feed import Event
from touchline.etl.providers.via_kloppy.ids import EventType

_Half = tuple[EventType, list[str]]  # as kloppy would have it: a type and its qualifiers
_ON_THE_BALL: _Half = EventType.GENERIC, ["ON_THE_BALL"]
_NOTHING: _Half = EventType.GENERIC, []


def halves_of_duel(event: Event) -> list[Event]:
    """The loser's event and the winner's, if this is a TacklingGame. Otherwise none."""
    raw = event.attributes["raw"]
    if "TacklingGame" not in event.qualifiers or not {"Winner", "Loser"} <= raw.keys():
        return []
    winner, loser = _ON_THE_BALL, _NOTHING  # he kept the ball, and beat nobody
    if raw.get("WinnerResult") == "fouled":
        winner = EventType.GENERIC, ["FOULED"]
    elif raw.get("Type") == "air":
        winner, loser = (EventType.DUEL, ["AERIAL", "WON"]), (EventType.DUEL, ["AERIAL", "LOST"])
    elif raw.get("WinnerResult") == "dribbledAround":
        winner, loser = (EventType.TAKE_ON, ["COMPLETE"]), (EventType.DUEL, ["TACKLE", "LOST"])
    elif raw.get("WinnerRole") == "withoutBallControl" and raw.get("PossessionChange") == "true":
        winner, loser = (EventType.DUEL, ["TACKLE", "WON"]), _ON_THE_BALL
    return [
        replace(
            event,
            source_event_id=f"{event.source_event_id}-{role.lower()}",
            provider_type_id=int(kind),
            provider_team_id=raw.get(f"{role}Team"),
            provider_player_id=raw[role],
            qualifiers=dict.fromkeys(["TacklingGame", *words]),
        )
        for role, (kind, words) in (("Loser", loser), ("Winner", winner))
    ]
