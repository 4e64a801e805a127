"""A ballot: a CSV file that a judge fills in the judging screen or in a spreadsheet."""

import csv
import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from workbench.contest.sheets import as_text, csv_text
from workbench.grammar.problem import BrokenFiles, Problem
from workbench.grammar.wording import shortened
from workbench.team.files import read_text, write_files

COLUMNS = ("id", "sentence", "grammatical")
_VERDICTS = {
    **dict.fromkeys(["y", "yes", "1", "true"], True),
    **dict.fromkeys(["n", "no", "0", "false"], False),
    "": None,
}


class Row(NamedTuple):
    """One sentence on a ballot."""

    number: int
    """As the spreadsheet counts them, from 1."""
    id: str
    sentence: str
    verdict: bool | None


def blank_ballot(items: Mapping[str, str]) -> str:
    return csv_text([COLUMNS, *([key, as_text(sentence), ""] for key, sentence in items.items())])


def ballot_fault(path: Path, row: int, message: str) -> BrokenFiles:
    prefix = f"Row {row}: " if row else ""
    return BrokenFiles([Problem(str(path), row, "ballot", "error", prefix + message)])


@dataclass(frozen=True)
class Sheet:
    """The whole table is kept, so that saving loses no title or extra column."""

    path: Path
    table: list[list[str]]
    delimiter: str
    heading: int
    """The number of the row that names the columns."""

    def _column(self, name: str) -> int:
        return _names(self.table[self.heading - 1]).index(name)

    def rows(self) -> list[Row]:
        columns, rows, seen = [*map(self._column, COLUMNS)], [], set()
        for number, cells in enumerate(self.table[self.heading :], self.heading + 1):
            key, sentence, answer = (
                " ".join(cells[at].split()) if at < len(cells) else "" for at in columns
            )
            if not (key or sentence or answer):
                continue
            if answer.lower() not in _VERDICTS:
                message = (
                    f'"{shortened(answer)}" is not an answer. Write y or n under "grammatical".'
                )
                raise ballot_fault(self.path, number, message)
            if not key or key in seen:
                cause = f"The id {key} is used twice" if key else "The id is missing"
                raise ballot_fault(self.path, number, f"{cause}. Restore the row, or delete it.")
            seen.add(key)
            rows.append(Row(number, key, sentence.removeprefix("'"), _VERDICTS[answer.lower()]))
        return rows

    def store(self, key: str, verdict: bool | None) -> None:
        row = next((row for row in self.rows() if row.id == key), None)
        if row is None:
            raise ballot_fault(self.path, 0, f"The row {key} is gone. Open the ballot again.")
        cells, column = self.table[row.number - 1], self._column("grammatical")
        cells += [""] * (column + 1 - len(cells))
        cells[column] = {True: "y", False: "n", None: ""}[verdict]
        # A spreadsheet may have dropped the apostrophe that keeps a sentence text.
        at = self._column("sentence")
        for each in self.rows():
            if each.sentence:
                self.table[each.number - 1][at] = as_text(each.sentence)
        write_files({self.path: csv_text(self.table, self.delimiter)})


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def read_sheet(path: Path) -> Sheet:
    text = read_text(path)
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            table = list(reader)
        except csv.Error:
            message = "A quotation mark is not closed. Save the ballot again as CSV."
            raise ballot_fault(path, reader.line_num, message) from None
        for number, cells in enumerate(table, 1):
            if set(COLUMNS) <= set(_names(cells)):
                return Sheet(path, table, delimiter, number)
    message = f"No row names the columns {', '.join(COLUMNS)}. Put that row back, and save as CSV."
    raise ballot_fault(path, 1, message)
