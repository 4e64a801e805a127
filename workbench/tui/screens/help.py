"""The exercise in a few lines, and every command."""

from collections.abc import Mapping, Sequence

from workbench.tui.commands import Command
from workbench.tui.screens.dialogs import View
from workbench.tui.widgets.listing import Item

_INTRODUCTION = {
    "What to do": [
        "You write S1, a grammar of English. S2 is a safety net that accepts any words, at a cost.",
        "1. Press F4, pick a sentence marked S2 only, and press Enter to see why S1 misses it.",
        "2. Press Enter on a suggestion, or write a rule yourself (F2). Ctrl+S saves and scores.",
        "3. Press F3 and judge S1's random sentences. Enter on a bad one shows the rule to blame.",
        "4. To hand in, press Ctrl+P and choose Export.",
    ],
    "The three scores": [
        "S1 2/27: how many dev sentences S1 parses. Higher is better.",
        "bits/word (cross-entropy): how surprised your grammar is by them. Lower is better.",
        "👍 86%: how many of S1's samples you judged good, with a 95% interval. Higher is better.",
        "It shows once the first ten are judged. New samples after a save need new marks.",
    ],
    "Writing rules": [
        "20 NP Det Noun  means that an NP can be a Det and then a Noun, with weight 20.",
        "1 NP -> {Det | Poss} (Adj) Noun  has a {choice} and an (optional part).",
        "?n = sg | pl  declares a variable, for lines such as  1 S -> NP[?n] VP[?n]",
        "# begins a comment. Tab completes a name. In a tree, the arrow keys move between nodes.",
    ],
}


class HelpView(View[None]):
    """A page to read."""

    def __init__(self, commands: Mapping[str, Sequence[Command]]) -> None:
        entries = []
        for title, lines in _INTRODUCTION.items():
            entries += [Item(title, "bold"), *map(Item, lines), Item("")]
        for title, own in commands.items():
            rows = [
                Item(c.title, lead=f"{c.key_names or 'palette':20}", lead_role="symbol")
                for c in own
            ]
            entries += [Item(f"Keys: {title}", "bold"), *rows, Item("")]
        entries.append(Item("The exercise is by Jason Eisner and Noah A. Smith.", "dim"))
        super().__init__("Help: arrows scroll, Esc closes", entries)
