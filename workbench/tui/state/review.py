"""The review of the text in the editor against the last save, and what the team has tried."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from workbench.grammar.model import Production
from workbench.grammar.notation import BLANK
from workbench.grammar.sentences import Words
from workbench.team.buffers import Buffers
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

    def __init__(self, buffers: Buffers, jobs: Jobs, marks: Signal[Marks]) -> None:
        self._buffers, self._jobs, self._marks = buffers, jobs, marks
        self.review: Signal[Review | None] = Signal(None)
        self.answered: Team | None = None
        """The text that the review holds for."""
        self._saves = Baseline[Team]()
        self._studied: list[Situation] = []
        self._attempts = defaultdict[Words, set[Production]](set)
        self._typing: tuple[Team, Words] | None = None
        """The grammar before the typing that has no answer yet, and the sentence in hand."""

    def keep(self, saved: "Situation") -> None:
        """The coach has worked out its old faults, which a review has to know."""
        earlier = [each for each in self._studied if each.team is not saved.team]
        self._studied = [saved, *earlier[:1]]

    def attempts(self, words: Words) -> frozenset[Production]:
        """The rules that were typed or deleted with a sentence in hand, and were reviewed."""
        return frozenset(self._attempts.get(words, ()))

    def forget_attempts(self, words: Words) -> None:
        self._attempts.pop(words, None)

    def typing(self, before: Team, words: Words) -> None:
        self._typing = self._typing or (before, words)

    def tool_has_written(self) -> None:
        self._typing = None

    def work(self, team: Team, *, mid_word: bool = False) -> Callable[[], "Review | None"]:
        """With `mid_word` there has been no pause, so a name that is half typed gets no answer."""
        if not (saved := self._buffers.on_disk).errors:
            self._saves.saved(saved, saved)
        old, last = self._saves.before(team), self.review.value
        known = [*self._studied, *([last.old] if last else [])]
        studied = next((each for each in known if each.team is old), None)
        return partial(_review, studied or old, team, self._marks.value, last, mid_word)

    def start(self, team: Team, *, mid_word: bool = False) -> None:
        work = self.work(team, mid_word=mid_word)
        if self._saves.before(team):
            self._jobs.start(
                "review", work, partial(self._answer, team), lambda _: None, urgent=mid_word
            )
        else:
            self.review.update(None)

    def _answer(self, team: Team, review: "Review | None") -> None:
        if not review:
            return
        self.answered = team
        if self._typing:
            (before, words), self._typing = self._typing, None
            changed = before.s1.sources.keys() ^ review.new.team.s1.sources.keys()
            self._attempts[words].update(each for each in changed if BLANK not in each[1])
        self.review.publish(review)


def _review(
    old: "Situation | Team | None", team: Team, marks: Marks, last: "Review | None", mid_word: bool
) -> "Review | None":
    from workbench.coach.review import Review
    from workbench.coach.trial import Situation

    if not old or team.errors:
        return None
    old = Situation(old, marks) if isinstance(old, Team) else old
    is_comparable = last and (last.old.team, last.new.marks) == (old.team, marks)
    if last and is_comparable and _rules(last.new.team) == _rules(team):
        return last
    if mid_word and team.s1.words.keys() - old.team.known_words - {BLANK}:
        return None
    review = Review(old, Situation(team, marks))
    _ = review.remarks  # Cached, so that the screen does not wait for it.
    return review


def _rules(team: Team) -> object:
    """A line with variables may give no rule yet, and is a change all the same."""
    return team.s1.rules, [(line.number, line.parsed) for line in team.reading.arrow_lines]
