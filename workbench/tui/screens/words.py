"""Every word with its tags. Many can be given a tag in one step."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from workbench.analysis.vocabulary import Vocabulary
from workbench.grammar.model import Rule
from workbench.grammar.sentences import Words
from workbench.grammar.wording import counted, listed
from workbench.tui.screens.dialogs import Prompt, View
from workbench.tui.widgets.listing import Item


class WordsView(View[list[Rule]]):
    """Gives the rules to add."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", "Select"),
        Binding("g", "tick_group", "Select group"),
        Binding("enter", "choose", "Give a tag"),
        Binding("f", "filter", "Only those S1 lacks"),
    ]

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__("Words")
        self._vocabulary = vocabulary
        self._ticked: dict[Words, None] = {}
        self._only_lacking = False
        self._show()

    def _lacks(self, entry: Words) -> bool:
        return not self._vocabulary.producible.issuperset(entry)

    def _group(self, entry: Words) -> str:
        vocabulary = self._vocabulary
        return next(iter(vocabulary.headings.get(entry) or vocabulary.tags[entry]), "No tag")

    def _show(self, cursor: int | None = None) -> None:
        groups: dict[str, list[Item]] = {}
        for entry, tags in self._vocabulary.tags.items():
            lacking = self._lacks(entry)
            if lacking or not self._only_lacking:
                lead = f"[{'x' if entry in self._ticked else ' '}] {' '.join(entry):16} "
                text = f"{', '.join(tags) or 'no tag':14}" + (" not in S1 yet" if lacking else "")
                row = Item(text, "warn" if lacking else "symbol", entry, lead)
                groups.setdefault(self._group(entry), []).append(row)
        entries = [row for name, rows in groups.items() for row in (Item(name, "bold"), *rows)]
        self.listing.show(entries or [Item("S1 can produce every word.", "good")], cursor)
        missing = len(self._vocabulary.team.vocabulary - self._vocabulary.producible)
        summary = f"S1 cannot yet produce {missing} of {len(self._vocabulary.team.vocabulary)}"
        self.heading.show((f" Words: {summary}. Selected: {len(self._ticked)}", "plain"))

    def _toggle(self, entries: list[Words]) -> None:
        if entries[0] in self._ticked:
            self._ticked = {entry: None for entry in self._ticked if entry not in entries}
        else:
            self._ticked |= dict.fromkeys(entries)

    def action_tick(self) -> None:
        if self.listing.value:
            self._toggle([self.listing.value])
            self._show(self.listing.cursor + 1)

    def action_tick_group(self) -> None:
        if entry := self.listing.value:
            shown = [each.value for each in self.listing.items if each.value]
            self._toggle([each for each in shown if self._group(each) == self._group(entry)])
            self._show()

    def action_filter(self) -> None:
        self._only_lacking = not self._only_lacking
        self._show(0)

    def action_choose(self) -> None:
        entries: list[Words] = list(self._ticked) or list(filter(None, [self.listing.value]))
        if not entries:
            return

        def rules(tag: str) -> list[Rule]:
            return self._vocabulary.tag_rules({tag: entries})

        def entered(tag: str | None) -> None:
            if tag:
                self.call_later(self.finish, rules(tag))

        usual = next(iter(self._vocabulary.suggested_tags.get(entries[0], ())), "")
        prompt = Prompt(
            f"The tag for: {listed(map(' '.join, entries))}",
            value=usual,
            check=lambda tag: (
                f"This adds {counted(len(rules(tag)), 'line')}. Old tags stay, for S2."
            ),
        )
        self.app.push_screen(prompt, entered)
