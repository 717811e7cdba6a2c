"""Who has played enough to be compared with others."""

# A regular has the thesis's floor of minutes, or while a season is young this share of it so far.
MINUTES = 900
SHARE_OF_MINUTES = 2 / 3
# A floor on minutes is a share of at least this many matches. Otherwise one good match in a cup
# would stand among whole seasons.
FEWEST_TEAM_MATCHES = 3
FEWEST_PEERS = 3  # himself included, for a percentile
SMALLEST_GROUP = 5  # of No. 6s or No. 10s. Fewer are ranked with the No. 8s
