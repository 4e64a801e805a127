"""The scores over all saves, the diff of each, and a way back to any."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Footer

from workbench.analysis.plots import line_plot
from workbench.analysis.samples import ENOUGH_JUDGED
from workbench.grammar.problem import InputError
from workbench.team.files import diff_texts
from workbench.team.history import History, Version
from workbench.tui.screens.dialogs import View
from workbench.tui.screens.proposal import diff_entries
from workbench.tui.widgets.line import Line
from workbench.tui.widgets.listing import Item, Listing

_TITLES = ("S1 coverage", "Bits/word", "% grammatical")


def _figures(version: Version) -> tuple[float | None, float | None, float | None]:
    judged = version.figures.get("judged") or 0
    share = 100 * (version.figures.get("good") or 0) / judged if judged >= ENOUGH_JUDGED else None
    return version.figures.get("covered"), version.figures.get("cross_entropy"), share


def _entry(number: int, version: Version) -> Item:
    covered, entropy, share = _figures(version)
    scores = (
        ""
        if covered is None
        else f"S1 {covered:<3}{'∞' if entropy is None else f'{entropy:.2f}':>6}"
    )
    scores += "" if share is None else f"{share:4.0f}%"
    return Item(
        version.note,
        "plain",
        number,
        f"{number + 1:3} {version.time:%H:%M}  {scores:18}",
        "dim",
        wrap=False,
    )


class HistoryView(View[int]):
    """Gives the index of the version to restore."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Restore this version"),
        Binding("tab", "app.focus_next", "List or diff"),
    ]

    def __init__(self, history: History, versions: list[Version]) -> None:
        empty = [Item("Nothing yet. Every save (Ctrl+S) will be listed here.", "dim")]
        entries = [_entry(number, version) for number, version in enumerate(versions)][::-1]
        super().__init__(
            "History: restoring a version keeps the present one here too", entries or empty
        )
        self._history, self._versions = history, versions
        self._plots, self.diff = [Line() for _ in _TITLES], Listing(id="diff")

    def compose(self) -> ComposeResult:
        yield from (self.heading, Horizontal(*self._plots, id="plots"), self.listing, self.diff)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.on_listing_highlighted()

    def on_resize(self) -> None:
        series = zip(*map(_figures, self._versions), strict=True)
        for plot, title, values in zip(self._plots, _TITLES, series, strict=False):
            points = [
                (number, value) for number, value in enumerate(values, 1) if value is not None
            ]
            size = max(16, self.size.width // 3 - 1), 6
            drawn = (
                line_plot(points, title, size, sorted({points[0][0], points[-1][0]}), points[-1])
                if points
                else f"{title}\nno figures yet"
            )
            plot.show((drawn, "plain"))

    def on_listing_highlighted(self) -> None:
        number = self.listing.value
        if number is None:
            return
        try:
            before, after = (
                self._history.texts(self._versions[n]) for n in (max(0, number - 1), number)
            )
            diff = diff_texts(before, dict.fromkeys(before, "") | after)
            self.diff.show(diff_entries(diff) or [Item("The first version.", "dim")])
        except InputError as error:
            self.diff.show([Item(str(error), "bad")])
        self.diff.scroll_home(animate=False)
