"""The sketching page's server. It listens on loopback, and holds no connection to the database."""

from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from typing import Any

import msgspec
import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.core.extras import require_extra
from touchline.systems.shared import model_store

MAX_BODY = 1 << 20
_PAGES = {
    "/": ("sketch.html", "text/html"),
    "/sketch.js": ("sketch.js", "text/javascript"),
    "/sketch.css": ("sketch.css", "text/css"),
}

Answerer = Callable[[bytes], dict[str, Any]]


def answerer(connection: sa.Connection) -> Answerer:
    """Load the models, and return a function from a sketch's JSON to the ghosts' response."""
    require_extra("deep", "sketching")
    from touchline.systems.basketball.models.ghosts import Ghosts
    from touchline.systems.basketball.models.sketch import read_sketch, respond

    ghosts = Ghosts.from_stored(model_store.load(connection, "basketball", "ghosts"))
    shot_model = model_store.load(connection, "basketball", "shots").learned
    return lambda data: respond(read_sketch(data), ghosts, shot_model)


def sketch_server(answer: Answerer, port: int) -> ThreadingHTTPServer:
    """A server for the page, which passes each posted sketch to `answer`. Port 0 takes any free."""

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            if self._is_local():
                if self.path in _PAGES:
                    name, type = _PAGES[self.path]
                    self._send(HTTPStatus.OK, type, (files(__package__) / name).read_bytes())
                else:
                    self.send_error(HTTPStatus.NOT_FOUND)

        def do_POST(self) -> None:
            if not self._is_local():
                return
            size = self.headers.get("Content-Length", "")
            try:
                # Another site's page cannot send this type without leave, which we never give.
                if self.headers.get_content_type() != "application/json":
                    raise TouchlineError("send the sketch as application/json")
                if not size.isdecimal() or int(size) > MAX_BODY:
                    raise TouchlineError("the sketch is too large")
                status, body = HTTPStatus.OK, answer(self.rfile.read(int(size)))
            except TouchlineError as error:
                status, body = HTTPStatus.BAD_REQUEST, {"error": str(error)}
            self._send(status, "application/json", msgspec.json.encode(body))

        def log_message(self, format: str, *args: Any) -> None:
            """A line for each stroke of the pen would help nobody."""

        def _is_local(self) -> bool:
            """Refuse any other host name, since another site could point its own at loopback."""
            is_local = self.headers.get("Host", "").partition(":")[0] in ("127.0.0.1", "localhost")
            if not is_local:
                self.send_error(HTTPStatus.FORBIDDEN)
            return is_local

        def _send(self, status: HTTPStatus, type: str, body: bytes) -> None:
            self.send_response(status)
            self.send_header("Content-Type", f"{type}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Content-Security-Policy", "default-src 'self'; img-src data:")
            self.end_headers()
            self.wfile.write(body)

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)
