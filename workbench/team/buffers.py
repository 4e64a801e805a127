"""The texts being edited. Each change comes through here: typed, undone, saved or from outside."""

import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from workbench.grammar.writing import append_lines
from workbench.support.diffs import lines_of
from workbench.support.errors import BrokenFiles, InputError, Problem
from workbench.support.files import read_text, save_texts
from workbench.support.wording import listed
from workbench.team import shipped
from workbench.team.drafts import Draft
from workbench.team.folder import Team, open_team, read_team
from workbench.team.layout import SENTENCE_FILES, NoGrammar
from workbench.team.merge import Clash, Side, merge
from workbench.team.origins import record_edit
from workbench.team.recorder import Recorder
from workbench.team.undo import UndoStack
from workbench.team.watcher import renamed_folder

_FIGURES_FIRST_SECONDS = 0.03
"""After a save, the record would compete for Python's lock with drawing the new scores."""


@dataclass
class Buffer:
    """One file's three texts. While it clashes, `disk` differs from `saved`."""

    saved: str
    """What `current` is an edit of."""
    current: str
    disk: str | None
    """None while the file is missing or unreadable."""

    @property
    def unsaved(self) -> bool:
        return self.current != self.saved


class Reload(NamedTuple):
    """What changed outside."""

    taken: list[str]
    """The files that were taken as they are."""
    merged: list[str]
    """Those that were joined with unsaved edits."""


