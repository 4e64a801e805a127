"""The hidden folder .cgw, and append-only JSON lines that survive a crash and a git merge."""

import json
import os
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from workbench.support.errors import InputError
from workbench.support.files import patiently

STATE_FOLDER = ".cgw"
FORMAT = 1
_TAIL_BYTES = 8_192
_NOT_ASCII_IN_UTF_16 = b"\0\xfe\xff"
"""Records are ASCII. Without these bytes they read alike, however a shell has joined them."""
_TIME = re.compile(rb'"time": "([-\d]{10}T[:.\d]{15}\+00:00)"')
Record = dict[str, Any]


def state_folder(root: Path, part: str = "") -> Path:
    """Made if need be, and kept out of git. A team folder that has gone is not made again."""
    state = root / STATE_FOLDER
    try:
        if not (state / part).is_dir():
            state.mkdir(exist_ok=True)
            (state / part).mkdir(exist_ok=True)
            (state / ".gitignore").write_text("*\n", encoding="utf-8")
    except OSError as error:
        raise InputError(
            f"Cannot keep drafts and history in {state}: {error.strerror}. "
            "The team's folder must be there, in a place where you may write."
        ) from None
    return state / part


def _time_after(earlier: bytes) -> str:
    """Now, unless a teammate's clock runs ahead: a correction must not predate its mistake."""
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    return max([now, *(time.decode() for time in _TIME.findall(earlier))])


def append_record(root: Path, path: Path, record: Record, *, durable: bool = False) -> None:
    """`root` is the team's folder. Windows does not make appends atomic, hence the lock."""
    from filelock import FileLock  # Imported late: the first paint does not need it.

    try:
        with (
            FileLock(state_folder(root) / f"{path.name}.lock", timeout=5),
            patiently(lambda: path.open("a+b", buffering=0)) as stream,
        ):
            stream.seek(max(0, stream.seek(0, os.SEEK_END) - _TAIL_BYTES))
            tail = stream.read()
            line = json.dumps({"v": FORMAT, "time": _time_after(tail), **record}).encode() + b"\n"
            if tail and not tail.endswith(b"\n"):  # A crash left half a line: do not join it.
                line = b"\n" + line
            if stream.write(line) != len(line):
                raise OSError(0, "the disk is full")
            if durable:  # So that it outlasts a power cut too.
                os.fsync(stream.fileno())
    except OSError as error:
        raise InputError(
            f"{path.name} could not be written: {error.strerror or 'it is in use'}. "
            "Check the disk's free space and the folder's permissions, then try again."
        ) from None


def records_text(records: Iterable[Record]) -> str:
    now = _time_after(b"")
    return "".join(json.dumps({"v": FORMAT, "time": now, **record}) + "\n" for record in records)


def record_lines(path: Path) -> list[bytes]:
    try:
        return path.read_bytes().translate(None, _NOT_ASCII_IN_UTF_16).splitlines()
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None


def read_records(path: Path) -> list[Record]:
    """Oldest first. A damaged line costs only itself."""
    records = []
    for number, line in enumerate(record_lines(path), 1):
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(record, dict) and isinstance(record.get("v"), int):
            if record["v"] > FORMAT:
                raise InputError(f"{path.name}:{number}: written by a newer cgw. Upgrade cgw.")
            records.append(record)
    # A merge can put an older record after a newer one.
    return sorted(records, key=lambda record: str(record.get("time", "")))
