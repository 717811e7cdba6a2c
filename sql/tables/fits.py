"""Fits: settings, counts and values."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from touchline.sql.tables.base import Timestamp, key, metadata, optional, owned_by, required, serial
from touchline.sql.tables.matches import matches

provider_pools = sa.Table(
    "provider_pools",
    metadata,
    key("provider", sa.Text),
    required("pool", sa.Text),
)

model_settings = sa.Table(
    "model_settings",
    metadata,
    key("model", sa.Text),
    required("settings", JSONB),
)

# A row is a whole match, so that a nightly fit works out only the new ones, and a replaced
# match takes its paths with it. Every fit reads every step, and the server's cost is by the array
# item, so a step is packed into two. models/markov/encoding.py has the layout.
state_paths = sa.Table(
    "state_paths",
    metadata,
    key("match_id", sa.Integer, owned_by(matches.c.match_id)),
    key("settings_digest", sa.Text),
    required("moves", ARRAY(sa.BigInteger)),
    required("actors", ARRAY(sa.BigInteger)),
)

# Those of a match that has been replaced or removed, until the next fit has taken them out of
# its counts.
retired_paths = sa.Table(
    "retired_paths",
    metadata,
    key("match_id", sa.Integer),
    key("settings_digest", sa.Text),
    required("built_at", Timestamp),
    required("moves", ARRAY(sa.BigInteger)),
    required("actors", ARRAY(sa.BigInteger)),
)

# As state_paths, for a trained model, which values each action once.
action_values = sa.Table(
    "action_values",
    metadata,
    key("match_id", sa.Integer, owned_by(matches.c.match_id)),
    key("fit_id", sa.Integer),
    key("metric", sa.Text),
    required("seqs", ARRAY(sa.Integer)),
    required("player_record_ids", ARRAY(sa.Integer)),
    required("type_ids", ARRAY(sa.SmallInteger)),
    required("values_before", ARRAY(sa.Double)),
    required("values_after", ARRAY(sa.Double)),
)

# One model fitted to one pool. It is a draft until it has an edition of match ratings.
fits = sa.Table(
    "fits",
    metadata,
    serial("fit_id"),
    required("pool", sa.Text),
    required("model", sa.Text),
    optional("settings", JSONB(none_as_null=True)),  # this, iterations and residual: Markov only
    required("settings_digest", sa.Text),
    required("match_ids", ARRAY(sa.Integer)),
    required("matches_digest", sa.Text),
    optional("iterations", sa.Integer),
    optional("residual", sa.Double),
    required("fitted_at", Timestamp, default="now()"),
    required("is_pinned", sa.Boolean, default="false"),
    optional("edition_id", sa.Integer),
    optional("inputs_digest", sa.Text),
    sa.Index(
        None, "pool", "model", unique=True, postgresql_where=sa.text("edition_id is not null")
    ),
)

trained_fits = sa.Table(
    "trained_fits",
    metadata,
    key("fit_id", sa.Integer, owned_by(fits.c.fit_id)),
    required("learned", JSONB),
)

states = sa.Table(
    "states",
    metadata,
    key("fit_id", sa.Integer),
    key("state_id", sa.Integer),
    required("occurrences", sa.Integer),
    required("reward", sa.Double),
    required("value", sa.Double),
    optional("smoothed_value", sa.Double),
    optional("swing", sa.Double),
)

state_action_pairs = sa.Table(
    "state_action_pairs",
    metadata,
    key("fit_id", sa.Integer),
    key("state_id", sa.Integer),
    key("type_id", sa.SmallInteger),
    required("occurrences", sa.Integer),
    required("q_value", sa.Double),
    optional("smoothed_q_value", sa.Double),
)

transitions = sa.Table(
    "transitions",
    metadata,
    key("fit_id", sa.Integer),
    key("from_state_id", sa.Integer),
    key("type_id", sa.SmallInteger),
    key("to_state_id", sa.Integer),
    key("next_sign", sa.SmallInteger),
    required("occurrences", sa.Integer),
)
