"""The development sentences, and sentences typed to try them."""

from dataclasses import dataclass

from textual.app import ComposeResult
from textual.message import Message

from workbench.analysis.scores import SentenceScore, score_team
from workbench.grammar.problem import InputError
from workbench.grammar.sentences import Sentence, tokenize_typed, too_long
from workbench.grammar.wording import bits, spaced
from workbench.tui import screens
from workbench.tui.commands import Command, bindings
from workbench.tui.panes.pane import Pane
from workbench.tui.session import Session, Subject
from workbench.tui.widgets.line import Line
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.styles import Role

_ROLES: dict[str, Role] = {"S1": "good", "S2 only": "warn", "no parse": "bad"}


class DevPane(Pane):
    TITLE = "Dev sentences"
    COMMANDS = (
        Command("enter", "choose", "Show this sentence's tree, or why S1 misses it", "Tree or why"),
        Command("f", "filter", "Show only the sentences that S1 misses, or all", "Filter"),
        Command("t", "try", "Try a sentence of your own", "Try"),
        Command("a", "add", "Add the tried sentence to the dev file", "Add to dev"),
    )
    BINDINGS = bindings(COMMANDS)
    heading: Line

    @dataclass
    class Add(Message):
        text: str

    def __init__(self, session: Session) -> None:
        super().__init__(session, "dev")
        self.heading, self.listing = Line(" Dev sentences  F4", classes="heading"), Listing()
        self.only_misses = False
        self._tried: SentenceScore | None = None
        self._placed = False

    def compose(self) -> ComposeResult:
        yield from (self.heading, self.listing)

    def on_mount(self) -> None:
        self.listing.show(
            Item(each.text, "dim", lead="…  ") for each in self.session.saved.sentences[:50]
        )

    def follow(self) -> None:
        """After a save."""
        if self._tried and self.session.report:
            self._score(self._tried.sentence, select=False)
        self._show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "add" or self._tried is not None

    def action_filter(self) -> None:
        self.only_misses = not self.only_misses
        self.session.tell(
            "Showing only the sentences that S1 misses. f shows all." * self.only_misses
        )
        self._show()
        self._select()

    def action_try(self) -> None:
        team = self.session.draft or self.session.saved
        vocabulary = team.vocabulary.union(team.whole.words)

        def read(typed: str) -> Subject:
            symbol, colon, phrase = typed.partition(": ")
            if colon and symbol in team.s1.nonterminals:
                return Subject(tokenize_typed(phrase, vocabulary), symbol=symbol)
            return Subject(tokenize_typed(typed, vocabulary))

        def reading(typed: str) -> str:
            words = read(typed).words
            if problem := too_long(Sentence(words)):
                raise InputError(problem.message)
            strangers = [word for word in words if word not in vocabulary]
            return (
                f"Read as: {' '.join(words)}"
                + f"\nNot in the vocabulary: {spaced(strangers)}" * bool(strangers)
            )

        def entered(typed: str | None) -> None:
            if typed and (subject := read(typed)).symbol:
                self.session.select(subject)
                self.post_message(self.OpenTree())
            elif typed:
                self._score(Sentence(subject.words), select=True)

        hint = "For a phrase, put its symbol first. NP: the king"
        self.app.push_screen(screens.Prompt("Try a sentence", hint, check=reading), entered)

    def action_add(self) -> None:
        if self._tried:
            self.post_message(self.Add(self._tried.sentence.text))
            self._tried = None
            self.refresh_bindings()

    def action_choose(self) -> None:
        self._select()
        super().action_choose()

    def on_listing_highlighted(self) -> None:
        self._select()

    def on_descendant_focus(self) -> None:
        self._select()

    def _select(self) -> None:
        if score := self.listing.value:
            self.session.select(Subject(score.sentence.words))

    def _score(self, sentence: Sentence, *, select: bool) -> None:
        team = self.session.report.team if self.session.report else self.session.saved

        def scored(score: SentenceScore) -> None:
            self._tried = score
            self._show(0 if select else None)
            if select:
                self._select()
                self.refresh_bindings()
                self.session.tell(
                    "Enter shows its tree, or why S1 misses it. a adds it to the dev file."
                )

        self.session.jobs.start("try", lambda: score_team(team, [sentence]).sentences[0], scored)

    def _show(self, cursor: int | None = None) -> None:
        report = self.session.report
        if not report:
            self.listing.show([Item("Scores appear once the problem is mended and saved.", "dim")])
            return
        scores = report.scores
        shown = [each for each in scores.sentences if not (self.only_misses and each.s1)]
        entries = [_entry(self._tried, "  (tried)")] if self._tried else []
        entries += map(_entry, shown)
        current, words = self.listing.value, [entry.value.sentence.words for entry in entries]
        if not self._placed:  # Begin at the shortest sentence that needs work.
            cursor = min(
                range(len(shown)), key=lambda at: (shown[at].s1, len(words[at])), default=0
            )
        elif cursor is None and current and current.sentence.words in words:
            at = words.index(current.sentence.words)
            cursor = at if at != self.listing.cursor else None
        if not entries:
            entries = [Item("S1 parses them all. t tries a sentence of your own.", "good")]
        self.listing.show(entries, cursor)
        which = "that S1 misses " if self.only_misses else ""
        stale = " (stale)" if self.session.broken else ""
        self.heading.show((f" Dev sentences {which}with bits/word{stale}  F4", "plain"))
        if not self._placed and self.session.subject is None:
            self._select()
        self._placed = True


def _entry(score: SentenceScore, note: str = "") -> Item:
    lead = f"{score.status:8}{bits(score.bits_per_word, 1):>5}  "
    return Item(score.sentence.text + note, "plain", score, lead, _ROLES[score.status])
