"""The study of pressure has views of the stored studies, and no table of its own."""

from touchline.sql.catalogue import SchemaPart

PRESSURE = SchemaPart("touchline.systems.pressure")
