"""The whole schema. Importing this also puts every system's tables in `sql.tables.metadata`."""

from touchline.sql.catalogue import Catalogue
from touchline.sql.views import FOOTBALL
from touchline.systems.basketball.tables import BASKETBALL
from touchline.systems.hockey.tables import HOCKEY
from touchline.systems.passes.tables import PASSES
from touchline.systems.pressure.schema import PRESSURE
from touchline.systems.shared.tables import TRAINED_MODELS

CATALOGUE = Catalogue(FOOTBALL, PRESSURE, TRAINED_MODELS, PASSES, HOCKEY, BASKETBALL)
