"""A file of hockey events, in either layout."""

from collections.abc import Iterator

from touchline.etl.documents import Document
from touchline.etl.provider import FeedFormat
from touchline.etl.tabular.reader import read_table
from touchline.systems.hockey.readers import generic, nhl
from touchline.systems.shared.storing import Game


def read(document: Document) -> Iterator[Game]:
    """The games in a file of NHL play-by-play, or in a generic event table."""
    table = read_table(document, [nhl.TABLE, generic.TABLE])
    if table.format is nhl.TABLE:
        # Game_Id starts again each season, so the date is needed to tell games apart.
        games = table.split(table.texts("game", needed=True), table.texts("date", needed=True))
        return map(nhl.read_game, games)
    games = table.split(table.texts("provider"), table.texts("game", needed=True))
    return map(generic.read_game, games)


FORMAT = FeedFormat("hockey events", set(), read)
