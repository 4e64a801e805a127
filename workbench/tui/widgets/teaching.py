"""Reviews, lessons and the meanings of terms, as rows of a list."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from workbench.support.terms import terms_in
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.text import Role

if TYPE_CHECKING:
    from workbench.coach.lessons import Lesson
    from workbench.coach.review import Remark

_ROLES: dict[str, Role] = {"wrong": "bad", "unsure": "warn", "right": "good", "note": "dim"}


def terms_for(items: Iterable[Item]) -> list[Item]:
    texts = (text for each in items for text in (each.text, *(row for row, _ in each.details)))
    return [Item(meaning, "dim") for meaning in terms_in("\n".join(texts))]


def with_terms(items: Sequence[Item]) -> list[Item]:
    terms = terms_for(items)
    return [*items, *([Item("")] if terms else []), *terms]


def remark_item(remark: "Remark") -> Item:
    return Item(remark.text, "plain", None, f"{remark.sign} ", _ROLES[remark.verdict])


def lesson_items(lesson: "Lesson") -> list[Item]:
    def sentences(lead: str, own: Sequence[str], role: Role) -> list[Item]:
        return [Item(" │ ".join(own), "plain", None, lead, role)] if own else []

    return [
        Item(lesson.before),
        Item(""),
        *(Item(f"  {line}", "symbol", wrap=False) for line in lesson.rules.splitlines()),
        Item(""),
        *sentences("Says:  ", lesson.says, "good"),
        *sentences("Never: ", lesson.never, "bad"),
        Item(""),
        *map(Item, lesson.after.splitlines()),
    ]
