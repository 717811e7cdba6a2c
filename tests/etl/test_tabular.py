import zipfile
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from touchline.core.errors import TouchlineError
from touchline.etl.documents import Document
from touchline.etl.imports.figures import ImportOptions, read_figures, season_year
from touchline.etl.imports.odds import read_odds
from touchline.etl.tabular.cells import CellError
from touchline.etl.tabular.dates import parse_dates
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.numbers import parse_numbers
from touchline.etl.tabular.reader import MAX_BYTES, read_table


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["7.81", "6.5", None], [7.81, 6.5, None]),
        (["7,81", "1,234"], [7.81, 1.234]),
        (["96,000,000", "1,234"], [96e6, 1234]),
        (["1.234", "96.000.000"], [1234, 96e6]),
        (["1.234,5", "2"], [1234.5, 2]),
        (["€7.5m", "€ 900K", "1 200 000 EUR", 5], [7.5e6, 9e5, 1.2e6, 5]),
        (["9.6E+07", "0.125", "\N{MINUS SIGN}1"], [9.6e7, 0.125, -1]),
    ],
)
def test_numbers_as_people_type_them(cells, expected):
    assert parse_numbers(cells) == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["5", "1,234"], "two ways"),
        (["7.5", "7,5"], "'.' for decimals"),
        (["€5m", "£4m"], "another currency"),
        (["5", "five"], "not a number"),
        (["5", "1e999"], "too large"),
        (["5", date(2024, 7, 5)], "not a number"),  # a spreadsheet's idea of 7.5
    ],
)
def test_a_doubtful_number_is_refused(cells, message):
    with pytest.raises(CellError, match=message) as error:
        parse_numbers(cells)
    assert error.value.row == 1


@given(st.lists(st.integers(0, 10**11), min_size=1), st.booleans())
def test_money_survives_either_convention(cents, is_continental):
    written = [f"{amount / 100:,.2f}" for amount in cents]
    swap = str.maketrans(",.", ".," if is_continental else ",.")
    assert parse_numbers([text.translate(swap) for text in written]) == [c / 100 for c in cents]


@given(
    st.lists(st.dates(date(1980, 1, 1), date(2020, 1, 1))),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%y", "%d %b %Y", "%B %d, %Y"]),
)
def test_one_row_settles_how_a_column_of_dates_is_read(days, spelling):
    days = [*days, date(1999, 12, 31)]
    assert parse_dates([day.strftime(spelling) for day in days], is_past=True) == days


@pytest.mark.parametrize("cells", [["01/02/2024"], ["13/02/2024", "02/13/2024"], ["May 2020"]])
def test_a_doubtful_date_is_refused(cells):
    with pytest.raises(CellError):
        parse_dates(cells)


def test_seasons_are_known_by_the_year_that_they_began():
    assert {season_year(s) for s in ("2017", "2017/18", "2017-2018", "17/18")} == {2017}
    assert {season_year(s) for s in ("18", "2017/19", "spring")} == {None}


CLEAN = "player,club,dob,market value,contract end\nJoël N'Gé,Ash,1999-02-13,7500000,2027\n"


def prices(file, **layout):
    return read_figures(file, "price", ImportOptions(**layout))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffScouting list;;\r\n\r\nClub;PLAYER;Market Value (€);Date of birth;Contract\r\n"
        ";;\r\nAsh ; Joël  N'Gé;7,5m;13.02.1999;30.06.2027\r\n",
        "Name\tTeam\tBorn\tValue\tcontract_length\tWage\n"
        "Joël N&#39;Gé\tAsh\t36204\t7,500,000\t2027.0\tNA\nNo Price\tAsh\t\t0\t\t-\n",
        CLEAN + CLEAN,
    ],
)
def test_a_table_as_people_save_it(tmp_path, text):
    (tmp_path / "clean.csv").write_text(CLEAN, "utf-8")
    (tmp_path / "saved.csv").write_text(text, "utf-8", newline="")
    [row] = prices(tmp_path / "clean.csv")
    assert (row["market_value"], row["contract_end"]) == (7.5e6, date(2027, 6, 30))
    assert prices(tmp_path / "saved.csv") == [row]


@pytest.mark.parametrize(
    ("encoding", "separator"), [("cp1252", ";"), ("utf-16", "\t"), ("latin-1", ","), ("utf-8", ",")]
)
@pytest.mark.parametrize("name", ["Joël Ødegård", "Ñ", "Éder Müller-Weiß"])
def test_the_encodings_that_spreadsheets_save(tmp_path, encoding, separator, name):
    data = f"player,value\r\n{name},£5m\r\n".replace(",", separator).encode(encoding)
    (tmp_path / "list.csv").write_bytes(data)
    [row] = read_figures(tmp_path / "list.csv", "price", ImportOptions())
    assert (row["name"], row["market_value"]) == (name, 5e6)
    layout = TableFormat("names", {"player": ["player"], "value": ["value"]}, ["player", "value"])
    assert list(read_table(Document("list", data, None), [layout]).texts("player")) == [name]


