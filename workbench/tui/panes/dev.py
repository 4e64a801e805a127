"""The development sentences, and sentences typed to try them."""

from functools import partial

from textual.app import ComposeResult

from workbench.analysis.scores import Scores, SentenceScore, score_team
from workbench.grammar.sentences import Sentence, Words
from workbench.grammar.wording import bits
from workbench.tui.commands import Command, bindings, tool
from workbench.tui.panes.pane import Pane
from workbench.tui.state.session import Session, Subject
from workbench.tui.widgets.line import Line
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.styles import Role

_ROLES: dict[str, Role] = {"S1": "good", "S2 only": "warn", "no parse": "bad"}


class DevPane(Pane):
    """Each dev sentence, with who parses it and at what cost."""

    TITLE = "Dev sentences"
    AWAITS = ("score",)
    COMMANDS = (
        Command("enter", "choose", "Show this sentence's tree, or why S1 misses it", "Tree or why"),
        Command("f", "filter", "Show only the sentences that S1 misses, or all", "Filter"),
        Command("t", tool("sentences:try_sentence"), "Try a sentence of your own", "Try"),
        Command(
            "a",
            tool("sentences:add_to_dev"),
            "Add the tried sentence to the dev file",
            "Add to dev",
        ),
    )
    BINDINGS = bindings(COMMANDS)
    heading: Line

    def __init__(self, session: Session) -> None:
        super().__init__(session, "dev")
        self.heading, self.listing = Line(" Dev sentences  F4", classes="heading"), Listing()
        self.only_misses = False
        self._tried: SentenceScore | None = None
        self._placed = False

    def compose(self) -> ComposeResult:
        yield from (self.heading, self.listing)

    def on_mount(self) -> None:
        sentences = self.session.buffers.team.sentences if self._has_own_file else ()
        self.listing.show(Item(each.text, "dim", each.words, "…  ") for each in sentences[:50])
        self.session.results.report.subscribe(self._rescore_the_tried)
        self.session.results.stale.subscribe(self._show)
        self.session.tried.subscribe(self._new_tried)

    @property
    def _has_own_file(self) -> bool:
        return self.session.buffers.team.layout.sentence_file is not None

    def action_filter(self) -> None:
        self.only_misses = not self.only_misses
        notice = "Showing only the sentences that S1 misses. f shows all."
        self.session.tell(notice if self.only_misses else "")
        self._show()
        self._select()

    def action_choose(self) -> None:
        self._select()
        super().action_choose()

    def on_listing_highlighted(self) -> None:
        self._placed = True
        self._select()

    def on_descendant_focus(self) -> None:
        self._select()

    def _select(self) -> None:
        if words := self.listing.value:
            self.session.select(Subject(words))

    def _new_tried(self) -> None:
        self._tried = None
        self._show(0 if self.session.tried.value else None)
        self._rescore_the_tried()

    def _rescore_the_tried(self) -> None:
        words, report = self.session.tried.value, self.session.results.report.value

        def scored(scores: Scores) -> None:
            self._tried = scores.sentences[0]
            self._show()

        if words and report:
            self.session.jobs.start(
                "try", partial(score_team, report.team, [Sentence(words)]), scored
            )
        self._show()

    def _show(self, cursor: int | None = None) -> None:
        results, tried = self.session.results, self.session.tried.value
        self.listing.set_class(bool(results.stale.value), "stale")
        if not (report := results.report.value):
            if results.stale.value:
                self.listing.show([Item("Scores appear once the problem is mended.", "dim")])
            return
        shown = [each for each in report.scores.sentences if not (self.only_misses and each.s1)]
        items = [_tried_item(tried, self._tried)] if tried else []
        items += map(_item, shown)
        current, words = self.listing.value, [item.value for item in items]
        if not self._placed and not tried:  # Begin at the shortest sentence that needs work.
            cursor = min(
                range(len(shown)), key=lambda at: (shown[at].s1, len(words[at])), default=0
            )
        elif cursor is None and current in words and words[self.listing.cursor :][:1] != [current]:
            cursor = words.index(current)
        if not items:
            empty = "S1 parses them all." if report.scores.sentences else "There are none yet."
            items = [Item(f"{empty} t tries a sentence of your own.", "good")]
        self.listing.show(items, cursor)
        which = "that S1 misses " if self.only_misses else ""
        self.heading.show((f" Dev sentences {which}with bits/word  F4", "plain"))
        if not self._placed and (self.session.subject.value is None or self.has_focus_within):
            self._select()
        self._placed = True


def _item(score: SentenceScore) -> Item:
    lead = f"{score.status:8}{bits(score.bits_per_word, 1):>5}  "
    return Item(score.sentence.text, "plain", score.sentence.words, lead, _ROLES[score.status])


def _tried_item(words: Words, score: SentenceScore | None) -> Item:
    item = _item(score) if score else Item(" ".join(words), "dim", words, f"{'…':15}")
    return item._replace(text=f"{item.text}  (tried)")
