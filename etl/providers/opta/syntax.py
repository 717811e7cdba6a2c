"""What Opta's feeds spell alike: events, times, seasons and ids."""

import string
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from touchline.core.vocabulary import Role
from touchline.etl.feed import Event, FeedError
from touchline.etl.syntax.fields import field, iso_time
from touchline.etl.syntax.xml_syntax import Element, attributes_of, place_of

PROVIDER_NAME = "opta"
ROLES = {
    "Goalkeeper": Role.GOALKEEPER,
    "Defender": Role.DEFENDER,
    "Midfielder": Role.MIDFIELDER,
    "Forward": Role.FORWARD,
    "Striker": Role.FORWARD,
}


@dataclass(frozen=True)
class Spelling:
    """The names that one feed gives to the parts of an Opta event."""

    type: str
    period: str
    minute: str
    second: str
    team: str
    player: str

    def event(self, attributes: dict[str, Any], qualifiers: dict[str, Any]) -> Event:
        """What has no column of its own stays in `attributes`."""
        rest = attributes.copy()
        take = rest.pop
        try:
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
            raise self._blame(attributes) from None

    def _blame(self, attributes: dict[str, Any]) -> FeedError:
        place = f"event {attributes.get('id', 'without an id')}"
        parsers = dict.fromkeys([self.type, self.period, self.minute, self.second], int)
        for name, parse in {"id": str, **parsers, "x": float, "y": float}.items():
            field(attributes, name, lambda value, parse=parse: parse(str(value)), place)  # type: ignore[misc]
        return FeedError(f"outcome cannot be {attributes.get('outcome')!r}", place)


def keep_repeat(event: Event, qualifier_id: str, value: Any) -> None:
    """Very rarely an event has one qualifier twice. The first counts; both are stored."""
    event.attributes.setdefault("repeated_qualifiers", []).append([qualifier_id, value])


def london_time(text: str) -> datetime:
    """A time without an offset is London's, wherever the match is played."""
    return iso_time(text, ZoneInfo("Europe/London"))


def season_of(source: Mapping[str, Any], place: str) -> str:
    name = source.get("season_name") or field(source, "season_id", str, place)
    return str(name).removeprefix("Season ")


def id_of(element: Element, name: str = "uID") -> str:
    """F7 and F40 write p123 where F24 writes 123."""
    return field(attributes_of(element), name, str, place_of(element)).lstrip(string.ascii_letters)


def stats_of(element: Element) -> dict[str, str]:
    return {stat.get("Type", ""): (stat.text or "").strip() for stat in element.iterfind("Stat")}
