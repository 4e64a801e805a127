"""What one rung of help shows, and what the keys can do with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from workbench.grammar.sentences import Words
from workbench.tui.widgets.listing import Item

if TYPE_CHECKING:
    from workbench.coach.blame import Charge
    from workbench.coach.lessons import Lesson
    from workbench.coach.textbook import Construction
    from workbench.coach.worked_example import WorkedExample


class Offer(NamedTuple):
    """A choice that leads to a rung: 1 explains, 2 is a worked example, and 3 has the rules."""

    rung: int
    construction: "Construction | None" = None


@dataclass(frozen=True)
class Page:
    """The rows, and what they are about."""

    items: list[Item]
    cursor: int = 0
    figures: str = ""
    """Of the construction in hand."""
    lesson: "Lesson | None" = None
    example: "WorkedExample | None" = None
    tags: Mapping[str, list[Words]] = field(default_factory=dict)
    """The groups of words that one key would tag."""
    is_reached: bool = False
    culprit: "Charge | None" = None
    place: tuple[str, int] | None = None
    """The culprit's line."""
