import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.database import cli
from support.feeds.wyscout import event, events_file, matches_file, players_file
from tests.etl.test_documents import zipped

PUBLISHED = {
    "15073685": b'[{"name": "League", "wyId": 364, "format": "Domestic league", "area": {}}]',
    "15073697": b'[{"wyId": 1, "name": "Hosts", "officialName": "Hosts FC"}]',
    "15073721": players_file({104: "MD"}),
    "14464622": zipped(**{"matches_England.json": matches_file()}),
    "14464685": zipped(**{"events_England.json": events_file(event(104, 85))}),
}


@pytest.fixture
def mirror():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            _, stage, number = self.path.split("/")
            if stage == "files":  # the real addresses redirect too
                self.send_response(302)
                self.send_header("Location", f"/storage/{number}")
                return self.end_headers()
            server.served.append(number)
            self.send_response(200)
            self.send_header(
                "Content-Length", str(len(server.files[number]) + server.missing_bytes)
            )
            self.end_headers()
            return self.wfile.write(server.files[number])

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.files, server.served, server.missing_bytes = dict(PUBLISHED), [], 0
    server.url = f"http://127.0.0.1:{server.server_port}/files"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


def test_what_it_fetches_can_be_rated(db, mirror, tmp_path):
    assert "CC BY 4.0" in cli("download", "wyscout", tmp_path / "w", "--url", mirror.url).stderr
    db.run_and_accept(tmp_path / "w")
    assert len(db.player("numero104")) == 1


def test_a_failure_leaves_no_bad_file_and_a_second_try_fetches_the_rest(mirror, tmp_path):
    download = "download", "wyscout", tmp_path, "--url", mirror.url
    mirror.missing_bytes = 5
    assert "closed early" in cli(*download, status=1).stderr
    assert not list(tmp_path.iterdir())

    mirror.missing_bytes, mirror.files["14464685"] = 0, b"<html>Try later</html>"
    assert "events.zip" in cli(*download, status=1).stderr
    assert len(list(tmp_path.iterdir())) == 4

    mirror.files, mirror.served = PUBLISHED, []
    cli(*download)
    assert mirror.served == ["14464685"]
