"""Notices changes on disk by polling, which also works through links and on network drives."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


class FileWatcher:
    """Tells when some files have changed and then held still, so that none is read half-written."""

    def __init__(self) -> None:
        self._reported: list[object] = []
        self._latest: list[object] = []

    def has_changed(self, root: Path, names: Iterable[str]) -> bool:
        found: list[object] = [root.exists()]
        for name in names:
            with suppress(OSError):
                status = (root / name).stat()
                found.append((name, status.st_mtime_ns, status.st_size, status.st_ino))
        changed = found == self._latest and found != self._reported
        self._latest = found
        if changed:
            self._reported = found
        return changed


def renamed_folder(root: Path, identity: os.stat_result) -> Path | None:
    """The folder's new name, if it has been renamed where it stands."""
    with suppress(OSError):
        for sibling in () if root.is_dir() else root.absolute().parent.iterdir():
            with suppress(OSError):
                if os.path.samestat(sibling.stat(), identity):
                    return sibling
    return None
