"""What Opta's feeds write in the same way: events, times, seasons and ids."""

import string
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from touchline.core.vocabulary import Role
from touchline.etl.feed import Event, FeedError
from touchline.etl.syntax.fields import field, iso_time, optional_field
from touchline.etl.syntax.xml_syntax import Element, attributes_of, place_of

PROVIDER_NAME = "opta"
ROLES = {
    "Goalkeeper": Role.GOALKEEPER,
    "Defender": Role.DEFENDER,
    "Midfielder": Role.MIDFIELDER,
    "Forward": Role.FORWARD,
    "Striker": Role.FORWARD,
    "Attacker": Role.FORWARD,
}


@dataclass(frozen=True)
class EventKeys:
    """The keys under which one feed, F24 or MA3, writes the parts of an Opta event."""

    type: str
    period: str
    minute: str
    second: str
    team: str
    player: str

    def event(self, attributes: dict[str, Any], qualifiers: dict[str, Any]) -> Event:
        """The event with these attributes. Those that have no column stay in its `attributes`.

        It keeps `qualifiers` itself and not a copy, so a reader can fill that in afterwards.
        """
        rest = attributes.copy()
        take = rest.pop
        try:
            # By position, which is faster than by keyword.
            player = take(self.player, None)
            return Event(
                str(take("id")),
                int(take(self.type)),
                None,
                int(take(self.period)),
                int(take(self.minute)) * 60 + int(take(self.second)),
                take(self.team, None),
                player if player and player != "0" else None,
                int(take("outcome", 1)),
                float(take("x", "nan")),
                float(take("y", "nan")),
                None,
                None,
                qualifiers,
                rest,
            )
        except (KeyError, ValueError, TypeError):
            # An empty field is an absent one. It is so rare that we look only after a failure.
            given = {name: value for name, value in attributes.items() if value not in (None, "")}
            if len(given) < len(attributes):
                return self.event(given, qualifiers)
            raise self._find_error(attributes) from None

    def _find_error(self, attributes: dict[str, Any]) -> FeedError:
        """Go through a bad event's fields one by one, to name the one at fault."""
        place = f"event {attributes.get('id', 'without an id')}"
        field(attributes, "id", str, place)
        for name in (self.type, self.period, self.minute, self.second):
            field(attributes, name, lambda value: int(str(value)), place)
        for name in ("x", "y"):
            optional_field(attributes, name, lambda value: float(str(value)), place)
        return FeedError(f"outcome cannot be {attributes.get('outcome')!r}", place)


def add_qualifier(event: Event, qualifier_id: int, value: object) -> None:
    """Give the event a qualifier from a JSON feed, with its id and value as text, as in F24."""
    key, text = str(qualifier_id), None if value is None else str(value)
    if key in event.qualifiers:
        keep_repeat(event, key, text)
    else:
        event.qualifiers[key] = text


def keep_repeat(event: Event, qualifier_id: str, value: Any) -> None:
    """Keep a qualifier's second value among the event's attributes. Only the first counts."""
    event.attributes.setdefault("repeated_qualifiers", []).append([qualifier_id, value])


def london_time(text: str) -> datetime:
    """Parse an Opta time. Without an offset it is London's, wherever the match is played."""
    return iso_time(text, ZoneInfo("Europe/London"))


def season_of(source: Mapping[str, Any], place: str) -> str:
    """The season's name, such as "2016/2017", or else its id. `place` is for an error."""
    name = source.get("season_name") or field(source, "season_id", str, place)
    return str(name).removeprefix("Season ")


def id_of(element: Element, name: str = "uID") -> str:
    """The id in the attribute `name`, without its letter: F7 and F40 write p123 for F24's 123."""
    return field(attributes_of(element), name, str, place_of(element)).lstrip(string.ascii_letters)


def stats_of(element: Element) -> dict[str, str]:
    """The text of each of the element's Stat children, by its Type."""
    return {stat.get("Type", ""): (stat.text or "").strip() for stat in element.iterfind("Stat")}
