"""The review of the text in the editor against the last save, and what the team has tried."""

from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING

from workbench.grammar.model import Production
from workbench.grammar.notation import BLANK
from workbench.grammar.sentences import Words
from workbench.team.folder import Team
from workbench.team.marks import Marks
from workbench.tui.state.baseline import Baseline
from workbench.tui.state.jobs import Jobs
from workbench.tui.state.signals import Signal

if TYPE_CHECKING:
    from workbench.coach.review import Review
    from workbench.coach.trial import Situation


class Reviewing:
    """The part of the Session that answers each edit."""

    def __init__(self, jobs: Jobs, marks: Signal[Marks]) -> None:
        self._jobs, self._marks = jobs, marks
        self.review: Signal[Review | None] = Signal(None)
        self.saves: Baseline[Situation] = Baseline()
        self._attempts = defaultdict[Words, set[Production]](set)
        self._typing: tuple[Team, Words] | None = None
        """The grammar before the typing that has no answer yet, and the sentence in hand."""

    def attempts(self, words: Words) -> frozenset[Production]:
        """The rules that were typed or deleted with a sentence in hand, and were reviewed."""
        return frozenset(self._attempts.get(words, ()))

    def forget_attempts(self, words: Words) -> None:
        self._attempts.pop(words, None)

    def typing(self, before: Team, words: Words) -> None:
        self._typing = self._typing or (before, words)

    def tool_has_written(self) -> None:
        self._typing = None

    def start(self, team: Team, *, mid_word: bool = False) -> None:
        """With `mid_word` there has been no pause, so a name that is half typed gets no answer."""
        if old := self.saves.before(team):
            work = partial(_review, old, team, self._marks.value, self.review.value, mid_word)
            self._jobs.start("review", work, self._answer, lambda _: None, urgent=mid_word)

    def _answer(self, review: "Review | None") -> None:
        if not review:
            return
        if self._typing:
            (before, words), self._typing = self._typing, None
            changed = before.s1.sources.keys() ^ review.new.team.s1.sources.keys()
            self._attempts[words].update(each for each in changed if BLANK not in each[1])
        self.review.update(review)


def _review(
    old: "Situation", team: Team, marks: Marks, last: "Review | None", mid_word: bool
) -> "Review | None":
    from workbench.coach.review import Review
    from workbench.coach.trial import Situation

    if team.errors:
        return None
    is_comparable = last and (last.old.team, last.new.marks) == (old.team, marks)
    if last and is_comparable and last.new.team.s1.rules == team.s1.rules:
        return last
    if mid_word and team.s1.words.keys() - old.team.known_words - {BLANK}:
        return None
    review = Review(old, Situation(team, marks))
    _ = review.remarks  # Cached, so that the screen does not wait for it.
    return review
