"""Wyscout: the public set of Pappalardo and Massucco (2019)."""

from touchline.etl.provider import Provider
from touchline.etl.providers.wyscout.interpreter import interpret
from touchline.etl.providers.wyscout.reader import FORMATS, PROVIDER_NAME

PROVIDER = Provider(PROVIDER_NAME, FORMATS, interpret)
