"""The two lists of commands: the help page and the palette."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from workbench.team.origins import IS_KEPT
from workbench.tui.commands import Command, first_key, key
from workbench.tui.screens.dialogs import Dialog, View
from workbench.tui.widgets.listing import Item, Listing

_INTRODUCTION = {
    "The figures": [
        "Dev S1 2/27: how many dev sentences S1 parses. Higher is better.",
        "bits/word (cross-entropy): how surprised your grammar is by them. Lower is better.",
        "Forecast: estimates of the share of good samples, and of unseen sentences that S1 parses "
        "(recall). They come from the referee, a grammar of English that can be wrong.",
        "Your 👍 86%: how many of S1's samples you judged good, with a 95% interval. It is "
        "there once the first ten are judged. New samples after a save need new marks.",
        "▲ in the editor's margin: this line makes many of the bad samples.",
    ],
    "Writing rules": [
        "20 NP Det Noun  means that an NP can be a Det and then a Noun, with weight 20.",
        "1 NP -> {Det | Poss} (Adj) Noun  has a {choice} and an (optional part).",
        "?n = sg | pl  declares a variable, for lines such as  1 S -> NP[?n] VP[?n]",
        "# begins a comment. Tab completes a name, and the arrows choose another from the menu.",
        "In a tree, the arrows move between nodes. NP› stands for a chain of only children.",
    ],
}


def _what_to_do() -> list[str]:
    return [
        "You write S1, a grammar of English. S2, the backoff or safety net, accepts any words.",
        f"A pane's title shows its key. In the editor, press {key('back')} before a digit.",
        f"More sentences: press {first_key('pane-dev')}, then {key('dev-choose')} on one that only "
        f"S2 parses. Write the rules that it names. {key('tree-hints')} shows a worked example. "
        f"{key('dev-practice')} has sentences to practise on.",
        f"Each edit is reviewed under the editor. {key('review')} shows all of the review.",
        f"Better samples: press {first_key('pane-samples')}, and judge them with "
        f"{key('samples-mark-true')} and {key('samples-mark-false')}. {key('samples-choose')} "
        "after a bad one shows the fault and its line.",
        f"{key('save')} saves. The Next line says what would gain the most.",
        f"{key('palette')} has the lessons, and Finish for when you hand in.",
        IS_KEPT,
    ]


class HelpView(View[None]):
    """A page to read."""

    def __init__(self, commands: Mapping[str, Sequence[Command]]) -> None:
        entries = []
        for title, lines in {"What to do": _what_to_do(), **_INTRODUCTION}.items():
            entries += [Item(title, "bold"), *map(Item, lines), Item("")]
        for title, own in commands.items():
            rows = [
                Item(c.title, lead=f"{c.key_names or 'palette':22} ", lead_role="symbol")
                for c in own
            ]
            entries += [Item(f"Keys: {title}", "bold"), *rows, Item("")]
        entries.append(Item("The exercise is by Jason Eisner and Noah A. Smith.", "dim"))
        super().__init__("Help: arrows scroll, Esc closes", entries)


class Palette(Dialog[Any]):
    """Gives the value of the chosen item. It filters as each key arrives."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("pagedown", "move(10)", show=False),
    ]

    def __init__(self, first: Sequence[Item], items: Sequence[Item]) -> None:
        """`first` is listed until something is typed."""
        super().__init__()
        self._first, self._items, self.listing = first, items, Listing()
        self.listing.can_focus = False
        self.listing.show(first)

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield from (
                Input(placeholder="Type to search these and all the other commands", compact=True),
                self.listing,
            )

    def action_move(self, step: int) -> None:
        self.listing.move_to(self.listing.cursor + step)

    def on_input_changed(self, event: Input.Changed) -> None:
        """By whole words: scattered letters would match nearly every one of these long titles."""
        wanted = event.value.lower().split()
        texts = ((item, f"{item.text} {item.lead}".lower()) for item in self._items)
        hits = [(item, text) for item, text in texts if all(word in text for word in wanted)]
        hits.sort(key=lambda hit: hit[1].index(wanted[0]) if wanted else 0)
        found = [item for item, _ in hits] if wanted else self._first
        self.listing.show(found or [Item("No command has these words.", "dim")], 0)

    def on_input_submitted(self) -> None:
        if self.listing.value is not None:
            self.finish(self.listing.value)

    def on_listing_double_clicked(self) -> None:
        self.on_input_submitted()
