"""A database's address, read as libpq reads it and written so that libpq reads it back."""

import re
from urllib.parse import quote, urlencode

import psycopg2
import sqlalchemy as sa
from psycopg2.extensions import parse_dsn

from touchline.core.errors import TouchlineError

DRIVER = "postgresql+psycopg2"
# Whatever else in an address could prove that one is its user.
_CREDENTIALS = (
    "passfile",
    "sslcert",
    "sslkey",
    "sslpassword",
    "oauth_client_secret",
    "scram_client_key",
    "scram_server_key",
)


def parse_url(text: str) -> sa.URL:
    """Any address that psql takes. The user and the password end up in their own fields."""
    try:
        given = parse_dsn(re.sub(r"^postgres(ql)?\+\w+://", "postgresql://", text.strip()))
    except psycopg2.ProgrammingError:
        given = {}  # the error may repeat the password
    host, port, database = (given.get(name, "") for name in ("host", "port", "dbname"))
    # An unescaped @ or / in the password puts parts of it in these, which error messages repeat.
    is_garbled = "@" in host or not re.fullmatch(r"[\d,]*", port)
    if not given or is_garbled or ("@" in database and "user" not in given):
        raise TouchlineError(
            "the database address must look like postgresql://user:password@host:5432/database; "
            "in the password, write @ as %40, / as %2F and % as %25"
        )
    url = sa.URL.create(
        DRIVER,
        given.pop("user", None),
        given.pop("password", None),
        database=given.pop("dbname", None),
    )
    if re.fullmatch(r"[\w.:-]+", host) and "," not in port:
        url = url.set(host=given.pop("host"), port=int(given.pop("port", 0)) or None)
    return url.set(query=given)  # with several hosts, or a socket's folder


def plain_url(url: sa.URL) -> str:
    """The address as psql and BI tools take it, password included."""
    parameters = dict(url.query)
    if url.password and not url.username:
        parameters["password"] = url.password
    text = url.set(drivername="postgresql", query={}).render_as_string(hide_password=False)
    # SQLAlchemy would write a space as +, which libpq takes for a plus.
    return f"{text}?{urlencode(parameters, safe=',/', quote_via=quote)}" if parameters else text


def for_login(url: sa.URL, user: str, password: str, database: str) -> sa.URL:
    """The same server for another login, with nothing left of the first one's credentials."""
    url = url.difference_update_query(_CREDENTIALS)
    return url.set(username=user, password=password, database=database)
