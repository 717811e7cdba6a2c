"""Stats Perform's XML, given the shape of its JSON so that one reader serves both."""

from collections.abc import Iterator
from typing import Any

from touchline.etl.syntax.xml_syntax import Element, attributes_of, child, parse_xml


def matches_as_json(data: bytes) -> Iterator[dict[str, Any]]:
    """Each match in an MA3 or MA1, with the parts that we read."""
    for info in parse_xml(data).iter("{*}matchInfo"):
        match = {"matchInfo": _info_as_json(info)}
        if (live := next(info.itersiblings("{*}liveData"), None)) is not None:
            match["liveData"] = _live_data_as_json(live)
        yield match


def _info_as_json(info: Element) -> dict[str, Any]:
    return attributes_of(info) | {
        "competition": attributes_of(child(info, "{*}competition"))
        | {"country": {"name": info.findtext("{*}competition/{*}country")}},
        "ruleset": {"name": info.findtext("{*}ruleset")},
        "tournamentCalendar": {"name": child(info, "{*}tournamentCalendar").text},
        "contestant": _attributes_at(info, "{*}contestants/{*}contestant"),
    }


def _live_data_as_json(live: Element) -> dict[str, Any]:
    details = child(live, "{*}matchDetails")
    totals = _attributes_at(details, "{*}scores/{*}total")
    events = [
        attributes_of(event) | {"qualifier": _attributes_at(event, "{*}qualifier")}
        for event in live.iterfind("{*}events/{*}event")
    ]
    return {
        "matchDetails": attributes_of(details) | {"scores": {"total": totals[0] if totals else {}}},
        "event": events or None,
        "lineUp": [{"player": _attributes_at(live, "{*}lineUp/{*}player")}],
    }


def _attributes_at(parent: Element, path: str) -> list[dict[str, Any]]:
    return [attributes_of(element) for element in parent.iterfind(path)]
