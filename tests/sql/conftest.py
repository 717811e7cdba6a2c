import pytest


@pytest.fixture
def db(empty_db):
    """Tests here are about making, upgrading and restoring the schema, so they start without it."""
    return empty_db
