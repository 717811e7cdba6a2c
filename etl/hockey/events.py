"""A file of hockey events, in either layout."""

from collections.abc import Iterator

from touchline.etl.columnar import read_table
from touchline.etl.documents import Document
from touchline.etl.games import Game
from touchline.etl.hockey import generic, nhl
from touchline.etl.readers.formats import Format


def read(document: Document) -> Iterator[Game]:
    table = read_table(document, [nhl.LAYOUT, generic.LAYOUT])
    if table.layout is nhl.LAYOUT:  # its Game_Id starts again each season
        return map(nhl.read_game, table.split(table.texts("game", True), table.texts("date", True)))
    return map(generic.read_game, table.split(table.texts("provider"), table.texts("game", True)))


FORMAT = Format("hockey events", set(), read)
