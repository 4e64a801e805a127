"""Every saved state of a folder, under .cgw/. Texts are stored once each, named by their hash."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from workbench.support.errors import InputError
from workbench.support.files import read_exact, read_text, save_texts, write_files
from workbench.team.folder import Team
from workbench.team.journal import STATE_FOLDER, append_record, read_records, state_folder
from workbench.team.origins import Origin, record_edit

Figures = dict[str, float | None]


@dataclass(frozen=True)
class Version:
    """One saved state."""

    time: datetime
    note: str
    files: dict[str, str]
    """File name to the hash of its text."""
    figures: Figures = field(default_factory=dict)


def _hashes(texts: Mapping[str, str]) -> dict[str, str]:
    return {n: hashlib.sha256(t.encode(errors="replace")).hexdigest() for n, t in texts.items()}


class History:
    """The log of a folder's versions."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._latest: dict[str, str] | None = None

    @property
    def _log(self) -> Path:
        return self.root / STATE_FOLDER / "history.jsonl"

    def record(self, texts: Mapping[str, str], note: str) -> None:
        """Add a version, unless it is the same as the latest."""
        if self._latest is None:
            self._latest = next((version.files for version in reversed(self.versions())), {})
        files = _hashes(texts)
        if files == self._latest:
            return
        store = state_folder(self.root, "texts")
        paths = {store / files[name]: text for name, text in texts.items()}
        write_files({p: text for p, text in paths.items() if not p.exists()}, "The history")
        append_record(self.root, self._log, {"note": note, "files": files})
        self._latest = files

    def record_figures(self, texts: Mapping[str, str], figures: Figures) -> None:
        """Scores arrive after the save, and grammaticality later still."""
        append_record(self.root, self._log, {"files": _hashes(texts), "figures": figures})

    def versions(self) -> list[Version]:
        versions = []
        figures: dict[str, Figures] = {}
        for record in read_records(self._log):
            try:
                files = dict(record["files"])
                shared = figures.setdefault(repr(sorted(files.items())), {})
                shared.update(record.get("figures", {}))
                if "note" in record:
                    time = datetime.fromisoformat(record["time"]).astimezone()
                    versions.append(Version(time, str(record["note"]), files, shared))
            except (LookupError, TypeError, ValueError):
                continue  # A damaged record costs only itself.
        return versions

    def texts(self, version: Version) -> dict[str, str]:
        store = self.root / STATE_FOLDER / "texts"
        return {name: read_exact(store / digest).text for name, digest in version.files.items()}


def save_changes(
    team: Team, changes: Mapping[str, str], note: str, origin: Origin | None = None
) -> None:
    """Write a tool's changes, with both states in the history so that they can be undone."""
    root = team.layout.root
    for name in changes.keys() & team.texts.keys():
        if read_text(root / name, name) != team.texts[name]:
            raise InputError(f"{name} changed meanwhile, so nothing was written. Run this again.")
    history = History(root)
    history.record(team.texts, f"before {note}")
    save_texts(root, changes)
    history.record({**team.texts, **changes}, note)
    record_edit(team, team, team.edited(changes), origin, note if origin else "")


def as_it_was(team: Team, texts: Mapping[str, str]) -> Team:
    """With the grammar files of a version."""
    names = {*team.layout.grammar_files, *(name for name in texts if name.endswith(".gr"))}
    return team.edited({name: texts.get(name, "") for name in sorted(names)})


def last_other_save(team: Team) -> Team | None:
    history = History(team.layout.root)
    for version in reversed(history.versions()):
        earlier = as_it_was(team, history.texts(version))
        if earlier.texts != team.texts and "unsaved" not in version.note and not earlier.errors:
            return earlier
    return None
