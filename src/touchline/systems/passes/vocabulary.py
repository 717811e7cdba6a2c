"""How a tracked frame is laid out."""

# A tracked frame has the acting team's players, then the opponents, in metres from the centre spot.
SIDE = 11
PITCH_METRES = 105, 68
