"""One interpreter for each way of coding events. F24 and MA3 share one."""

from collections.abc import Callable

from touchline.etl.columns import EventColumns
from touchline.etl.feed import Sheet
from touchline.etl.interpreters import opta, statsbomb, wyscout
from touchline.etl.interpreters.interpretation import Interpretation

INTERPRETERS: dict[str, Callable[[EventColumns, Sheet], Interpretation]] = {
    "opta": opta.interpret,
    "statsperform": opta.interpret,
    "statsbomb": statsbomb.interpret,
    "wyscout": wyscout.interpret,
}
