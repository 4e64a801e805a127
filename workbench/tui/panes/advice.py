"""Why S1 misses a good sentence or says a bad one, and the ladder of help for it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from workbench.grammar.sentences import Words
from workbench.team.folder import Team
from workbench.tui.ladder.page import Offer, Page
from workbench.tui.state.session import Session, Subject
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.text import Role

if TYPE_CHECKING:
    from workbench.coach.goal import Goal


class AdviceView(Listing):
    """Shows one rung at a time."""

    def __init__(self, session: Session, on_page: Callable[[Page], None]) -> None:
        super().__init__()
        self._session, self._on_page = session, on_page
        self.page, self.is_beside_the_editor = Page([]), False
        self.goals: dict[Words, Goal] = {}
        """The sentence in hand, and those that the team has worked on and left unfinished."""

    def leave(self, words: Words) -> None:
        if self.page.is_reached or not self._session.reviewing.attempts(words):
            self.goals.pop(words, None)

    def say(self, message: str, role: Role = "dim") -> None:
        self._present(Page([Item(message, role)]))

    def _present(self, page: Page) -> None:
        self.page = page
        self.show(page.items, page.cursor)
        self.scroll_to_what_matters()
        self.refresh_bindings()
        self._on_page(page)

    def scroll_to_what_matters(self) -> None:
        """The few rows under the editor go to the construction in hand."""
        if self.is_beside_the_editor and self.page.figures and not self.page.example:
            self.scroll_cursor_to_top()
        elif self.is_beside_the_editor and self.page.is_reached:
            self.scroll_end(animate=False, immediate=True)
        else:
            self.scroll_home(animate=False, immediate=True)

    def on_resize(self) -> None:
        self.call_after_refresh(self.scroll_to_what_matters)

    def explain(self, team: Team, subject: Subject, offer: Offer | None, *, is_bad: bool) -> None:
        session, words = self._session, subject.words
        attempts, width = session.reviewing.attempts(words), self.text_width
        goal = self.goals.get(words)

        def work() -> tuple[Page, "Goal | None"]:
            from workbench.coach.goal import Goal
            from workbench.tui.ladder.bad import bad_sentence
            from workbench.tui.ladder.missed import MissedSentence
            from workbench.tui.ladder.rungs import Asked

            asked = Asked(session.coaching.situation(team), subject, offer, attempts, width)
            if is_bad:
                return bad_sentence(asked), None
            own = goal or Goal(asked.situation, words)
            return MissedSentence(asked, own).page(), own

        def done(result: tuple[Page, "Goal | None"]) -> None:
            self.goals |= {words: result[1]} if result[1] else {}
            self._present(result[0])

        if offer and offer.rung == 3:
            self._present(Page([*self.items[:1], Item("Trying rules…", "dim")]))
        elif not goal and not offer:
            self._present(Page([Item(" ".join(words), "bold"), Item("Looking at it…", "dim")]))
        session.jobs.start("why", work, done, lambda error: self.say(str(error)))
