"""A ballot: a CSV file that a judge fills in the judging screen or in a spreadsheet."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from workbench.contest.sheets import Table, as_text, csv_text, sheet_fault, tables_in
from workbench.support.files import write_files
from workbench.support.wording import shortened

COLUMNS = ("id", "sentence", "grammatical")
# Excel writes TRUE and FALSE in its own language.
_VERDICTS = {
    **dict.fromkeys(["y", "yes", "1", "true", "wahr", "vrai", "verdadero", "vero", "waar"], True),
    **dict.fromkeys(["n", "no", "0", "false", "falsch", "faux", "falso", "onwaar"], False),
    "": None,
}


class BallotRow(NamedTuple):
    """One sentence on a ballot."""

    number: int
    """As the spreadsheet counts them, from 1."""
    id: str
    sentence: str
    verdict: bool | None


def blank_ballot(items: Mapping[str, str]) -> str:
    return csv_text([COLUMNS, *([key, as_text(sentence), ""] for key, sentence in items.items())])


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

    def rows(self) -> list[BallotRow]:
        columns, rows, seen = [*map(self._column, COLUMNS)], [], set()
        for number, cells in enumerate(self.table[self.heading :], self.heading + 1):
            key, sentence, answer = (
                " ".join(cells[at].split()) if at < len(cells) else "" for at in columns
            )
            if not (key or sentence or answer):
                continue
            answer = answer.strip("; ")
            if answer.lower() not in _VERDICTS:
                message = (
                    f'"{shortened(answer)}" is not an answer. Write y or n under "grammatical".'
                )
                raise sheet_fault(self.path, number, message)
            if not key or key in seen:
                cause = f"The id {key} is used twice" if key else "The id is missing"
                raise sheet_fault(self.path, number, f"{cause}. Restore the row, or delete it.")
            seen.add(key)
            rows.append(
                BallotRow(number, key, sentence.removeprefix("'"), _VERDICTS[answer.lower()])
            )
        return rows

    def store(self, key: str, verdict: bool | None) -> None:
        row = next((row for row in self.rows() if row.id == key), None)
        if row is None:
            raise sheet_fault(self.path, 0, f"The row {key} is gone. Open the ballot again.")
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


def _unjammed(cells: list[str]) -> list[str]:
    """Where Excel expects semicolons, it shows a whole row in column A and the judge uses B."""
    for used in range(1, len(cells) + 1):  # A semicolon in the sentence did split the row.
        row = next(csv.reader([";".join(cells[:used]).replace("\n", " ")]), [])
        if len(row) >= len(COLUMNS):
            typed = [cell for cell in (*row[2:], *cells[used:]) if cell.strip()]
            return row[:2] + (typed or [""])
    key, comma, _ = "".join(cells[:1]).partition(",")
    # The answer was typed over the second half of such a sentence.
    return [key, "", *([c for c in cells[1:] if c.strip()][:1] or [""])] if comma else cells


def _heading_in(table: Table) -> int:
    named = (n for n, cells in enumerate(table, 1) if set(COLUMNS) <= set(_names(cells)))
    return next(named, 0)


def read_sheet(path: Path) -> Sheet:
    for table, delimiter in tables_in(path):
        if heading := _heading_in(table):
            if delimiter == ",":  # Excel quotes a row that it took for one cell.
                table[heading:] = [_unjammed(c) if len(c) == 1 else c for c in table[heading:]]
            return Sheet(path, table, delimiter, heading)
        if delimiter != "," and (heading := _heading_in(apart := list(map(_unjammed, table)))):
            return Sheet(path, apart, delimiter, heading)
    message = f"No row names the columns {', '.join(COLUMNS)}. Put that row back, and save as CSV."
    raise sheet_fault(path, 1, message)
