"""Random sentences from S1, to be judged."""

from textual.app import ComposeResult

from workbench.analysis.samples import Sample
from workbench.support.terms import terms_in
from workbench.tui.commands import MARK_COMMANDS, Command, bindings, key
from workbench.tui.panes.pane import Pane
from workbench.tui.state.samples import BATCH, SampleList
from workbench.tui.state.session import Session, Subject
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.text import THUMBS

_RUNAWAY = "(ran away: it never ended, and counts as bad)"


class SamplesPane(Pane):
    """An endless list of samples, with their thumbs."""

    TITLE = "Samples"
    AWAITS = ("samples", "other samples")
    COMMANDS = (
        *MARK_COMMANDS,
        Command("enter", "choose", "Show its tree; or after n, its fault", "Tree or fault"),
        Command("d", "doubted", "Show only the samples that the referee doubts", "Doubted"),
        Command("a", "all", "Go back to all of S1's samples", "All samples"),
    )
    BINDINGS = bindings(COMMANDS, "samples")

    def __init__(self, session: Session) -> None:
        super().__init__(session, "samples")
        self.listing = Listing()
        self._rejected: tuple[int, Sample] | None = None
        """Where the cursor went after the last thumbs-down, and the sample that got it."""
        self._sampling, self._marks = session.sampling, session.judgments.marks
        self._shown: SampleList | None = None

    def compose(self) -> ComposeResult:
        yield self.listing

    def on_mount(self) -> None:
        self.listing.show([Item("Drawing samples…", "dim")])
        self._sampling.shown.subscribe(self._show)
        self._marks.subscribe(self._marks_changed)
        self.session.results.stale.subscribe(self._show_staleness)
        self.watch(self.listing, "scroll_y", self._draw_more_if_needed, init=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "doubted":
            return not self._sampling.shows_doubted
        return action != "all" or bool(self._shown and not self._shown.scored)

    def goes_up(self) -> bool:
        if is_narrowed := self.check_action("all", ()):
            self.action_all()
        return is_narrowed

    def action_doubted(self) -> None:
        self.session.tell(terms_in("referee")[0])
        self._sampling.show_doubted(self.session.buffers.team)

    def action_all(self) -> None:
        self.session.tell("")
        self._sampling.show_scored()

    def action_mark(self, good: bool | None) -> None:
        sample: Sample | None = self.listing.value
        if not sample or not self._shown:
            return
        if self._shown.phrases:
            self.session.tell(
                f"Only whole sentences can be marked. Press {key('samples-all')} for all samples.",
                "warn",
            )
        elif not sample.tree or self.session.judgments.mark(sample.text, good):
            self.listing.move_to(self.listing.cursor + 1)
            skipped = self._sampling.judged.value.now.judged
            self._rejected = (self.listing.cursor, sample) if good is False else None
            if good is False and self.session.buffers.team.layout.help != "off":
                self.session.tell(
                    f"{key('samples-choose')} shows what is wrong with that one, and where."
                )
            elif self._shown.scored and good and skipped < self.listing.cursor:
                self.session.tell(
                    f"Sample {skipped + 1} has no mark, and your 👍 figure counts only up to it.",
                    "warn",
                )

    def action_choose(self) -> None:
        self.session.tell("")
        self._select()
        super().action_choose()

    def on_listing_highlighted(self) -> None:
        self._select()
        self._draw_more_if_needed()

    def on_descendant_focus(self) -> None:
        self._rejected = None
        self._select()

    def _select(self) -> None:
        if self._rejected and self._rejected[0] != self.listing.cursor:
            self._rejected = None
        sample: Sample | None = self._rejected[1] if self._rejected else self.listing.value
        if sample and sample.tree:
            symbol = sample.tree.label if self._shown and self._shown.phrases else None
            self.session.select(Subject(sample.tree.words(), sample.tree, symbol))
        elif sample:
            self.session.select(
                Subject(
                    (),
                    message=f"This sample never ended. Problems ({key('pane-problems')}) names "
                    "the rules.",
                )
            )

    def _item(self, sample: Sample) -> Item:
        if not sample.tree:
            return Item(_RUNAWAY, "dim", sample, "∞  ", "bad")
        mark = self._marks.value.get(sample.text)
        return Item(sample.text or "(an empty sentence)", "plain", sample, THUMBS[mark] + " ")

    def _show(self) -> None:
        old, new = self._shown, self._sampling.shown.value
        if not new:
            return
        pairs = zip(old.drawn if old else (), new.drawn, strict=False)
        same = old and old.title == new.title and all(a.text == b.text for a, b in pairs)
        first_unjudged = self._sampling.judged.value.now.judged if new.scored else 0
        self._shown = new
        self.set_title(new.title)
        items = [*map(self._item, new.drawn)] or [
            Item(f"There are none. Press {key('samples-all')} for all samples.", "good")
        ]
        self.listing.show(items, None if same else first_unjudged)
        if self.has_focus_within:
            self._select()
            if not old or old.title != new.title:
                self.refresh_bindings()

    def _show_staleness(self) -> None:
        broken = bool(self.session.results.stale.value and self.session.buffers.team.errors)
        self.listing.set_class(broken, "stale")
        if broken and not self._shown:
            self.listing.show([Item("Samples appear once the problem is mended.", "dim")])

    def _marks_changed(self) -> None:
        for index, sample in enumerate(self._shown.drawn if self._shown else ()):
            self.listing.replace(index, self._item(sample))

    def _draw_more_if_needed(self) -> None:
        listing = self.listing
        near_end = listing.cursor + BATCH // 2 > len(listing.items)
        if near_end or listing.scroll_y + listing.size.height > listing.max_scroll_y:
            self._sampling.draw_more()
