"""How a tracked frame is laid out, and how its time is told."""

from touchline.core.arrays import Array, Floats

# A frame has TEAM_SIZE slots for the acting team's players, then as many for the opponents.
# Positions are in metres from the centre spot.
TEAM_SIZE = 11
PITCH_METRES = 105, 68
_SECONDS_BETWEEN_PERIODS = 1e5


def match_clock(period: Array, seconds: Array) -> Floats:
    """One clock in seconds for a whole match, on which no period is ever near another."""
    return seconds + _SECONDS_BETWEEN_PERIODS * period
