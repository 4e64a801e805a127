"""The names that learning platforms and computers give to the things in a download."""

import re
from pathlib import Path
from typing import NamedTuple

_MOODLE = re.compile(r"(?P<who>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(r".+_(?P<id>(?P<who>[^_]+))_attempt_(?P<order>[-\d]{19})_?(?P<file>.*)")
_CANVAS = re.compile(
    r"(?P<who>.+?)_(?:(?i:late)_)?(?P<id>\d+)_(?P<order>\d+)_(?P<file>.+)",
)
_UPLOADED_AGAIN = re.compile(r"-\d+(?=(\.\w+)?$)")


class Label(NamedTuple):
    """What a platform put in front of a submission's own name."""

    who: str
    id: str
    file: str
    """As the student named it. Empty for a folder of files."""
    order: int = 0
    """Higher for a later upload."""


def label_of(path: Path) -> Label | None:
    if found := _MOODLE.fullmatch(path.name):
        return Label(found["who"], found["id"], "" if path.is_dir() else found["file"])
    if path.is_dir():
        return None
    if found := _BLACKBOARD.fullmatch(path.name):
        return Label(found["who"], found["id"], found["file"], int(found["order"].replace("-", "")))
    if found := _CANVAS.fullmatch(path.name):
        # Canvas calls the second upload of S1.gr S1-1.gr.
        file = _UPLOADED_AGAIN.sub("", found["file"], count=1)
        return Label(found["who"], found["id"], file, int(found["order"]))
    return None
