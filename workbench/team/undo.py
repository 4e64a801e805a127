"""Undo and redo over all files. Only this window's changes are taken back, never a teammate's."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from workbench.team.merging import merge

_MOST_STEPS, _FEWEST_STEPS, _MOST_CHARACTERS = 1_000, 20, 30_000_000
_RUN_SECONDS = 2.0


@dataclass
class _Step:
    texts: dict[str, str]
    """What the files go back to."""
    outside: list[tuple[str, str, str]] = field(default_factory=list)
    """The changes made outside since: a file, its old text and its new text."""

    def rebased(self) -> dict[str, str]:
        texts = dict(self.texts)
        for name, old, new in self.outside:
            texts[name] = merge(old, texts[name], new, "theirs").text
        return texts


class UndoStack:
    """The earlier and the later texts of the files."""

    def __init__(self) -> None:
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._run: object = None
        self._run_ends = 0.0

    def record(self, before: Mapping[str, str], run: object = None) -> None:
        """Quick edits with an equal `run`, such as the letters of a word, are one step."""
        if run is None or run != self._run or time.monotonic() > self._run_ends:
            self._done.append(_Step(dict(before)))
            size = sum(map(len, before.values())) or 1
            del self._done[: -max(_FEWEST_STEPS, min(_MOST_STEPS, _MOST_CHARACTERS // size))]
        self._undone = []
        self._run, self._run_ends = run, time.monotonic() + _RUN_SECONDS

    def end_run(self) -> None:
        self._run = None

    def record_outside(self, name: str, old: str, new: str) -> None:
        self.end_run()
        for step in (*self._done, *self._undone):
            if name in step.texts:
                step.outside.append((name, old, new))

    def step(self, current: Mapping[str, str], *, redo: bool) -> dict[str, str]:
        """The texts that change, or none at the end of the stack."""
        self.end_run()
        source, target = (self._undone, self._done) if redo else (self._done, self._undone)
        while source:
            texts = {n: text for n, text in source.pop().rebased().items() if text != current[n]}
            if texts:
                target.append(_Step({name: current[name] for name in texts}))
                return texts
        return {}
