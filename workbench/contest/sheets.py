"""CSV as spreadsheets save it, and CSV that they open with every cell of text still text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from workbench.support.encoding import decode
from workbench.support.errors import BrokenFiles, Problem
from workbench.support.files import normalised, read_bytes
from workbench.support.limits import MAX_SHEET_BYTES

Table = list[list[str]]

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NUMBER_OR_DATE = re.compile(rf"\d([-+\d\s.,:/%$€]|e(?=[-+\d])|[ap]m\b|{_MONTH})*", re.I)
_SMALL_NUMBER = re.compile(r"[1-9]\d{0,8}")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def as_text(cell: str) -> str:
    """With an apostrophe where a spreadsheet would make it a formula, a date or another number."""
    if cell[:1].isdigit():
        is_safe = bool(_SMALL_NUMBER.fullmatch(cell)) or not _NUMBER_OR_DATE.fullmatch(cell)
    else:
        is_safe = not cell or (cell[0].isalpha() and cell.lower() not in ("true", "false"))
    return cell if is_safe else f"'{cell}"


def csv_text(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    """With the byte-order mark by which Excel knows UTF-8."""
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows(rows)
    return "\ufeff" + stream.getvalue()


def sheet_fault(path: Path, row: int, message: str) -> BrokenFiles:
    prefix = f"Row {row}: " if row else ""
    return BrokenFiles([Problem(str(path), row, "sheet", "error", prefix + message)])


def _text_of(path: Path) -> str:
    data = read_bytes(path, str(path), MAX_SHEET_BYTES)
    if data.startswith(_WORKBOOKS):
        raise sheet_fault(path, 0, "This is a workbook or a zip. Open it, and save it as CSV.")
    return decode(data, str(path)).text


def tables_in(path: Path) -> Iterator[tuple[Table, str]]:
    """The file as each delimiter would split it. The caller knows the right one by its headings."""
    text = normalised(_text_of(path))
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            yield list(reader), delimiter
        except csv.Error:
            message = "A quotation mark is not closed. Save the file again as CSV."
            raise sheet_fault(path, reader.line_num, message) from None
