"""Arguments and output that the commands share."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from workbench.api.grammar import Grammar, load
from workbench.engine.jit import COMPILING, announcing, compile_kernels
from workbench.grammar.sentences import Sentence
from workbench.render.text import table_lines
from workbench.support.progress import watched
from workbench.support.wording import printable
from workbench.team.folder import START_SYMBOLS

if TYPE_CHECKING:
    from workbench.treebank.model import Model

Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="The team's folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
AsGiven = Annotated[
    bool, typer.Option("--as-given", help="Take the numbers as probabilities, unscaled.")
]
Start = Annotated[
    str | None, typer.Option(metavar="SYMBOL", help="Begin at this symbol, such as NP.")
]


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def note(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


def print_json(value: Any) -> None:
    json.dump(value, sys.stdout, indent=1, allow_nan=False)  # In pieces: a chart can be huge.
    print()


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    say(*table_lines(headings, rows))


def load_from(folder: Path, start: str | None = None) -> Grammar:
    """Load a folder, and say where its sentences begin if cgw had to work that out."""

    grammar = load(folder, start)
    team = grammar.team
    team.require_readable()
    if not (start or team.layout.start or team.start in START_SYMBOLS):
        note(f"Starting from {team.start}, since there is no {START_SYMBOLS[0]}.")
    return grammar


def typed_sentence(grammar: "Grammar | Model", typed: str) -> Sentence:
    sentence = Sentence(grammar.words(typed))
    if list(sentence.words) != typed.split():
        note(f"Read as: {sentence.text}")
    return sentence


@contextmanager
def working(*, may_be_small: bool = False) -> Iterator[Callable[[], None]]:
    """Show progress on stderr, and give a way to wipe it before other output. Ctrl+C cancels."""
    if not may_be_small:
        compile_kernels()
    interval = 0.2 if sys.stderr.isatty() else 5.0
    due, shown = time.monotonic() + 2 * interval, ""

    def show(step: str, done: int, total: int) -> None:
        nonlocal due, shown
        if step and time.monotonic() > due:
            due = time.monotonic() + interval
            line = printable(f"{step}: {done:,} of {total:,}" if total else step)
            if sys.stderr.isatty():
                print(f"\r{line:{len(shown)}}", end="", file=sys.stderr, flush=True)
                shown = line
            else:
                note(line)

    def wipe() -> None:
        nonlocal shown
        if shown:  # After Ctrl+C, the terminal has added ^C to it.
            print(f"\r{'':{len(shown) + len('^C')}}\r", end="", file=sys.stderr, flush=True)
        shown = ""

    try:
        with watched(show), announcing(lambda: note(f"{COMPILING}...")):
            yield wipe
    finally:
        wipe()
