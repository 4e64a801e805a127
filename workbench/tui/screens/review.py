"""The whole review of an edit: every remark, and its sentences to mark."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from workbench.coach.lessons import Lesson, lesson_on
from workbench.coach.review import Review
from workbench.grammar.model import Place
from workbench.tui.commands import MARK_COMMANDS, bindings
from workbench.tui.screens.dialogs import View
from workbench.tui.state.marks import Judgments
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.teaching import remark_item, terms_for
from workbench.tui.widgets.text import THUMBS


class ReviewView(View[Lesson | Place | str]):
    """Gives a lesson to open, a line to go to, or a sentence to show."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings(MARK_COMMANDS),
        Binding("enter", "choose", "Open"),
    ]

    def __init__(self, review: Review, near: Place, judgments: Judgments, *, teaches: bool) -> None:
        super().__init__("Review: what has changed since the save before")
        self._review, self._judgments, self._teaches = review, judgments, teaches
        self._remarks = review.remarks_near(*near)
        self._show()

    def _show(self) -> None:
        items, marks = list[Item](), self._judgments.marks.value
        for remark in self._remarks:
            items.append(remark_item(remark))
            if self._teaches and (lesson := lesson_on(remark.kind, remark.text)):
                items.append(Item(f"Lesson. {lesson.title}", "symbol", lesson, "  "))
            if remark.verdict == "wrong" and remark.places:
                file, line = place = remark.places[0]
                items.append(Item(f"Go to line {line} of {file}", "symbol", place, "  "))
        items += terms_for(items)
        for heading, sentences in self._review.sections().items():
            items += [Item(""), Item(heading, "bold")]
            for words, text in zip(sentences, map(" ".join, sentences), strict=True):
                thumb = THUMBS[marks.get(text)] + " "
                items.append(Item(self._review.shown(words), "plain", text, thumb))
        self.listing.show(items)

    def action_mark(self, good: bool | None) -> None:
        if isinstance(text := self.listing.value, str) and self._judgments.mark(text, good):
            self.listing.move_to(self.listing.cursor + 1)
            self._show()
