"""The adapter from kloppy's events, on the samples that come with kloppy."""

from importlib.resources import files

import pytest

from touchline.core.errors import TouchlineError

pytestmark = pytest.mark.slow
SAMPLES = files("kloppy") / "tests" / "files"
TOLD = {"competition": "Cup", "season": "2030/31"}
IMPECT = [SAMPLES / f"impect_{name}.json" for name in ("events", "lineups", "squads", "players")]
SOUND = """
    select provider, home_event_goals, away_event_goals, is_held,
        (select count(*) from findings where match_id = matches.match_id)
    from matches order by 1
"""


def test_files_and_datasets_are_rated_alike(db):
    from kloppy import datafactory

    file = SAMPLES / "datafactory_events.json"
    db.cli("import", "kloppy", "DataFactory", file, "--competition", "Cup", "--season", "2030/31")
    report = db.import_kloppy(datafactory.load(file), **TOLD)
    assert dict(report.loading.outcomes) == {"unchanged": 1}
    with pytest.raises(TouchlineError, match="give --date"):
        db.import_kloppy("impect", *IMPECT, **TOLD)
    db.import_kloppy("impect", *IMPECT, **TOLD, date="2030-08-17")
    assert db.rows(SOUND) == [("datafactory", 4, 2, False, 0), ("impect", 5, 2, False, 0)]
    assert db.value("select min(x) from shots") > 50
    assert db.value("select count(*) from appearances where is_starter") == 44


def test_what_kloppy_should_not_be_given(db, tmp_path):
    from kloppy import opta

    (tmp_path / "a.xml").write_text('<!DOCTYPE a [<!ENTITY e "e">]><PutDataRequest/>')
    with pytest.raises(TouchlineError, match=r"a\.xml: declares a DOCTYPE"):
        db.import_kloppy("sportec", tmp_path / "a.xml", tmp_path / "a.xml", **TOLD)
    with pytest.raises(TouchlineError, match="kloppy cannot read"):
        db.import_kloppy("datafactory", IMPECT[1], **TOLD)
    with pytest.raises(TouchlineError, match="`run` reads"):
        db.import_kloppy(opta.load(SAMPLES / "opta_f7.xml", SAMPLES / "opta_f24.xml"), **TOLD)
