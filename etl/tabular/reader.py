"""Tables out of files: CSV in any usual encoding and separator, xlsx, and Parquet."""

import csv
import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from touchline.core.errors import TouchlineError
from touchline.core.extras import require_extra
from touchline.etl.documents import MB, Document, Rejection, open_documents, printable
from touchline.etl.feed import FeedError
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.rows import MAX_COLUMNS, check_length, match_header, table_of
from touchline.etl.tabular.table import InputTable

MAX_BYTES = 100 * MB  # of a file that a user imports, once unpacked
ENCODINGS = ["utf-8", "cp1252", "latin-1"]
SEPARATORS = ",;\t|"


def read_table(document: Document, formats: Sequence[TableFormat]) -> InputTable:
    """Read a CSV or Parquet document, in the first of `formats` that fits. Raises FeedError."""
    if ".xlsx/" in document.path.lower():
        raise FeedError("is part of a workbook; save the table as CSV")
    read = _parquet if document.data.startswith(b"PAR1") else _csv
    table = read(document.data, formats)
    if table is None:
        raise _no_headings(formats)
    if not len(table) and not table.format.is_typed_by_hand:
        raise FeedError("has headings but no rows")
    return table


def read_tables(path: Path, format: TableFormat) -> list[InputTable]:
    """Each table in a file, a workbook or an archive that a user imports. Errors name the file."""
    tables = []
    with _errors_naming(printable(path)):
        if path.suffix.lower() in (".xls", ".xlsb", ".ods", ".numbers"):
            raise FeedError("is a workbook that we cannot read; save it as xlsx")
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            return _workbook(path, format)
        if path.is_file():
            _check_size(path.stat().st_size)
    for document in open_documents(path):
        with _errors_naming(document.path):
            if isinstance(document, Rejection):
                raise document.error
            _check_size(len(document.data))
            tables.append(replace(read_table(document, [format]), path=document.path))
    return tables


def _csv(data: bytes, formats: Sequence[TableFormat]) -> InputTable | None:
    """The table, with the first separator under which a row has the headings, or else None."""
    from bs4.dammit import UnicodeDammit  # slow to import

    # UTF-16 with its mark, or else the first of ENCODINGS that fits every byte.
    text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup or ""
    data = text.replace("\0", "").encode()  # StringIO would take four bytes for each letter
    del text
    for separator in SEPARATORS:
        lines = io.TextIOWrapper(io.BytesIO(data), "utf-8")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        try:
            table = table_of(((reader.line_num, row) for row in reader), formats, separator)
        except csv.Error as error:
            raise FeedError(str(error), f"line {reader.line_num}") from None
        if table is not None:
            return table
    return None


def _parquet(data: bytes, formats: Sequence[TableFormat]) -> InputTable | None:
    try:
        require_extra("parquet", "Parquet")
    except TouchlineError as error:
        raise FeedError(str(error)) from None
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(data))
        header = file.schema_arrow.names
        if not (found := match_header(header, formats)):
            return None
        format, fields = found
        check_length(file.metadata.num_rows, format)
        headings = {field: header[column] for field, column in fields.items()}
        if format.keeps_other_columns:
            headings = {name.upper(): name for name in header[:MAX_COLUMNS]} | headings
        columns = file.read(list(set(headings.values())), use_threads=False)
        cells = {field: columns[name].to_numpy() for field, name in headings.items()}
    except (pyarrow.ArrowException, OSError) as error:
        raise FeedError(f"is cut short or is not valid Parquet: {error}") from None
    return InputTable(format, headings, cells, np.arange(1, len(columns) + 1), unit="row")


def _workbook(path: Path, format: TableFormat) -> list[InputTable]:
    """A table for each worksheet. Those without the headings, such as a cover, are passed over."""
    import openpyxl  # slow to import

    tables = []
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(sum(member.file_size for member in archive.infolist()))
        with path.open("rb") as stream:
            for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # writers misstate them
                name = f"{printable(path)}, sheet {sheet.title}"
                rows = (row[:MAX_COLUMNS] for row in sheet.iter_rows(values_only=True))
                with _errors_naming(name):
                    table = table_of(enumerate(rows, 1), [format])
                if table is not None:
                    tables.append(replace(table, path=name))
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise FeedError(f"is not a readable workbook ({error})") from None
    if not tables:
        raise _no_headings([format])
    return tables


@contextmanager
def _errors_naming(name: str) -> Iterator[None]:
    """Put the file's name in front of what is wrong with it."""
    try:
        yield
    except FeedError as error:
        raise TouchlineError(f"{name}{', ' if error.place else ': '}{error}") from None


def _no_headings(formats: Sequence[TableFormat]) -> FeedError:
    wanted = ", or of ".join(format.describe() for format in formats)
    return FeedError(f"no row has the headings of {wanted}")


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise FeedError(f"is larger than the limit of {MAX_BYTES // MB} MB")
