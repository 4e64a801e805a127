"""What the panes draw: immutable results, and the background work that keeps them current."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from textual.app import App

from workbench.analysis.progress import gained_and_lost, quoted
from workbench.analysis.samples import Grammaticality
from workbench.analysis.scores import Scores, score_team
from workbench.grammar.problem import BrokenFiles, InputError, Problem
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.grammar.wording import counted
from workbench.team.folder import Team
from workbench.team.marks import Marks, read_marks, read_pins, store_mark, store_pin
from workbench.tui.jobs import Jobs
from workbench.tui.widgets.styles import Role

if TYPE_CHECKING:
    from workbench.analysis.pins import PinStatus
    from workbench.analysis.thumbs import Thumbs

Topic = Literal[
    "scores", "draft", "problems", "marks", "review", "subject", "judged", "notice", "settled"
]


class Report(NamedTuple):
    team: Team
    scores: Scores


class Review(NamedTuple):
    """The marks and the pins, checked against the saved grammar."""

    thumbs: "Thumbs"
    failing_marks: int
    pins: dict[str, "PinStatus"]


@dataclass(frozen=True)
class Subject:
    """What the Tree pane shows."""

    words: Words
    sampled: Tree | None = None
    symbol: str | None = None
    message: str = ""


class Session:
    def __init__(self, app: App[Any], team: Team) -> None:
        self._app, self.root = app, team.layout.root
        self.jobs = Jobs(app, partial(self.tell, role="bad"))
        self._listeners: dict[Topic, list[Callable[[], object]]] = defaultdict(list)
        self.saved = team
        self.report: Report | None = None
        """Of the last save that could be scored."""
        self.previous: Report | None = None
        self.broken = ""
        """Why the report is stale, if it is."""
        self.draft: Team | None = None
        """The text in the editor when it last had no broken line."""
        self.preview: Scores | None = None
        self.problems: list[Problem] | None = None
        self.length = ""
        self.marks: Marks = read_marks(self.root)
        self.pins = read_pins(self.root)
        self.review: Review | None = None
        self.judged = Grammaticality()
        self.judged_before = Grammaticality()
        """The last settled figure of an earlier S1."""
        self.subject: Subject | None = None
        self.notice: tuple[str, Role] | None = None
        self._keys_until_faded = 0
        self.problem_at_cursor: Problem | None = None

    def listen(self, listener: Callable[[], object], *topics: Topic) -> None:
        for topic in topics:
            self._listeners[topic].append(listener)

    def announce(self, topic: Topic) -> None:
        for listener in self._listeners[topic]:
            listener()

    def tell(self, message: str, role: Role = "plain") -> None:
        self.notice = (message, role) if message else None
        self._keys_until_faded = 12 if role == "bad" else 2
        self.announce("notice")

    def key_pressed(self) -> None:
        """A notice fades after a few keys, and bad news after more."""
        self._keys_until_faded -= 1
        if self.notice and self._keys_until_faded < 0:
            self.tell("")

    def point_at(self, problem: Problem | None) -> None:
        if problem != self.problem_at_cursor:
            self.problem_at_cursor = problem
            self.announce("notice")

    def select(self, subject: Subject) -> None:
        if subject != self.subject:
            self.subject = subject
            self.announce("subject")

    def rescore(self) -> None:
        """After a save. The figures come first; the rest waits until they are drawn ("settled")."""
        team = self.saved
        self.jobs.cancel("preview", "problems", "review")

        def scored(scores: Scores) -> None:
            self.previous, self.report, self.broken = self.report, Report(team, scores), ""
            self._tell_gains_and_losses()
            self.announce("scores")
            self._app.call_after_refresh(finish)

        def failed(error: InputError) -> None:
            first = error.problems[0] if isinstance(error, BrokenFiles) else None
            self.broken = f"{first.place} is broken" if first else "Cannot score"
            self.tell(str(first or error), "bad")
            self.announce("scores")
            finish()

        def finish() -> None:
            self.recheck_marks()
            self.announce("settled")

        self.jobs.start("score", lambda: score_team(team), scored, failed, urgent=True)

    def _tell_gains_and_losses(self) -> None:
        if self.previous and self.report:
            gained, lost = gained_and_lost(self.previous.scores, self.report.scores)
            if lost:
                also = f" Gained {len(gained)}." if gained else ""
                self.tell(f"LOST from S1: {quoted(lost)}.{also} Ctrl+Z undoes an edit.", "bad")
            elif gained:
                self.tell(
                    f"Now in S1: {quoted(gained)}  Are the samples (F3) still English?", "good"
                )

    def examine(self, changes: Mapping[str, str]) -> None:
        """Preview the scores of unsaved text, and then look for problems in it."""
        team = self.saved.edited(changes) if changes else self.saved
        self.jobs.cancel("problems")

        def preview() -> Scores | None:
            team.require_readable()
            team.backoff_symbols, team.whole.by_line, team.whole.words  # noqa: B018  Cached for the UI.
            with suppress(InputError):
                return score_team(team) if changes else None
            return None

        def previewed(scores: Scores | None, draft: Team | None = team) -> None:
            self.draft, self.preview = draft or self.draft, scores
            self.announce("draft")
            self.jobs.start("problems", lambda: _find_problems(team), checked)

        def checked(found: tuple[list[Problem], str]) -> None:
            self.problems, self.length = found
            self.announce("problems")

        self.jobs.start("preview", preview, previewed, lambda _: previewed(None, None))

    def mark(self, sentence: str, good: bool | None) -> bool:
        """Stored at once. False if that failed."""
        if not self._stored(lambda: store_mark(self.root, sentence, good)):
            return False
        marks = {text: mark for text, mark in self.marks.items() if text != sentence}
        self.adopt_marks((marks if good is None else marks | {sentence: good}, self.pins))
        return True

    def pin(self, sentence: str, tree: Tree | None) -> None:
        if self._stored(lambda: store_pin(self.root, sentence, tree)):
            pins = {text: pin for text, pin in self.pins.items() if text != sentence}
            self.adopt_marks((self.marks, pins | {sentence: tree} if tree else pins))

    def _stored(self, store: Callable[[], None]) -> bool:
        self.jobs.cancel("reread marks")
        try:
            store()
        except InputError as error:
            self.tell(str(error), "bad")
            return False
        return True

    def reread_marks(self) -> None:
        """Another instance, or git, may have added some."""

        def compare(found: tuple[Marks, dict[str, Tree]]) -> None:
            if found[0] != self.marks or repr(found[1]) != repr(self.pins):
                self.adopt_marks(found)

        root = self.root
        self.jobs.start("reread marks", lambda: (read_marks(root), read_pins(root)), compare)

    def adopt_marks(self, found: tuple[Marks, dict[str, Tree]]) -> None:
        self.marks, self.pins = found
        self.announce("marks")
        self.recheck_marks()

    def recheck_marks(self) -> None:
        if self.report:
            work = partial(_review, self.report.team, self.marks, self.pins)
            self.jobs.start("review", work, self._reviewed)

    def _reviewed(self, review: Review) -> None:
        old, self.review = self.review, review
        if old and old.thumbs.team is not review.thumbs.team:
            lost = [text for text in review.thumbs.lost if text not in old.thumbs.lost]
            back = [
                t for t in review.thumbs.still_generated if not old.thumbs.generated.get(t, True)
            ]
            beaten = [
                t
                for t, s in review.pins.items()
                if s.state != "wins" and t in old.pins and old.pins[t].state == "wins"
            ]
            news = [f"LOST a thumbs-up sentence: {quoted(lost, 1)}."] * bool(lost)
            news += [f"A thumbs-down sentence is back: {quoted(back, 1)}."] * bool(back)
            news += [f"{counted(len(beaten), 'pinned parse')} no longer best."] * bool(beaten)
            if news:
                earlier = [self.notice[0]] if self.notice and self.notice[1] == "bad" else []
                self.tell(" ".join([*earlier, *news, "F8 lists the marks."]), "bad")
        self.announce("review")


def _find_problems(team: Team) -> tuple[list[Problem], str]:
    from workbench.analysis.problems.check import find_problems, length_note

    problems = find_problems(team)
    return problems, length_note(team, problems)


def _review(team: Team, marks: Marks, pins: dict[str, Tree]) -> Review:
    from workbench.analysis.pins import check_pins
    from workbench.analysis.thumbs import Thumbs

    thumbs, standings = Thumbs(team, marks), check_pins(team.s1, pins)
    beaten = sum(each.state != "wins" for each in standings.values())
    return Review(thumbs, len(thumbs.lost) + len(thumbs.still_generated) + beaten, standings)
