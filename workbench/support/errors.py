"""What goes wrong: problems in the user's input, and cgw's own crashes."""

import platform
import tempfile
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "info"]
LineEdit = tuple[str, int, tuple[str, ...]]
"""A file, a line's number, and the lines to put in its place."""


class Mend(NamedTuple):
    """The obvious way to be rid of a problem."""

    label: str
    lines: tuple[LineEdit, ...] = ()
    rename_to: str = ""
    """A new name for the problem's file."""
    tag: str = ""
    """A tag to give to the words that the vocabulary file suggests it for."""
    meant: str = ""
    """The name that a respelling writes."""


@dataclass(frozen=True)
class Problem:
    """One cause. Lines and columns count from 1; 0 stands for the whole file or line."""

    file: str
    line: int
    code: str
    severity: Severity
    message: str
    column: int = 0
    length: int = 0
    mend: Mend | None = None

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.file else self.message


class InputError(Exception):
    """Input that cannot be used. The message gives the cause and the next step."""


class BrokenFiles(InputError):
    """Files or lines that cannot be read, so that no score would be right."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        shown, others = self.problems[:10], self.problems[10:]
        return "\n".join(map(str, shown)) + (f"\n... and {len(others):,} more." if others else "")


class BadLine(Exception):
    """A fault inside one line, found before its file and number are known."""

    def __init__(
        self, message: str, offset: int, length: int = 1, code: str = "syntax", meant: str = ""
    ) -> None:
        """`meant` is the line as it should be, where that is clear."""
        super().__init__(message)
        self.offset, self.length, self.code, self.meant = offset, length, code, meant

    def at(self, file: str, line: int) -> Problem:
        column = self.offset + 1
        message = f"Column {column}: {self}"
        mend = Mend("Write it so", ((file, line, (self.meant,)),)) if self.meant else None
        return Problem(file, line, self.code, "error", message, column, self.length, mend)


def report_fault(error: BaseException) -> str:
    """Save the traceback, and give a message that says where."""
    text = f"Python {platform.python_version()} on {platform.platform()}\n"
    text += "".join(traceback.format_exception(error))
    apology = f"cgw hit a fault of its own ({type(error).__name__}). Your text is safe."
    try:
        with tempfile.NamedTemporaryFile(
            "w",
            encoding="utf-8",
            errors="replace",
            prefix="cgw-fault-",
            suffix=".txt",
            delete=False,
        ) as file:
            file.write(text)
    except OSError:
        return f"{apology} Please report this:\n{text}"
    return f"{apology} Please report it, with the file {file.name}"
