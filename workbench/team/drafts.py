"""Unsaved text, kept under .cgw/drafts so that it outlives a crash.

Each running app has one file and holds a lock on it. A file that nobody locks is a crash's.
"""

import contextlib
import json
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from workbench.support.files import write_files
from workbench.team.journal import STATE_FOLDER, state_folder

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT = 1


class Draft(NamedTuple):
    """One file's unsaved text."""

    text: str
    base: str
    """The saved text that it was an edit of."""


def _lock(path: Path) -> "BaseFileLock":
    from filelock import FileLock  # Imported late: the first paint does not need it.

    return FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)


class Drafts:
    """This app's draft file, and those that crashes have left."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._name = f"{uuid.uuid4().hex}.json"
        self._held: BaseFileLock | None = None

    @property
    def _own(self) -> Path:
        return self.root / STATE_FOLDER / "drafts" / self._name

    def keep(self, drafts: Mapping[str, Draft]) -> None:
        """Replace this app's drafts. With none, its file goes."""
        if drafts:
            state_folder(self.root, "drafts")
            if self._held is None:
                self._held = _lock(self._own)
                self._held.acquire()
            write_files({self._own: json.dumps({"v": FORMAT, "files": drafts})}, "The draft")
        elif self._held:
            self._own.unlink(missing_ok=True)
            self._held.release()
            self._held = None
            self.discard(self._own)

    def let_go(self) -> None:
        """Any drafts stay behind, for the next start to offer."""
        if self._held:
            self._held.release()

    def abandoned(self) -> list[tuple[Path, dict[str, Draft]]]:
        """Newest first."""
        found = []
        for path in set(self._own.parent.glob("*.json")) - {self._own}:
            # Locked by a running app, or damaged: either way it is left alone.
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError), _lock(path):
                stored = json.loads(path.read_bytes())
                if stored["v"] <= FORMAT:
                    files = {
                        name: Draft(*map(str, each)) for name, each in dict(stored["files"]).items()
                    }
                    found.append((path.stat().st_mtime, path, files))
        return [(path, files) for _, path, files in sorted(found, reverse=True)]

    @staticmethod
    def discard(path: Path) -> None:
        for each in (path, path.with_suffix(".lock")):
            with contextlib.suppress(OSError):
                each.unlink()
