"""Cards are stored, and what a trained model learned has a table of its own."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0010"
down_revision = "0009"
views_digest = "efbfd1d054f124b2"


def upgrade() -> None:
    _add_cards()
    _add_trained_fits()


def _add_cards() -> None:
    op.create_table(
        "cards",
        _owner("match_id", "store.matches.match_id", "cards_match_id_fkey"),
        sa.Column("period", sa.SmallInteger(), autoincrement=False),
        sa.Column("clock_seconds", sa.Double()),
        sa.Column("provider_player_id", sa.Text()),
        sa.Column("is_dismissal", sa.Boolean()),
        sa.Column("is_home", sa.Boolean()),
        sa.PrimaryKeyConstraint(
            *["match_id", "period", "clock_seconds", "provider_player_id"],
            *["is_dismissal", "is_home"],
            name="cards_pkey",
        ),
        schema="store",
    )
    # By the rules of format 0009's view, so that no stored match has to be built again.
    op.execute("""
        insert into store.cards
        select distinct
            match_id, e.period, e.clock_seconds, e.provider_player_id,
            case d.provider
                when 'wyscout' then not qualifiers ? '1702'
                when 'statsbomb' then qualifiers @? '$.*.card.id ? (@ != 7)'
                else not qualifiers ? '31'
            end,
            e.provider_team_id is not distinct from home.provider_id
        from store.events as e
        join store.deliveries as d using (match_id)
        join store.matches as m using (match_id)
        join store.team_records as home on home.record_id = m.home_record_id
        where e.period between 1 and 4 and e.provider_player_id is not null
            and case d.provider
                when 'wyscout' then qualifiers ?| array['1701', '1702', '1703']
                when 'statsbomb' then qualifiers @? '$.*.card'
                else e.provider_type_id = 17 and qualifiers ?| array['31', '32', '33']
            end
    """)


def _add_trained_fits() -> None:
    op.create_table(
        "trained_fits",
        _owner("fit_id", "store.fits.fit_id", "trained_fits_fit_id_fkey"),
        sa.Column("learned", postgresql.JSONB(), nullable=False),
        sa.PrimaryKeyConstraint("fit_id", name="trained_fits_pkey"),
        schema="store",
    )
    for name in ("settings", "iterations", "residual"):
        op.alter_column("fits", name, nullable=True, schema="store")
    op.execute("""
        insert into store.trained_fits select fit_id, learned from store.fits where settings = '{}'
    """)
    op.execute("""
        update store.fits set settings = null, iterations = null, residual = null
        where settings = '{}'
    """)
    op.drop_column("fits", "learned", schema="store")


def _owner(name: str, target: str, key_name: str) -> sa.Column[int]:
    key = sa.ForeignKey(target, name=key_name, ondelete="cascade")
    return sa.Column(name, sa.Integer(), key, autoincrement=False)
