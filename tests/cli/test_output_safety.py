"""Other people's text stays text, and a private file stays private."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from touchline.core.export import export, write_csv
from touchline.core.results import ResultSet


def saved(*cells):
    stream = io.StringIO(newline="")
    write_csv(ResultSet([str(number) for number in range(len(cells))], [cells]), stream)
    return stream.getvalue()


def test_a_carriage_return_does_not_split_a_row():
    assert saved("Ann\r=1+1", 2) == '0,1\n"Ann\r=1+1",2\n'


def test_a_spreadsheet_that_splits_at_semicolons_finds_no_formula():
    assert saved("Ann;=1+1", "Bo\t@SUM(A1)") == "0,1\nAnn;'=1+1,Bo\t'@SUM(A1)\n"


@given(st.lists(st.text('a=+@-"\r\n\t,; '), min_size=2, max_size=3))
def test_no_text_makes_a_row_or_a_formula(cells):
    _, row = csv.reader(io.StringIO(saved(*cells), newline=""))
    assert len(row) == len(cells)
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)


def test_an_escape_in_a_name_does_not_reach_the_terminal(db, tmp_path):
    (tmp_path / "a\x1b[2J\x9bb.xml").touch()
    stderr = db.cli("ingest", tmp_path, status=3).stderr
    assert "a [2J b.xml" in stderr


@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_an_export_keeps_the_permissions_of_the_file_that_it_replaces(tmp_path, mode):
    file, link = tmp_path / "wages.csv", tmp_path / "link.csv"
    file.touch(mode=mode)
    link.symlink_to(file)
    for path in (file, link):
        export(ResultSet(["name"], [[path.stem]]), path)
        assert file.read_text() == f"name\n{path.stem}\n" and file.stat().st_mode & 0o777 == mode
