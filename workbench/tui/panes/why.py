"""Why S1 misses a sentence. The diagnosis shows at once, and the suggestions follow."""

from typing import TYPE_CHECKING

from workbench.grammar.drawing import side_by_side
from workbench.grammar.sentences import Words
from workbench.team.folder import Team
from workbench.tui.state.session import Session
from workbench.tui.widgets.listing import Item, Listing

if TYPE_CHECKING:
    from workbench.analysis.why.diagnosis import Diagnosis


class WhyView(Listing):
    """The diagnosis, and the hints to choose from."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def say(self, message: str) -> None:
        self.show([Item(message, "dim")])

    def explain(self, team: Team, words: Words) -> None:
        jobs, marks = self._session.jobs, self._session.judgments.marks.value

        def diagnose() -> "Diagnosis":
            from workbench.analysis.why.diagnosis import diagnose

            return diagnose(team, words)

        def advise() -> list[Item]:
            from workbench.analysis.why.suggestions import NO_ADVICE, Adviser

            adviser = Adviser(team, marks)
            return [
                Item(f"{each.title}   {each.effect}", "good", each, details=tuple(each.details()))
                for each in adviser.advise(words)
            ] or [Item(adviser.obstacle(words) or NO_ADVICE)]

        def diagnosed(found: "Diagnosis") -> None:
            self._present(found, [Item("Looking for rules…", "dim")])
            jobs.start("why", advise, lambda advice: self._present(found, advice))

        jobs.start("why", diagnose, diagnosed, lambda error: self.say(str(error)))

    def _present(self, found: "Diagnosis", advice: list[Item]) -> None:
        pieces = side_by_side(found.pieces, self.text_width)
        self.show(
            [
                Item(" ".join(found.words), "bold"),
                *(Item(line, "warn") for line in found.summary()),
                Item("What to add. Pick one that says good English:", "bold"),
                *advice,
                Item(""),
                Item("  ".join(found.tagged()), lead="Tags: ", lead_role="bold"),
                Item("The largest pieces that S1 builds:", "bold"),
                *(Item(line, wrap=False) for line in pieces),
            ],
            0,
        )
        self.scroll_home(animate=False)
