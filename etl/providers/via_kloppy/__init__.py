"""The providers that we read through kloppy's model of events, with one adapter for them all."""

from touchline.etl.provider import Provider, refusal
from touchline.etl.providers.via_kloppy.interpreter import interpret

# kloppy's function for each, which takes the files in the order given.
LOADERS = {
    "sportec": "sportec.load_event",
    "impect": "impect.load",
    "datafactory": "datafactory.load",
}
# By provider, the marks of its files, and those files in kloppy's order.
_FILES = {
    "sportec": ({"<PutDataRequest"}, "EVENTS META"),
    "impect": ({"squadId", "gameTime"}, "EVENTS LINEUPS SQUADS PLAYERS"),
    "datafactory": ({"incidences"}, "EVENTS"),
}


def _provider(name: str) -> Provider:
    marks, files = _FILES[name]
    cause = (
        f"is {name.title()}'s, which kloppy reads a match at a time. Keep it apart from the other "
        f"feeds, and run `touchline import kloppy {name} {files} --competition NAME --season YEARS`"
    )
    return Provider(name, [refusal(marks, cause)], interpret)


PROVIDERS = [_provider(name) for name in LOADERS]
