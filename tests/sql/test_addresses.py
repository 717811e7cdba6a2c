import pytest
from hypothesis import given
from hypothesis import strategies as st
from psycopg2.extensions import parse_dsn

from touchline.core.errors import TouchlineError
from touchline.sql.address import parse_url, plain_url


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://ann:p%40ss%20w@db.test:5433/club?options=-c%20search_path%3Da%2Bb",
        "postgres://one.test:1,two.test:2/club?target_session_attrs=read-write",
        "postgresql://[::1]:5432/club?password=secret",
        "postgresql:///my%20club?host=/run/postgresql&port=5433",
        "host=db.test dbname=club user=ann password='a b'",
    ],
)
def test_libpq_reads_back_what_it_was_given(address):
    assert parse_dsn(plain_url(parse_url(address))) == parse_dsn(address)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1))
def test_any_password_survives(password):
    url = parse_url("postgresql://ann@db.test/club").set(password=password)
    assert parse_url(plain_url(url)).password == password


@pytest.mark.parametrize("password", ["sec@ret", "sec/ret", "12/secret", "sec%ret"])
def test_a_password_that_lacks_its_escapes_is_not_repeated(password):
    with pytest.raises(TouchlineError, match="write @ as %40") as error:
        parse_url(f"postgresql://ann:{password}@db.test/club")
    assert "sec" not in str(error.value)
