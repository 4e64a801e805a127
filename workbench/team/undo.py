"""Undo and redo over all files. Only this window's changes are taken back, never a teammate's."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

from workbench.support.diffs import changed_lines
from workbench.support.errors import InputError
from workbench.support.wording import shortened
from workbench.team.merge import merge

_MOST_STEPS, _FEWEST_STEPS, _MOST_CHARACTERS = 1_000, 20, 30_000_000
_RUN_SECONDS = 2.0


@dataclass(eq=False)
class _Text:
    """A whole text, or only the lines in which it differs from a later one."""

    own: str
    later: "_Text | None" = None
    start: int = 0
    later_end: int = 0

    def shrink(self, later: "_Text") -> None:
        if not self.later:
            self.start, end, self.later_end = changed_lines(self.own, later.own)
            self.own, self.later = self.own[self.start : end], later

    def whole(self) -> str:
        """Steps are undone latest first, so the later text is whole already."""
        if self.later:
            around = self.later.own
            self.own, self.later = around[: self.start] + self.own + around[self.later_end :], None
        return self.own


class _Snapshot:
    """What some files go back to."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = {name: _Text(text) for name, text in texts.items()}
        self.outside: list[tuple[str, str, str]] = []
        """The changes made outside since: a file, its old text and its new text."""

    def rebased(self, verb: str) -> dict[str, str]:
        """With the changes from outside kept. Half of a step could break the grammar."""
        texts = {name: text.whole() for name, text in self.texts.items()}
        for name, old, new in self.outside:
            texts[name], clashes = merge(old, texts[name], new)
            if clashes:
                theirs = " ".join("".join(clashes[0].theirs[:1]).split())
                line = f'the line "{shortened(theirs, 40)}"' if theirs else "a line"
                raise InputError(
                    f"cgw cannot {verb} this step, because {line} of {name} was changed outside "
                    "since. Nothing was changed. History can restore an earlier save."
                )
        return texts


def _push(stack: list[_Snapshot], texts: Mapping[str, str]) -> None:
    step = _Snapshot(texts)
    for name, text in step.texts.items():
        if earlier := next(
            (each.texts[name] for each in reversed(stack) if name in each.texts), None
        ):
            earlier.shrink(text)
    stack.append(step)
    sizes = accumulate(sum(len(text.own) for text in each.texts.values()) for each in stack[::-1])
    fitting = sum(size <= _MOST_CHARACTERS for size in sizes)
    del stack[: -max(_FEWEST_STEPS, min(_MOST_STEPS, fitting))]


class UndoStack:
    """The earlier and the later texts of the files."""

    def __init__(self) -> None:
        self._done: list[_Snapshot] = []
        self._undone: list[_Snapshot] = []
        self._run: object = None
        self._run_ends = 0.0

    def record(self, before: Mapping[str, str], run: object = None) -> None:
        """Quick edits with an equal `run`, such as the letters of a word, are one step."""
        if run is None or run != self._run or time.monotonic() > self._run_ends:
            _push(self._done, before)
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
            wanted = source[-1].rebased("redo" if redo else "undo")
            source.pop()
            if texts := {name: text for name, text in wanted.items() if text != current[name]}:
                _push(target, {name: current[name] for name in texts})
                return texts
        return {}
