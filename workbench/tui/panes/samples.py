"""Random sentences from S1, to be judged."""

from collections.abc import Callable, Iterator
from itertools import islice, tee

from textual.app import ComposeResult

from workbench.analysis.samples import (
    Grammaticality,
    Sample,
    grammaticality,
    samples,
    samples_using,
)
from workbench.grammar.model import Grammar, Production
from workbench.grammar.problem import InputError
from workbench.team.folder import Team
from workbench.tui.commands import MARK_COMMANDS, Command, bindings
from workbench.tui.panes.pane import Pane
from workbench.tui.session import Session, Subject
from workbench.tui.widgets.line import Line
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.styles import THUMBS

_BATCH = 40
_RUNAWAY = "(ran away: it never ended, and counts as bad)"


class _Stream:
    """An endless sequence, of which the first part has been drawn."""

    def __init__(
        self, title: str, source: Callable[[int], Iterator[Sample]], phrases: bool = False
    ) -> None:
        self.title, self.source, self.phrases = title, source, phrases
        self.drawn: list[Sample] = []


class SamplesPane(Pane):
    TITLE = "Samples"
    COMMANDS = (
        *MARK_COMMANDS,
        Command("enter", "choose", "Show this sample's tree", "Tree"),
        Command("a", "all", "Go back to all of S1's samples", "All samples"),
    )
    BINDINGS = bindings(COMMANDS)
    heading: Line

    def __init__(self, session: Session) -> None:
        super().__init__(session, "samples")
        self.heading, self.listing = Line(" Samples from S1  F3", classes="heading"), Listing()
        self._team: Team | None = None
        self._main: _Stream | None = None
        self._shown: _Stream | None = None

    def compose(self) -> ComposeResult:
        yield from (self.heading, self.listing)

    def on_mount(self) -> None:
        self.listing.show([Item("Drawing samples…", "dim")])
        self.session.listen(self._marks_changed, "marks")
        self.watch(self.listing, "scroll_y", self._draw_more_if_needed, init=False)

    def follow(self, team: Team) -> None:
        """Draw afresh from a saved grammar."""
        if team is self._team:
            return
        self._team = team

        def source(first: int) -> Iterator[Sample]:
            team.require_readable()
            return samples(team.s1, first)

        stream, marks = _Stream("Samples from S1", source), self.session.marks
        old = self._main.drawn if self._main else []

        def first_part() -> list[Sample]:
            """Past the judged start, so that grammaticality is complete."""
            judged, sequence = tee(source(0))
            return list(islice(sequence, grammaticality(judged, marks).judged + _BATCH))

        def ready(drawn: list[Sample]) -> None:
            same = bool(old) and all(a.text == b.text for a, b in zip(old, drawn, strict=False))
            if self.session.judged.settled:
                self.session.judged_before = self.session.judged
            stream.drawn, keeps_place = drawn, same and self._shown is self._main
            self._main = stream
            self._count()
            self._show(stream, self.listing.cursor if keeps_place else self._first_unjudged())

        def failed(error: InputError) -> None:
            if not self._main:
                self.listing.show(
                    [Item("Samples appear once the problem is mended and saved.", "dim")]
                )

        self.session.jobs.cancel("more samples")
        self.session.jobs.start("samples", first_part, ready, failed, needs_parser=False)

    def narrow(
        self, team: Team, title: str, productions: tuple[Production, ...], symbol: str | None
    ) -> None:
        """Samples for one rule or symbol. They are no part of the sequence that is scored."""

        def source(first: int) -> Iterator[Sample]:
            from workbench.analysis.problems.termination import require_finishing
            from workbench.engine.pcfg import pcfg_of

            team.require_readable()
            grammar: Grammar = team.s1
            if symbol is None:
                return samples_using(grammar, productions, first)
            pcfg_of(grammar).symbol_id(symbol)
            require_finishing(grammar, symbol)
            return samples(grammar, first, start=symbol)

        stream = _Stream(f"Not scored: samples {title}", source, phrases=symbol is not None)

        def ready(drawn: list[Sample]) -> None:
            if not drawn:
                self.session.tell(
                    "No sentence of S1 can use this rule: nothing leads to it.", "warn"
                )
                return
            stream.drawn = drawn
            self._show(stream, 0)
            self.session.tell(
                "These samples do not count toward the score. Press a for all samples."
            )

        self.session.jobs.cancel("more samples")
        self.session.jobs.start("narrow samples", lambda: list(islice(source(0), _BATCH)), ready)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "all" or self._shown is not self._main

    def action_all(self) -> None:
        if self._main:
            self.session.tell("")
            self._show(self._main, self._first_unjudged())

    def action_mark(self, good: bool | None) -> None:
        sample: Sample | None = self.listing.value
        if not sample or not self._shown:
            return
        if self._shown.phrases:
            self.session.tell(
                "Only whole sentences can be marked. Press a for all samples.", "warn"
            )
        elif not sample.tree or self.session.mark(sample.text, good):
            if good is False:
                self.session.tell(
                    "To see which rule is to blame: go back up to it and press Enter."
                )
            self.listing.move_to(self.listing.cursor + 1)

    def action_choose(self) -> None:
        self._select()
        super().action_choose()

    def on_listing_highlighted(self) -> None:
        self._select()
        self._draw_more_if_needed()

    def on_descendant_focus(self) -> None:
        self._select()

    def _select(self) -> None:
        sample: Sample | None = self.listing.value
        if sample and sample.tree:
            symbol = sample.tree.label if self._shown and self._shown.phrases else None
            self.session.select(Subject(sample.tree.words(), sample.tree, symbol))
        elif sample:
            self.session.select(
                Subject((), message="This sample never ended. Problems (F6) names the rules.")
            )

    def _first_unjudged(self) -> int:
        return self.session.judged.judged

    def _entry(self, sample: Sample) -> Item:
        if not sample.tree:
            return Item(_RUNAWAY, "dim", sample, "∞  ", "bad")
        mark = self.session.marks.get(sample.text)
        return Item(sample.text or "(an empty sentence)", "plain", sample, THUMBS[mark] + " ")

    def _show(self, stream: _Stream, cursor: int | None) -> None:
        changed, self._shown = (stream is self._main) != (self._shown is self._main), stream
        self.heading.show((f" {stream.title}", "plain"), ("  F3", "plain"))
        self.listing.show(map(self._entry, stream.drawn), cursor)
        if changed and self.has_focus_within:
            self.refresh_bindings()
        if self.has_focus_within and cursor is not None:
            self._select()

    def _marks_changed(self) -> None:
        for index, sample in enumerate(self._shown.drawn if self._shown else ()):
            self.listing.replace(index, self._entry(sample))
        self._count()

    def _count(self) -> None:
        judged = (
            grammaticality(iter(self._main.drawn), self.session.marks)
            if self._main
            else Grammaticality()
        )
        self.session.judged = judged
        self.session.announce("judged")

    def _draw_more_if_needed(self) -> None:
        stream, listing, jobs = self._shown, self.listing, self.session.jobs
        if not stream or "more samples" in jobs.running or "samples" in jobs.running:
            return
        near_end = listing.cursor + _BATCH // 2 > len(stream.drawn)
        if near_end or listing.scroll_y + listing.size.height > listing.max_scroll_y:

            def ready(more: list[Sample]) -> None:
                stream.drawn += more
                self._count()
                if stream is self._shown:
                    self._show(stream, None)

            first = len(stream.drawn)
            jobs.start(
                "more samples",
                lambda: list(islice(stream.source(first), _BATCH)),
                ready,
                needs_parser=False,
            )
