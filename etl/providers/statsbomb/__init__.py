"""StatsBomb: its events, line-ups and matches files."""

from touchline.etl.provider import Provider
from touchline.etl.providers.statsbomb.interpreter import interpret
from touchline.etl.providers.statsbomb.reader import FORMATS, PROVIDER_NAME

PROVIDER = Provider(
    PROVIDER_NAME,
    FORMATS,
    interpret,
    "StatsBomb's events need its matches file, such as matches/2/27.json.",
)
