"""The team's judgments: thumbs on sentences, and pinned parses."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree, build_tree
from workbench.support.limits import MAX_SENTENCE_WORDS
from workbench.team.journal import append_record, read_records, records_text

MARKS_FILE = "marks.jsonl"
CONTEST_MARKS_FILE = "contest-marks.jsonl"
"""The judges' verdicts. With a name of its own, it can be dropped in and replace nothing."""
PINS_FILE = "pins.jsonl"

Marks = dict[str, bool]
"""Sentence text to True for thumbs-up and False for thumbs-down, oldest first."""

_NAMES = {True: "up", False: "down", None: "clear"}


def read_marks(root: Path) -> Marks:
    marks: Marks = {}
    records = read_records(root / CONTEST_MARKS_FILE) + read_records(root / MARKS_FILE)
    for record in sorted(records, key=lambda record: str(record.get("time", ""))):
        sentence, mark = record.get("sentence"), record.get("mark")
        if isinstance(sentence, str) and mark in _NAMES.values():
            marks.pop(sentence, None)
            if mark != "clear":
                marks[sentence] = mark == "up"
    return marks


def store_mark(root: Path, sentence: str, good: bool | None) -> None:
    """None clears the mark."""
    append_record(root, root / MARKS_FILE, {"sentence": sentence, "mark": _NAMES[good]})


def marks_text(marks: Marks) -> str:
    """A whole file of marks, all made now."""
    return records_text({"sentence": text, "mark": _NAMES[good]} for text, good in marks.items())


def read_pins(root: Path) -> dict[str, Tree]:
    """Sentence text to its preferred tree, a tree of S1."""
    pins: dict[str, Tree] = {}
    for record in read_records(root / PINS_FILE):
        with contextlib.suppress(LookupError, TypeError, ValueError, AssertionError):  # Damaged.
            sentence, flat = str(record["sentence"]), record["tree"]
            if flat is None:
                pins.pop(sentence, None)
            else:
                pins[sentence] = build_tree(flat)
    return pins


def store_pin(root: Path, sentence: str, tree: Tree | None) -> None:
    """None takes the pin away."""
    append_record(
        root, root / PINS_FILE, {"sentence": sentence, "tree": tree.flat() if tree else None}
    )


def marked_sentences(marks: Mapping[str, bool], good: bool) -> list[Words]:
    """Less any that is too long to parse."""
    split = (tuple(text.split()) for text, mark in marks.items() if mark is good)
    return [words for words in split if len(words) <= MAX_SENTENCE_WORDS]
