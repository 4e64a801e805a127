"""Writes the history, the drafts and the record on one thread: in order, with no key waiting."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from workbench.support.errors import InputError
from workbench.team.drafts import Draft, Drafts
from workbench.team.history import Figures, History


class Recorder:
    """The writer of all that cgw keeps beside the texts, while the app is open."""

    def __init__(self, root: Path, on_error: Callable[[str], object]) -> None:
        """`on_error` is called on the background thread."""
        self.history, self.drafts = History(root), Drafts(root)
        self._writer = ThreadPoolExecutor(1, "recorder")
        self._on_error, self._last_error = on_error, ""
        self._has_versions = False
        self._early_figures: tuple[Mapping[str, str], Figures] = ({}, {})

    def version(
        self,
        opened: Mapping[str, str],
        texts: Mapping[str, str],
        note: str,
        then: Path | None = None,
    ) -> None:
        """`opened` goes before the first version. `then` is a draft that this one replaces."""
        if not self._has_versions:
            self._has_versions = True
            self.later(partial(self.history.record, opened, "as opened"))
            if self._early_figures[1]:
                self.figures(*self._early_figures)

        def record() -> None:
            self.history.record(texts, note)
            if then:
                Drafts.discard(then)

        self.later(record)

    def figures(self, texts: Mapping[str, str], figures: Figures) -> None:
        """Merely opening a folder writes nothing into it, so these may wait for a first version."""
        if self._has_versions:
            self.later(partial(self.history.record_figures, texts, figures))
        else:
            earlier_texts, earlier = self._early_figures
            self._early_figures = texts, (earlier if texts == earlier_texts else {}) | figures

    def keep_drafts(self, drafts: Mapping[str, Draft]) -> None:
        self.later(partial(self.drafts.keep, drafts))

    def move_to(self, root: Path) -> None:
        self.flush()
        self.history.root = self.drafts.root = root

    def flush(self) -> None:
        self._writer.submit(int).result()

    def close(self) -> None:
        self.later(self.drafts.let_go)
        self.flush()

    def later(self, write: Callable[[], None]) -> None:
        def attempt() -> None:
            try:
                write()
            except (InputError, OSError) as error:
                if str(error) != self._last_error:
                    self._last_error = str(error)
                    self._on_error(str(error))

        self._writer.submit(attempt)
