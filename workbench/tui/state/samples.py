"""The samples on show, and the grammaticality of those that the team has judged."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice, tee
from typing import NamedTuple

from workbench.analysis.samples import Grammaticality, Sample, grammaticality, samples
from workbench.team.folder import Team
from workbench.team.history import Version
from workbench.team.marks import Marks
from workbench.tui.commands import key
from workbench.tui.state.jobs import Jobs
from workbench.tui.state.signals import Notices, Signal

BATCH = 40
_DOUBTED = "Samples that the referee doubts"


@dataclass(frozen=True)
class SampleList:
    """A sequence of samples, of which the first part has been drawn."""

    title: str
    source: Callable[[int], Iterator[Sample]]
    drawn: tuple[Sample, ...] = ()
    scored: bool = False
    """Whether this is S1's own sequence, on which the thumbs figure is counted."""
    phrases: bool = False


class ThumbsFigure(NamedTuple):
    """The thumbs figure of one grammar."""

    team: Team | None = None
    now: Grammaticality = Grammaticality()
    before: Grammaticality = Grammaticality()
    """The last settled figure of an earlier S1."""


class Sampling:
    """The part of the Session that draws samples."""

    def __init__(self, jobs: Jobs, notices: Notices, marks: Signal[Marks]) -> None:
        self._jobs, self._notices, self._marks = jobs, notices, marks
        self.shown: Signal[SampleList | None] = Signal(None)
        self.judged = Signal(ThumbsFigure())
        self._scored: SampleList | None = None
        marks.subscribe(self._count)

    @property
    def shows_doubted(self) -> bool:
        return self.shown.value is not None and self.shown.value.title == _DOUBTED

    def draw(self, team: Team) -> None:
        """Begin S1's sequence again, for another grammar."""
        marks = self._marks.value

        def source(first: int) -> Iterator[Sample]:
            team.require_readable()
            return samples(team.s1, first)

        def past_the_judged_start() -> tuple[Sample, ...]:
            judged, sequence = tee(source(0))
            return tuple(islice(sequence, grammaticality(judged, marks).judged + BATCH))

        def ready(drawn: tuple[Sample, ...]) -> None:
            self._scored = SampleList("Samples from S1", source, drawn, scored=True)
            _, now, before = self.judged.value
            figure = grammaticality(iter(drawn), self._marks.value)
            self.judged.publish(ThumbsFigure(team, figure, now if now.settled else before))
            if self.shows_doubted and team.layout.help != "off":
                self.show_doubted(team, quietly=True)
            else:
                self.shown.publish(self._scored)

        if team is not self.judged.value.team:
            self._jobs.cancel("more samples", "other samples")
            self._jobs.start(
                "samples", past_the_judged_start, ready, lambda _: None, needs_parser=False
            )

    def draw_more(self) -> None:
        old = self.shown.value
        if not old or not self._jobs.running.keys().isdisjoint(("samples", "more samples")):
            return

        def ready(more: tuple[Sample, ...]) -> None:
            new = replace(old, drawn=old.drawn + more)
            if new.scored:
                self._scored = new
                self._count()
            if more and self.shown.value is old:
                self.shown.publish(new)

        def work() -> tuple[Sample, ...]:
            return tuple(islice(old.source(len(old.drawn)), BATCH))

        self._jobs.start("more samples", work, ready, needs_parser=False)

    def show_doubted(self, team: Team, *, quietly: bool = False) -> None:
        marks = self._marks.value

        @cache
        def doubted() -> list[Sample]:
            from workbench.coach.verdicts import doubted_samples

            return doubted_samples(team, marks)

        self.show_other(SampleList(_DOUBTED, lambda first: iter(doubted()[first:])), quietly)

    def show_other(self, wanted: SampleList, quietly: bool = False) -> None:
        """Samples that are no part of the sequence that is scored."""

        def ready(drawn: tuple[Sample, ...]) -> None:
            self.shown.publish(replace(wanted, drawn=drawn))
            if not quietly:
                self._notices.tell(
                    f"These do not count toward the score. Press {key('samples-all')} for all "
                    "samples."
                )

        self._jobs.cancel("more samples")
        self._jobs.start("other samples", lambda: tuple(islice(wanted.source(0), BATCH)), ready)

    def show_scored(self) -> None:
        self.shown.publish(self._scored)

    def recall(self, versions: list[Version]) -> None:
        """The last settled figure shows as stale until ten are judged, also after a restart."""
        stored = (version.figures for version in reversed(versions))
        figures = (
            Grammaticality(int(f.get("good") or 0), int(f.get("judged") or 0)) for f in stored
        )
        judged, earlier = self.judged.value, next((f for f in figures if f.settled), None)
        if earlier and not (judged.before.settled or judged.now.settled):
            self.judged.publish(judged._replace(before=earlier))

    def _count(self) -> None:
        if self._scored:
            figure = grammaticality(iter(self._scored.drawn), self._marks.value)
            self.judged.update(self.judged.value._replace(now=figure))