class Buffers:
    """A folder that is open for editing."""

    def __init__(self, team: Team, on_error: Callable[[str], object]) -> None:
        self.on_disk = self._opened = team
        self.recorder = Recorder(team.layout.root, on_error)
        self.files: dict[str, Buffer] = {}
        self._identity = team.layout.root.stat()
        self._undo = UndoStack()
        self._team: Team | None = team
        self._take_in(team)

    @property
    def root(self) -> Path:
        return self.on_disk.layout.root

    @property
    def sentence_file(self) -> str:
        return self.on_disk.layout.sentence_file or SENTENCE_FILES[0]

    @property
    def names(self) -> list[str]:
        """The files to show, with S1.gr first and the sentences last."""
        present = (n for n, each in self.files.items() if each.disk is not None or each.unsaved)
        names = {*present, *({self.sentence_file} & self.files.keys())}
        return sorted(names, key=lambda n: (n == self.sentence_file, n != "S1.gr", n))

    @property
    def unsaved(self) -> dict[str, str]:
        return {name: each.current for name, each in self.files.items() if each.unsaved}

    @property
    def team(self) -> Team:
        """The folder with the current texts: the same object until one of them changes."""
        if self._team is None:
            self._team = self.on_disk.edited(self.unsaved) if self.unsaved else self.on_disk
        return self._team

    def can_edit(self, name: str) -> bool:
        """A file that is open, or a new grammar file beside the others."""
        new = name.endswith(".gr") and name == PurePath(name).name
        return name in self.files or (new and not (self.root / name).exists())

    def edit(self, changes: Mapping[str, str], run: object = None) -> list[str]:
        """One step of undo, or with `run` part of one. Gives the files that changed."""
        buffers = {name: self.files.setdefault(name, Buffer("", "", None)) for name in changes}
        before = {n: each.current for n, each in buffers.items() if each.current != changes[n]}
        if before:
            self._undo.record(before, run)
            self._set({name: changes[name] for name in before})
        return list(before)

    def undo(self, *, redo: bool = False) -> list[str]:
        texts = self._undo.step({n: each.current for n, each in self.files.items()}, redo=redo)
        self._set(texts)
        return list(texts)

    def reload(self) -> Reload | None:
        """Take in what has changed on disk, as far as it does not clash."""
        before, team = self.on_disk, self._read_folder()
        same = (team.texts, team.unreadable) == (before.texts, before.unreadable)
        if same and team.layout.same_as(before.layout):
            return Reload([], merged) if (merged := self._take_in(before)) else None
        moved = [
            n for n in {**before.texts, **team.texts} if before.texts.get(n) != team.texts.get(n)
        ]
        if clashing := [name for name in moved if name in self.unsaved]:
            self.shelve(f"your unsaved {listed(clashing)}, when it changed outside")
        self.on_disk, self._team = team, None
        if moved and self.root.is_dir():
            self._record(team.texts, f"{listed(moved)} changed outside")
        merged = self._take_in(team)
        return Reload([name for name in moved if name not in (*merged, *self.unsaved)], merged)

    def clashes(self) -> dict[str, list[Clash]]:
        """The lines that were changed both here and on disk. Saving waits for `resolve`."""
        return {
            name: merge(each.saved, each.current, each.disk).clashes
            for name, each in self.files.items()
            if each.disk is not None and each.disk != each.saved
        }

    def resolve(self, keep: Side) -> None:
        self.shelve("unsaved, before settling a clash")
        for name in self.clashes():
            each = self.files[name]
            self._rebase(name, merge(each.saved, each.current, each.disk or "", keep).text)
        self.keep_drafts()

    def save(self, note: str = "", only: Collection[str] | None = None) -> list[str]:
        """Write all the changed files or none. Call `reload` first."""
        changes = {n: text for n, text in self.unsaved.items() if only is None or n in only}
        if clashing := changes.keys() & self.clashes().keys():
            raise InputError(
                f"{listed(clashing)} has changed outside. Save again, to join the two."
            )
        if not changes:
            return []
        try:
            save_texts(self.root, changes)
            before = self.on_disk
            self.on_disk = self.team if changes == self.unsaved else self.on_disk.edited(changes)
            for name, text in changes.items():
                self.files[name] = Buffer(text, text, text)
            self._undo.end_run()
            self._record(self.on_disk.texts, note or f"saved {listed(changes)}")
            self.recorder.later(partial(time.sleep, _FIGURES_FIRST_SECONDS))
            self.recorder.later(partial(record_edit, before, self.on_disk, self.on_disk, None))
        finally:
            self.keep_drafts()
        return list(changes)

    def keep_drafts(self) -> None:
        unsaved = ((name, each) for name, each in self.files.items() if each.unsaved)
        self.recorder.keep_drafts({name: Draft(each.current, each.saved) for name, each in unsaved})

    def shelve(self, note: str) -> None:
        """Put the current texts into the history, unsaved as they are."""
        self._record(self.team.texts, note)

    def recovered(
        self, drafts: Mapping[str, Draft], keep: Side
    ) -> tuple[dict[str, str], dict[str, list[Clash]]]:
        """The texts that a crash's drafts would change, with whatever was saved since kept."""
        texts, clashes = {}, {}
        for name in filter(self.can_edit, drafts):
            draft, each = drafts[name], self.files.get(name)
            now = each.current if each and (each.disk is not None or each.unsaved) else draft.base
            joined = merge(draft.base, draft.text, now, keep)
            if joined.clashes:
                clashes[name] = joined.clashes
            if joined.text != now:
                texts[name] = joined.text
        return texts, clashes

    def retire_draft(self, path: Path, drafts: Mapping[str, Draft]) -> None:
        """A crash's draft goes only once it is in the history."""
        self.keep_drafts()
        texts = {**self.on_disk.texts, **{name: draft.text for name, draft in drafts.items()}}
        self.recorder.version(self._opened.texts, texts, "unsaved text, recovered", path)
        self.recorder.flush()

    def discard_unsaved(self) -> None:
        """It goes into the history."""
        self.shelve("unsaved, at quitting")
        self._set({name: each.saved for name, each in self.files.items()})

    def close(self) -> None:
        """Unsaved text stays behind as a draft."""
        self.keep_drafts()
        self.recorder.close()

    def _record(self, texts: Mapping[str, str], note: str) -> None:
        self.recorder.version(self._opened.texts, texts, note)

    def _set(self, texts: Mapping[str, str]) -> None:
        for name, text in texts.items():
            self.files[name].current, self._team = text, None

    def _read_folder(self) -> Team:
        root = renamed_folder(self.root, self._identity) or self.root
        if root != self.root:
            self.recorder.move_to(root)
        try:
            return open_team(root)
        except InputError as error:  # The files may have changed all the same.
            team = read_team(replace(self.on_disk.layout, root=root))
            if isinstance(error, NoGrammar):
                return team
            fault = (Problem("", 0, "file", "error", str(error)),)
            return replace(
                team, unreadable=error.problems if isinstance(error, BrokenFiles) else fault
            )

    def _take_in(self, team: Team) -> list[str]:
        """Gives the files in which both sides' changes were joined."""
        layout, unsaved, merged = team.layout, self.unsaved, []
        texts = {n: t for n, t in team.texts.items() if n != layout.word_file}
        for name in unsaved.keys() - texts.keys():  # It may only have left the layout.
            with suppress(InputError):
                texts[name] = read_text(layout.root / name)
        for name, text in texts.items():
            self.files.setdefault(name, Buffer(text, text, text))
        for name, each in self.files.items():
            each.disk = texts.get(name)
            if each.disk is not None and each.disk != each.saved:
                joined = merge(each.saved, each.current, each.disk)
                if not joined.clashes:
                    self._rebase(name, joined.text)
                    merged += [name] if name in unsaved else []
        if not layout.sentence_file and self.sentence_file not in self.files:
            # Its tab holds the built-in sentences until the team saves some of its own.
            text = shipped.dev_sentences() if team.is_the_exercise else ""
            self.files[self.sentence_file] = Buffer(text, text, None)
        return merged

    def _rebase(self, name: str, text: str) -> None:
        each = self.files[name]
        assert each.disk is not None
        self._undo.record_outside(name, each.saved, each.disk)
        each.saved = each.disk
        self._set({name: text})


class Restoration(NamedTuple):
    """Two sets of new texts, of which the team chooses one."""

    exact: dict[str, str]
    keeping_newer: dict[str, str]
    """The same, but the files and the dev sentences that were added since stay."""
    newer_files: list[str]
    newer_sentences: int


def restoration(buffers: Buffers, version: Mapping[str, str]) -> Restoration:
    now = {name: buffers.files[name].current for name in buffers.names}
    old = {name: text for name, text in version.items() if buffers.can_edit(name)}
    sentences = buffers.sentence_file
    newer_files = [n for n, text in now.items() if n not in old and n != sentences and text.strip()]
    had = set(lines_of(old.get(sentences, "")))
    added = [s for s in lines_of(now.get(sentences, "")) if s.strip() and s not in had and had]
    kept = old | ({sentences: append_lines(old[sentences], added)} if added else {})
    exact, keeping_newer = (
        {name: text for name, text in texts.items() if text != now.get(name)}
        for texts in (old | dict.fromkeys(newer_files, ""), kept)
    )
    return Restoration(exact, keeping_newer, newer_files, len(added))
