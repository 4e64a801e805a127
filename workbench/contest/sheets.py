"""CSV as spreadsheets save it, and CSV that they open with every cell of text still text."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from workbench.grammar.limits import MAX_SHEET_BYTES
from workbench.grammar.problem import BrokenFiles, Problem
from workbench.team.files import normalised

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
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_SHEET_BYTES + 1)
    except OSError as error:
        raise sheet_fault(path, 0, f"Cannot be read: {error.strerror}. Check the name.") from None
    if len(data) > MAX_SHEET_BYTES:
        limit = f"The limit for a CSV file is {MAX_SHEET_BYTES // 10**6} MB"
        raise sheet_fault(path, 0, f"{limit}. Is this the right file?")
    if data.startswith(_WORKBOOKS):
        raise sheet_fault(path, 0, "This is a workbook or a zip. Open it, and save it as CSV.")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:  # Excel's plain "CSV".
        return data.decode("cp1252", "replace")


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
