"""Damaged matches are held back, and competitions and imported files are told apart."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"
views_digest = "cb9479b286b30012"

_FLAGS = {"deliveries": ["is_accepted", "is_hold_reported"], "findings": ["is_damage"]}
_TEXTS = {
    "matches": ["damage"],
    "competition_records": ["pinned_pool", "country", "gender", "distinction"],
    "outside_figures": ["path"],
}


def upgrade() -> None:
    for table, names in _FLAGS.items():
        for name in names:
            op.add_column(
                table,
                sa.Column(name, sa.Boolean(), server_default=sa.text("false"), nullable=False),
                schema="store",
            )
    for table, names in _TEXTS.items():
        for name in names:
            op.add_column(table, sa.Column(name, sa.Text()), schema="store")

    # The next run checks every match again.
    op.execute("update store.deliveries set is_stale = true")
    # It also reads football's files again, for what they say of gender and country, and for a
    # finished delivery that an unfinished one replaced. Other systems' entries end in a word.
    op.execute("""
        delete from store.files
        where file_stat ~ '^[-0-9 ]+$' or digest ~ '^[0-9a-f]{64}$'
    """)
    # A women's competition in a pinned pool must not move to its new pool before `unpin`.
    op.execute("""
        update store.competition_records as competition
        set pinned_pool = fits.pool
        from store.fits
        where fits.is_pinned and fits.pool = coalesce(
            competition.pool,
            (select pool from store.provider_pools where provider = competition.provider),
            competition.provider
        )
    """)
    # These were one scout's filtered answers, in the place of everybody's.
    op.execute("""
        delete from store.studies
        where study = 'similar_players' and options <> '{"limit": 10}'
            or study = 'bargains' and options <> '{}'
    """)
