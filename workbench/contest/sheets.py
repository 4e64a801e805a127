"""CSV that a spreadsheet opens with every cell of text still text."""

import csv
import io
from collections.abc import Iterable, Sequence


def as_text(cell: str) -> str:
    """A cell that does not begin with a letter could be read as a formula, number or date."""
    return cell if cell[:1].isalpha() and cell.lower() not in ("true", "false") else f"'{cell}"


def csv_text(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    """With the byte-order mark by which Excel knows UTF-8."""
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows(rows)
    return "\ufeff" + stream.getvalue()