def test_a_workbook_with_a_cover_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Confidential"])
    sheet = book.create_sheet("List")
    sheet.append([])
    sheet.append([None, "Spieler", "Club", "DOB", "Marktwert", "Contract end"])
    sheet.append([None, "Joël N'Gé", "Ash", datetime.fromisoformat("1999-02-13"), 7.5e6, 2027])
    book.save(tmp_path / "list.xlsx")
    (tmp_path / "clean.csv").write_text(CLEAN, "utf-8")
    columns = {"name": "spieler", "market_value": "Marktwert"}
    assert prices(tmp_path / "list.xlsx", columns=columns) == prices(tmp_path / "clean.csv")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"player,cost\nA,1", "no row has the headings of .*player name; market value or wage"),
        (b"player,value\nA,1\n\nB,lots", "line 4: value: 'lots' is not a number"),
        (b"player,value\nA,1,500,000", "line 2: has more cells than headings"),
        (b'player,value\n"A,1\nB,2', "is a quote left open"),
        (b"player,value,Value\nA,1,2", "two columns have the heading"),
        (b"player,value\n,1", "line 2: the player's name is missing"),
        (b"player,value\nA,-1", "line 2: value is negative"),
        (b"player,value,season\nA,1,18", "line 2: cannot tell when season '18' began"),
        (b"player,value\n", "no row has a price"),
    ],
)
def test_a_bad_table_names_file_line_and_field(tmp_path, content, message):
    (tmp_path / "bad.csv").write_bytes(content)
    with pytest.raises(TouchlineError, match=f"bad.csv.*{message}"):
        prices(tmp_path / "bad.csv")


def test_workbooks_that_are_damaged_or_too_large(tmp_path):
    file = tmp_path / "list.xlsx"
    file.write_text(CLEAN)
    with pytest.raises(TouchlineError, match="not a readable workbook"):
        prices(file)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(MAX_BYTES + 1))
    with pytest.raises(TouchlineError, match="larger than the limit"):
        prices(file)


def test_both_layouts_of_odds(tmp_path):
    (tmp_path / "main.csv").write_text(
        "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR,B365H,B365D,B365A,PSH,PSD,PSA,BbAHh\n"
        "X1,02/03/18,Ash,Elm,2,1,H,1.5,4,7,,,,-1\n,,,,,,,,,,,,,\n"
    )
    (tmp_path / "extra.csv").write_text(
        "Country,League,Season,Date,Time,Home,Away,HG,AG,Res,AvgCH,AvgCD,AvgCA\n"
        "Nowhere,First,2018,02/03/2018,18:00,Ash,Elm,2,1,H,1.5,4,7\n"
    )
    match = {"played_on": date(2018, 3, 2), "home_name": "Ash", "away_name": "Elm"}
    match |= {"home_goals": 2, "away_goals": 1}
    assert read_odds(tmp_path / "main.csv") == [
        match | {"division": "X1", "offers": {"B365": [1.5, 4, 7]}}
    ]
    assert read_odds(tmp_path / "extra.csv") == [
        match | {"division": "Nowhere First", "offers": {"AVGC": [1.5, 4, 7]}}
    ]


FRAMES = TableFormat("frames", {"x": ["x"], "y": ["y"]}, ["x", "y"])


def written_by_a_program(text):
    return read_table(Document("frames", text.encode(), None), [FRAMES]).numbers("x").tolist()


def test_a_programs_table_has_the_same_numbers_and_no_money():
    assert written_by_a_program("x,y\n1.234,0\n-2e1,0\n5.,0") == [1.234, -20, 5]
    assert written_by_a_program("x;y\n1,234;0\n0,5;0") == [1.234, 0.5]
    for cell, message in [
        ("12m", "not a number"),
        ("€5", "not a number"),
        ("1 2", "not a number"),
        ('"1,089"', "two ways"),
    ]:
        with pytest.raises(TouchlineError, match=f"line 3: x: .*{message}"):
            written_by_a_program(f"x,y\n1,0\n{cell},0")


def test_an_import_may_be_parquet(tmp_path):
    (tmp_path / "clean.csv").write_text(CLEAN, "utf-8")
    pd.read_csv(tmp_path / "clean.csv", parse_dates=["dob"]).to_parquet(tmp_path / "list.parquet")
    assert prices(tmp_path / "list.parquet") == prices(tmp_path / "clean.csv")
