"""Wyscout: versions 2 and 3 of its API, and the public set of Pappalardo and Massucco (2019)."""

from touchline.etl.provider import Provider
from touchline.etl.providers.wyscout.interpreter import interpret
from touchline.etl.providers.wyscout.reader import FORMATS
from touchline.etl.providers.wyscout.sheets import PROVIDER_NAME

PROVIDER = Provider(
    PROVIDER_NAME,
    FORMATS,
    interpret,
    "Wyscout's events need the public set's matches file, or the match as the API gives it at "
    "/matches/ID/events?fetch=match,teams,players.",
)
