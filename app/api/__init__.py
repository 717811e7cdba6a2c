"""The Python API: the command line's jobs and questions, answered in DataFrames."""

from touchline.api.football import Touchline, connect

__all__ = ["Touchline", "connect"]
