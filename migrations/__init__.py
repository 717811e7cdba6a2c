"""Alembic revisions: the only thing that changes the schema."""
