"""Append-only JSON lines, which survive a crash, a second writer and a git merge."""

import json
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from workbench.grammar.problem import InputError

FORMAT = 1

Record = dict[str, Any]


def append_record(path: Path, record: Record) -> None:
    stamped = {"v": FORMAT, "time": datetime.now(UTC).isoformat(timespec="microseconds"), **record}
    line = json.dumps(stamped).encode() + b"\n"
    try:
        with path.open("a+b", buffering=0) as stream:
            if stream.seek(0, os.SEEK_END):
                stream.seek(-1, os.SEEK_END)
                if stream.read(1) != b"\n":  # A crash left half a line: do not join it.
                    line = b"\n" + line
            if stream.write(line) != len(line):
                raise OSError(0, "the disk is full")
    except OSError as error:
        raise InputError(
            f"{path.name} could not be written: {error.strerror}. "
            "Check the disk's free space and the folder's permissions, then try again."
        ) from None


def read_records(path: Path) -> list[Record]:
    """Oldest first. A damaged line costs only itself."""
    try:
        lines = path.read_bytes().splitlines()
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    records = []
    for number, line in enumerate(lines, 1):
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
