"""What the jobs did, and to which files."""

import sqlalchemy as sa

from touchline.sql.tables.base import Timestamp, key, metadata, optional, required, serial

runs = sa.Table(
    "runs",
    metadata,
    serial("run_id"),
    required("command", sa.Text),
    required("started_at", Timestamp, default="now()"),
    optional("finished_at", Timestamp),
    optional("matches_loaded", sa.Integer),
    optional("files_rejected", sa.Integer),
    optional("fits_published", sa.Integer),
    optional("error", sa.Text),
)

files = sa.Table(
    "files",
    metadata,
    key("path", sa.Text),
    optional("file_stat", sa.Text),
    optional("digest", sa.Text),
)

rejections = sa.Table(
    "rejections",
    metadata,
    key("path", sa.Text),
    key("place", sa.Text),
    required("cause", sa.Text),
    required("run_id", sa.Integer, sa.ForeignKey(runs.c.run_id)),
)

reader_login = sa.Table(
    "reader_login",
    metadata,
    key("role_name", sa.Text),
    required("password", sa.Text),
)
