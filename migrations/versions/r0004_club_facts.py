"""What a user imports about clubs, for the study of pressure."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"
views_digest = "46758f60df1ebfd9"


def upgrade() -> None:
    op.create_table(
        "club_facts",
        sa.Column("kind", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("team_record_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("other_record_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("day", sa.Date(), autoincrement=False, nullable=False),
        sa.Column("value", sa.Double()),
        sa.PrimaryKeyConstraint("kind", "team_record_id", "other_record_id", "day"),
        schema="store",
    )
