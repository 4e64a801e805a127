"""The scores over all saves, the review and diff of each, and a way back to any."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import ClassVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widgets import Footer

from workbench.analysis.samples import ENOUGH_JUDGED
from workbench.render.plots import line_plot
from workbench.support.diffs import diff_texts
from workbench.support.errors import InputError
from workbench.team.history import History, Version
from workbench.tui.commands import key
from workbench.tui.screens.dialogs import View, diff_entries
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.text import Line

_TITLES = (
    *("Dev sentences in S1", "Dev bits/word", "Your 👍 %"),
    *("Forecast % good", "Forecast % recall", "Forecast bits/word"),
)
_COLUMNS = (
    ("S1", 4, 0),
    ("bits", 6, 2),
    ("👍%", 4, 0),
    ("≈good", 6, 0),
    ("≈recall", 8, 0),
    ("≈bits", 6, 2),
)
"""The heading, the width and the decimals."""


def _figures(version: Version) -> tuple[float | None, ...]:
    own = version.figures.get
    judged = own("judged") or 0
    thumbs = (own("good") or 0) / judged if judged >= ENOUGH_JUDGED else None
    shares = thumbs, own("forecast_grammaticality"), own("forecast_recall")
    percents = (None if share is None else 100 * share for share in shares)
    return own("covered"), own("cross_entropy"), *percents, own("forecast_cross_entropy")


def _entry(number: int, version: Version, change: str) -> Item:
    cells = [
        "-" if value is None else f"{value:.{places}f}"
        for value, (_, _, places) in zip(_figures(version), _COLUMNS, strict=True)
    ]
    cells[1] = "∞" if cells[0] != "-" and cells[1] == "-" else cells[1]
    scores = "".join(cell.rjust(column[1]) for cell, column in zip(cells, _COLUMNS, strict=True))
    text = ": ".join(
        filter(None, ["" if change and version.note.startswith("saved") else version.note, change])
    )
    return Item(
        text, "plain", number, f"{number + 1:3} {version.time:%H:%M}{scores}  ", "dim", wrap=False
    )


class HistoryView(View[int]):
    """Gives the index of the version to restore."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Restore this version"),
        Binding("tab", "app.focus_next", "List or diff"),
    ]

    def __init__(
        self,
        history: History,
        versions: list[Version],
        changes: list[str],
        review: Callable[[Sequence[Mapping[str, str]], Callable[[list[Item]], None]], None],
    ) -> None:
        """`review` takes two versions' texts, and later hands over what it has to say."""
        empty = [Item(f"Nothing yet. Every save ({key('save')}) will be listed here.", "dim")]
        entries = [*map(_entry, count(), versions, changes)][::-1]
        super().__init__(
            "History: restoring a version keeps the present one here too", entries or empty
        )
        self._history, self._versions, self._review = history, versions, review
        self._plots, self.diff = [Line() for _ in _TITLES], Listing(id="diff")

    def compose(self) -> ComposeResult:
        if not self._versions:
            yield from super().compose()
            return
        names = "".join(" " * (width - cell_len(name)) + name for name, width, _ in _COLUMNS)
        yield from (self.heading, Container(*self._plots, id="plots"))
        yield Line(f"   #  time{names}  What changed (≈ is the forecast)", classes="question")
        yield from (self.listing, self.diff, Footer(compact=True))

    def on_mount(self) -> None:
        self.on_listing_highlighted()

    def on_resize(self) -> None:
        series = zip(*map(_figures, self._versions), strict=True)
        for plot, title, values in zip(self._plots, _TITLES, series, strict=False):
            points = [
                (number, round(value, 2 if "bits" in title.lower() else 0))
                for number, value in enumerate(values, 1)
                if value is not None
            ]
            size = max(16, self.size.width // 3 - 1), 6 if self.size.height > 32 else 5
            drawn = (
                line_plot(points, title, size, sorted({points[0][0], points[-1][0]}), points[-1])
                if points
                else f"{title}\nno figures yet"
            )
            plot.show((drawn, "plain"))
        # A small window has room for one row of plots: the forecast's, if there is one.
        has_forecast = any(_figures(version)[3] is not None for version in self._versions)
        for at, plot in enumerate(self._plots):
            plot.display = has_forecast if at >= 3 else self.size.height > 32 or not has_forecast

    def on_listing_highlighted(self) -> None:
        number = self.listing.value
        if number is None:
            return
        try:
            before, after = (
                self._history.texts(self._versions[n]) for n in (max(0, number - 1), number)
            )
            diff = diff_texts(before, dict.fromkeys(before, "") | after)
            lines = diff_entries(diff) or [Item("The first version.", "dim")]
            self.diff.show(lines)
            self._review([before, after], lambda said: self.diff.show([*said * bool(diff), *lines]))
        except InputError as error:
            self.diff.show([Item(str(error), "bad")])
        self.diff.scroll_home(animate=False)
