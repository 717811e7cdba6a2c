import json
import re
import shutil
import subprocess

import pytest
from lxml import html

from support.feeds.opta import as_ma3

pytestmark = pytest.mark.slow

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
NASTY = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def report(scouted, tmp_path_factory):
    file = tmp_path_factory.mktemp("report") / "season.html"
    assert "Simulated League 2026/2027" in scouted.cli("report", file).stderr
    return file


def data_of(page):
    return json.loads(page.get_element_by_id("data").text)


def test_it_needs_nothing_but_itself(report):
    page = html.parse(report).getroot()
    assert all(address.startswith(("#", "data:")) for *_, address, _ in page.iterlinks())
    assert len(page.xpath("//*[@id='model']//img")) == 6
    assert len(page.xpath("//*[@id='trust' or @id='teams']//img")) >= 4


def test_its_figures_are_the_databases(report, scouted):
    page = html.parse(report).getroot()
    strikers = scouted.top("ST", season="2026", min_minutes=840)
    rows = page.xpath("//h3[.='Strikers']/..//tbody/tr")
    assert [row[0].text_content() for row in rows] == list(strikers.player)

    players = data_of(page)["players"]
    best = players[int(rows[0].find(".//a").get("href").removeprefix("#player-"))]
    assert best["ratings"][0] == round(strikers.per90[0], 3)
    assert best["percentiles"][0] == pytest.approx(100 - 50 / len(strikers), abs=0.5)
    assert sum(best["map"]) / 1000 == pytest.approx(strikers.per90[0], abs=0.02)
    assert len(best["form"]) == strikers.matches[0]
    assert [players[page]["player"] for page, _ in best["similar"]] == list(
        scouted.similar(best["player"]).player
    )


@pytest.mark.skipif(not BROWSER, reason="no Chromium")
def test_a_players_page_is_drawn_in_a_browser(report, tmp_path):
    options = ["--headless", "--no-sandbox", f"--user-data-dir={tmp_path}", "--dump-dom"]
    done = subprocess.run([BROWSER, *options, f"{report.as_uri()}#player-3"], capture_output=True)
    page = html.fromstring(done.stdout.decode())
    player = data_of(page)["players"][3]
    assert page.get_element_by_id("name").text == player["player"]
    assert [len(page.get_element_by_id(id)) for id in ("map", "similar")] == [72, 10]
    assert len(page.xpath("//*[@id='form']/rect")) == len(player["form"])


def test_a_few_matches_with_markup_for_names(db, league, tmp_path):
    for file in sorted(league[0].glob("f24-*"))[:5]:
        ids = set(re.findall(r'player_id="(\d+)"', file.read_text()))
        ma3 = tmp_path / f"{file.stem}.json"
        ma3.write_bytes(as_ma3(file, {id: f"{NASTY} {id}" for id in ids}))
    db.run(tmp_path)
    db.report(tmp_path / "one.html", metric="i22")
    text = (tmp_path / "one.html").read_text("utf-8")
    assert "<img src=x" not in text and "Too few matches" in text
    assert NASTY in data_of(html.fromstring(text))["players"][0]["player"]
    assert "must end in .html" in db.cli("report", ma3, status=1).stderr
