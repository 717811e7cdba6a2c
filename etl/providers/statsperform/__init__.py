"""Stats Perform: MA3 files, which have ids of their own and code events as Opta does."""

from touchline.etl.provider import Provider
from touchline.etl.providers.opta.interpreter import interpret
from touchline.etl.providers.statsperform.ma3 import FORMATS, PROVIDER_NAME

PROVIDER = Provider(PROVIDER_NAME, FORMATS, interpret)
