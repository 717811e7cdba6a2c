"""The two halves of a duel, put in one order whichever way round a feed lists them."""

import numpy as np

from touchline.core.arrays import Integers, Mask, following, is_any, preceding
from touchline.core.vocabulary import SHOTS, Type
from touchline.etl.match.plays import ON_THE_BALL, Plays, metres, mirror

# The two halves of one duel are at most this far apart.
DUEL_METRES = 5
DUEL_SECONDS = 2


def put_reactions_last(plays: Plays, linked: Integers | None = None) -> Plays:
    """Reorder `plays` so that each reaction, such as a tackle, follows the play that caused it.

    Feeds list the two halves of a duel in either order, and a block even before its shot.
    `linked` has the index of each play's other half, or -1, for a feed that gives such links.
    Without a link, only the neighbouring plays are considered.
    """
    index = np.arange(len(plays))
    is_early = _reacts_to(plays, following(plays)) & ~_reacts_to(plays, preceding(plays))
    cause = np.where(is_early, index + 1, -1)
    if linked is not None:
        is_linked = linked >= 0
        is_reaction = is_linked & _could_react_to(plays, plays.take(linked))
        linked_cause = np.where(is_reaction, linked, -1)
        cause = np.where(is_linked, linked_cause, cause)
    # Half a step puts a reaction between its cause and the play after that.
    order = np.where(cause > index, cause + 0.5, index)
    return plays.take(order.argsort(kind="stable"))


def _could_react_to(reaction: Plays, cause: Plays) -> Mask:
    """Row by row, whether the types, sides and periods allow `reaction` to react to `cause`."""
    reaction_type, cause_type = reaction["type_id"], cause["type_id"]
    fits: Mask = (
        (reaction_type == Type.TACKLE) & is_any(cause_type, Type.TAKE_ON, ON_THE_BALL)
        | (reaction_type == Type.FOUL_COMMITTED) & (cause_type == Type.FOULED)
        | (reaction_type == Type.SHOT_BLOCKED) & is_any(cause_type, *SHOTS)
        # The winner goes last, so that the next play follows from him.
        | (reaction_type == Type.AERIAL_DUEL)
        & (cause_type == Type.AERIAL_DUEL)
        & reaction["is_successful"]
        & ~cause["is_successful"]
    )
    return (
        fits & (reaction["is_home"] != cause["is_home"]) & (reaction["period"] == cause["period"])
    )


def _reacts_to(reaction: Plays, cause: Plays) -> Mask:
    """As `_could_react_to`, and the two are close in time and, unless it is a block, in place."""
    gap_metres = metres(reaction["x"], reaction["y"], mirror(cause["x"]), mirror(cause["y"]))
    is_same_spot = gap_metres < DUEL_METRES
    is_same_time = np.abs(reaction["clock_seconds"] - cause["clock_seconds"]) <= DUEL_SECONDS
    is_block = reaction["type_id"] == Type.SHOT_BLOCKED
    return _could_react_to(reaction, cause) & is_same_time & (is_same_spot | is_block)
