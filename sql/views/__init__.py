"""Football's views and functions, with the comments on them and on football's tables.

They are replaced in place after the last revision has run, so users' own views and grants on
them survive. Changing a file here therefore takes a new revision.
"""

from touchline.core.vocabulary import Ending, KeeperAction, Possession, Restart, ShotOutcome, Type
from touchline.models.markov.encoding import Absorbing, Direction, StateTeam
from touchline.sql.catalogue import SchemaPart
from touchline.sql.stat_columns import COMMENTS

FOOTBALL = SchemaPart(
    __name__,
    views=[
        "functions.sql",
        "people.sql",
        "matches.sql",
        "match_details.sql",
        "fits.sql",
        "ratings.sql",
        "stats.sql",
        "ledger.sql",
        "outside.sql",
        "studies.sql",
        "spadl.sql",
    ],
    vocabularies=[
        Type,
        Restart,
        Ending,
        Possession,
        Absorbing,
        Direction,
        StateTeam,
        ShotOutcome,
        KeeperAction,
    ],
    comments=COMMENTS,
)
