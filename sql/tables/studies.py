"""The latest answer to each study. A view for each kind gives its rows their columns."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from touchline.sql.tables.base import Timestamp, key, metadata, required

studies = sa.Table(
    "studies",
    metadata,
    key("study", sa.Text),
    key("pool", sa.Text),
    key("metric", sa.Text),
    key("subject", sa.Text),
    required("options", JSONB),
    required("answer", JSONB),
    required("inputs_digest", sa.Text),
    required("studied_at", Timestamp, default="now()"),
)
