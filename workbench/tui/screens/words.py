"""Every word, in columns by its group. Many can be given a tag in one step."""

import re
from dataclasses import dataclass, field
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.coordinate import Coordinate
from textual.widgets import DataTable, Footer, Input

from workbench.analysis.vocabulary import Vocabulary
from workbench.grammar.model import Rule
from workbench.grammar.sentences import Words
from workbench.support.wording import counted, listed, shortened
from workbench.tui.screens.dialogs import Prompt, View
from workbench.tui.widgets.text import Line, styled

_WORD_WIDTH = 17
_MOST_SHOWN = 1_500


@dataclass
class WordsPlace:
    """Where the team was, so that the view comes back the same after tagging."""

    search: str = ""
    only_lacking: bool = False
    cursor: Coordinate = field(default_factory=lambda: Coordinate(0, 0))
    news: str = ""


def _fitted(heading: str, width: int) -> str:
    """A long heading gives way to the tag that it ends with, as in "Plural nouns (Nouns)"."""
    tag = re.search(r"\((\S+)\)\W*$", heading)
    return shortened(tag[1] if tag and len(heading) > width else heading, width)


class WordsView(View[list[Rule]]):
    """Gives the rules to add."""

    AUTO_FOCUS = "DataTable"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", "Select"),
        Binding("g", "tick_group", "Group"),
        Binding("enter", "choose", "Tag", priority=True),
        Binding("slash,ctrl+f", "search", "Search"),
        Binding("f", "filter", "Only (!)"),
        Binding("down", "leave_search", show=False),
    ]

    def __init__(self, vocabulary: Vocabulary, place: WordsPlace) -> None:
        super().__init__("Words")
        self._vocabulary, self._place = vocabulary, place
        self._ticked: dict[Words, None] = {}
        self._cells: dict[Coordinate, Words] = {}
        self._search = Input(place.search, " / searches the words, tags and headings", compact=True)
        self._grid = DataTable[Text](
            id="word-grid", show_header=False, cell_padding=0, cursor_foreground_priority="css"
        )
        self._info = Line(id="word-info")

    def compose(self) -> ComposeResult:
        yield from (self.heading, self._search, self._grid, self._info, Footer(compact=True))

    def on_resize(self) -> None:
        self._show()

    def _lacks(self, entry: Words) -> bool:
        return not self._vocabulary.producible.issuperset(entry)

    def _headings(self, entry: Words) -> list[str]:
        return self._vocabulary.all_headings.get(entry, [])

    def _group(self, entry: Words) -> str:
        vocabulary = self._vocabulary
        return next(iter(vocabulary.headings.get(entry) or vocabulary.tags[entry]), "No tag")

    def _cell(self, entry: Words) -> Text:
        sign = "✓" if entry in self._ticked else "!" if self._lacks(entry) else " "
        text = sign + shortened(" ".join(entry), _WORD_WIDTH - 1)
        return styled(
            self.app, (text, "bold" if sign == "✓" else "warn" if sign == "!" else "word")
        )

    def _show(self) -> None:
        place, groups = self._place, dict[str, list[Words]]()
        found = [
            entry
            for entry, tags in self._vocabulary.tags.items()
            if (self._lacks(entry) or not place.only_lacking)
            and place.search.lower() in " ".join([*entry, *tags, *self._headings(entry)]).lower()
        ]
        for entry in found[:_MOST_SHOWN]:
            groups.setdefault(self._group(entry), []).append(entry)
        columns = max(1, (self.app.size.width - 24) // _WORD_WIDTH)
        group_width = self.app.size.width - columns * _WORD_WIDTH - 3
        self._cells, grid, cursor = {}, self._grid.clear(columns=True), place.cursor
        for _ in range(columns):
            grid.add_column("", width=_WORD_WIDTH)
        for name, entries in groups.items():
            for first in range(0, len(entries), columns):
                row = entries[first : first + columns]
                self._cells |= {Coordinate(grid.row_count, x): each for x, each in enumerate(row)}
                label = " " + ("" if first else _fitted(name, group_width - 1))
                label += " " * (group_width + 1 - cell_len(label))
                cells = [*map(self._cell, row), *[Text()] * (columns - len(row))]
                grid.add_row(*cells, label=styled(self.app, (label, "symbol")))
        grid.move_cursor(row=cursor.row, column=cursor.column)
        self._hidden = max(0, len(found) - _MOST_SHOWN)
        self._describe()

    @property
    def _entry(self) -> Words | None:
        return self._cells.get(self._grid.cursor_coordinate)

    def _describe(self) -> None:
        vocabulary, entry, words = self._vocabulary, self._entry, self._vocabulary.team.vocabulary
        summary = f"S1 cannot yet produce {len(words - vocabulary.producible)} of {len(words)} (!)"
        more = f" Search to see {self._hidden:,} more." if self._hidden else ""
        self.heading.show((f" Words: {summary}. Selected: {len(self._ticked)}.{more}", "plain"))
        about = "" if self._cells else "No word is left to show. Change the search, or press f."
        if entry:
            tags = ", ".join(vocabulary.tags[entry]) or (
                "no tag" if self._lacks(entry) else "named in a rule"
            )
            lacking = " (not in S1 yet)" if self._lacks(entry) else ""
            about = f"{' '.join(entry)}: {tags}{lacking}"
            about += (
                "" if self._group(entry) in vocabulary.tags[entry] else f". {self._group(entry)}"
            )
        self._info.show((about, "plain"), (f"\n{self._place.news}", "good"))

    def on_data_table_cell_highlighted(self) -> None:
        self._place.cursor = self._grid.cursor_coordinate
        self._describe()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value != self._place.search:
            self._place.search, self._place.cursor = event.value, Coordinate(0, 0)
            self._show()

    def _toggle(self, entries: list[Words]) -> None:
        if entries[0] in self._ticked:
            self._ticked = {entry: None for entry in self._ticked if entry not in entries}
        else:
            self._ticked |= dict.fromkeys(entries)
        for cell, entry in self._cells.items():
            if entry in entries:
                self._grid.update_cell_at(cell, self._cell(entry))
        self._describe()

    def action_tick(self) -> None:
        if entry := self._entry:
            self._toggle([entry])
            here = self._grid.cursor_coordinate
            row, column = next((cell for cell in self._cells if cell > here), here)
            self._grid.move_cursor(row=row, column=column)

    def action_tick_group(self) -> None:
        if entry := self._entry:
            group = self._group(entry)
            self._toggle([each for each in self._cells.values() if self._group(each) == group])

    def action_filter(self) -> None:
        self._place.only_lacking, self._place.cursor = (
            not self._place.only_lacking,
            Coordinate(0, 0),
        )
        self._show()

    def action_search(self) -> None:
        self.set_focus(self._search)

    def action_leave_search(self) -> None:
        self.set_focus(self._grid)

    def action_choose(self) -> None:
        entries: list[Words] = list(self._ticked) or list(filter(None, [self._entry]))
        if self._search.has_focus or not entries:
            self.action_leave_search()
            return

        def rules(tags: str) -> list[Rule]:
            return self._vocabulary.tag_rules({tag.rstrip(","): entries for tag in tags.split()})

        def entered(tag: str | None) -> None:
            if tag:
                self.call_later(self.finish, rules(tag))

        suggested = [self._vocabulary.suggested_tags.get(entry, []) for entry in entries]
        usual = " ".join(tag for tag in suggested[0] if all(tag in own for own in suggested))
        prompt = Prompt(
            f"The tag, or tags, for: {listed(map(' '.join, entries))}",
            value=usual,
            check=lambda tag: (
                f"This adds {counted(len(rules(tag)), 'line')}. Old tags stay, for S2."
            ),
        )
        self.app.push_screen(prompt, entered)
