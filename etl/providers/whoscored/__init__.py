"""WhoScored: Opta's events under ids of its own, from a saved match page or its JSON."""

from touchline.etl.provider import Provider
from touchline.etl.providers.whoscored.interpreter import interpret
from touchline.etl.providers.whoscored.reader import FORMATS, PROVIDER_NAME

PROVIDER = Provider(PROVIDER_NAME, FORMATS, interpret)
