"""A file of hockey events, in either layout."""

from collections.abc import Iterator

from touchline.etl.documents import Document
from touchline.etl.provider import FeedFormat
from touchline.etl.tabular.reader import read_table
from touchline.systems.hockey.readers import generic, nhl
from touchline.systems.shared.storing import Game


def read(document: Document) -> Iterator[Game]:
    table = read_table(document, [nhl.TABLE, generic.TABLE])
    if table.format is nhl.TABLE:  # its Game_Id starts again each season
        return map(nhl.read_game, table.split(table.texts("game", True), table.texts("date", True)))
    return map(generic.read_game, table.split(table.texts("provider"), table.texts("game", True)))


FORMAT = FeedFormat("hockey events", set(), read)
