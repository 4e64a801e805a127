"""Who handed in each thing in a download, and when, as the learning platforms write it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import yaml

from workbench.support.errors import InputError
from workbench.support.files import read_text

GRADESCOPE_FILE = "submission_metadata.yml"
_MOODLE = re.compile(r"(?P<who>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+-\d+) - (?P<who>.+?) - (?P<time>(?:(?! - ).)*\d{4}.*?)(?: - (?P<file>.+))?"
)
_BLACKBOARD = re.compile(r"(?P<id>.+_.+?)_attempt_(?P<order>[-\d]{19})_?(?P<file>.*)")
_CANVAS = re.compile(r"(?P<who>.+?)_(?:(?i:late)_)?(?P<id>\d+)_(?P<order>\d+)_(?P<file>.+)")
_CANVAS_ANONYMOUS = re.compile(
    r"(?:(?i:late)_)?(?P<who>anon_(?P<id>[^\W_]+))_(?P<order>\d+)_(?P<file>.+)"
)
_UPLOADED_AGAIN = re.compile(r"-\d+(?=(\.\w+)?$)")


class Label(NamedTuple):
    """What a platform says about an upload."""

    who: str
    owner: str
    """The same for all uploads of one student or group, and for no others."""
    file: str
    """As the student named it. Empty for a folder of files."""
    order: int = 0
    """Higher for a later upload, and 0 where the platform does not say."""
    names: tuple[str, ...] = ()
    """More names and logins of those who handed it in."""
    number: str = ""
    """Canvas's for the student. There `order` counts files, and not whole uploads."""


def labels_of(paths: Sequence[Path]) -> dict[Path, Label]:
    """For the things in one folder. Those that no platform named are left out."""
    listing = next((_gradescope(path) for path in paths if path.name == GRADESCOPE_FILE), {})
    # Blackboard joins a title and a login with "_", and either may hold more of them.
    heads = {found["id"] for path in paths if (found := _BLACKBOARD.fullmatch(path.name))}
    columns = zip(*(head.split("_")[:-1] for head in heads), strict=False) if len(heads) > 1 else ()
    title = "_".join(each[0] for each in takewhile(lambda parts: len(set(parts)) == 1, columns))
    labels = {path: listing.get(path.name) or _label(path, title) for path in paths}
    return {path: label for path, label in labels.items() if label}


def _label(path: Path, title: str) -> Label | None:
    name = path.name
    if found := _MOODLE.fullmatch(name):
        return Label(
            found["who"], f"{found['who']}_{found['id']}", "" if path.is_dir() else found["file"]
        )
    if found := _BRIGHTSPACE.fullmatch(name):
        who, order = found["who"], _brightspace_order(found["time"].removesuffix(".zip"))
        file = found["file"] or ("" if path.is_dir() else name)
        return Label(who, found["id"], file, order, (*who.split(" - "),))  # A group, then a member.
    if path.is_dir():
        return None
    if found := _BLACKBOARD.fullmatch(name):
        head, order = found["id"], int(found["order"].replace("-", ""))
        longest = head.partition("_")[2]
        login = head.removeprefix(f"{title}_") if title else longest
        return Label(login, head, found["file"], order, (longest,))
    if found := _CANVAS_ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name):
        # Canvas calls the second upload of S1.gr S1-1.gr.
        file = _UPLOADED_AGAIN.sub("", found["file"], count=1)
        who, number = found["who"], found["id"]
        return Label(who, f"{who}_{number}", file, int(found["order"]), number=number)
    return None


def _brightspace_order(time: str) -> int:
    """A file's name has no room for the colon, so 1:10 is written 110."""
    day, _, clock = re.sub(r"(\d\d?)\D?(\d\d [AP]M)$", r"|\1:\2", time).partition(" |")
    for shape in ("%b %d, %Y", "%B %d, %Y", "%d %B, %Y", "%d %B %Y", "%d %b %Y"):
        with suppress(ValueError):
            return int(f"{datetime.strptime(f'{day} {clock}', f'{shape} %I:%M %p'):%Y%m%d%H%M}")
    return 0


def _gradescope(path: Path) -> dict[str, Label]:
    """By the name of each submission's folder."""
    labels = {}
    try:
        # This loader makes only strings, lists and tables, whatever Ruby's tags ask for.
        for name, about in yaml.load(read_text(path, path.name), yaml.BaseLoader).items():
            people = about[":submitters"]
            names = [each[":name"] for each in people]
            logins = [each.get(key, "") for each in people for key in (":email", ":sid")]
            order = int("0" + re.sub(r"\D", "", about.get(":created_at", ""))[:14])
            known = tuple(filter(None, map(str.strip, [*names, *logins])))
            labels[name] = Label(" and ".join(names) or name, name, "", order, known)
    except (yaml.YAMLError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(
            f"{path.name} does not list each submission's :submitters, as Gradescope's does. "
            "Export the submissions again."
        ) from None
    return labels
