"""What the two ladders share: the request, the lock on the third rung, and its choices."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.coach.advice import Advice
from workbench.coach.explanation import left_to_you
from workbench.coach.trial import Situation
from workbench.grammar.model import Production
from workbench.tui.commands import key
from workbench.tui.ladder.page import Offer
from workbench.tui.state.session import Subject
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.text import Role

_ROLES: dict[str, Role] = {"figures": "bold", "added": "good", "removed": "bad", "sentence": "word"}
GAP = Item("")


class Asked(NamedTuple):
    """What the team wants to see, and what they have tried."""

    situation: Situation
    subject: Subject
    offer: Offer | None
    attempts: frozenset[Production]
    width: int

    @property
    def rung(self) -> int:
        return self.offer.rung if self.offer else 1

    def way_to_the_rules(self, has_tried: bool, noun: str) -> Item:
        if (level := self.situation.team.layout.help) != "suggest":
            return Item(left_to_you(level), "dim")
        if not has_tried:
            return Item(f"cgw's own {noun} open once you have tried, and had the review.", "dim")
        top = (self.offer or Offer(3))._replace(rung=3)
        return Item(f"Show cgw's {noun}. That goes on record.", "symbol", top)


def choices(advice: Sequence[Advice], otherwise: str | None) -> list[Item]:
    if not advice:
        return [Item(otherwise or "", "warn")]
    note = f"Press {key('tree-take')} to take the selected one."
    if any(each.kind == "guess" for each in advice):
        note += f" If an example is bad, {key('tree-reject')} rejects that guess."
    return [Item(note, "dim")] + [
        Item(
            f"{each.title}  ({each.outcome})",
            "plain",
            each,
            f"{number}. {'Guess: ' if each.kind == 'guess' else ''}",
            "symbol",
            tuple((line, _ROLES.get(kind, "dim")) for line, kind in each.details()),
        )
        for number, each in enumerate(advice, 1)
    ]
