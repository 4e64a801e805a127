"""The development sentences, those typed to try them, and practice sentences."""

from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from workbench.analysis.scores import Scores, SentenceScore, score_team
from workbench.grammar.sentences import Sentence, Words
from workbench.tui.commands import Command, bindings, key, tool
from workbench.tui.panes.pane import Pane
from workbench.tui.state.session import Session, Subject
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.text import Role

if TYPE_CHECKING:
    from workbench.coach.practice import ChecklistRow

_ROLES: dict[str, Role] = {"S1": "good", "S2 only": "warn", "no parse": "bad"}
_CHECKLIST = ""
_BAR = 8


class DevPane(Pane):
    """Each dev sentence, with who parses it."""

    TITLE = "Dev sentences"
    AWAITS = ("score",)
    COMMANDS = (
        Command("enter", "choose", "Show this sentence's tree, or why S1 misses it", "Open"),
        Command("p", "practice", "Practice: a checklist of constructions, or back", "Practice"),
        Command("f", "filter", "Show only the sentences that S1 misses, or all", "Filter"),
        Command("t", tool("sentences:try_sentence"), "Try a sentence of your own", "Try"),
        Command("a", "add", "Add this tried or practice sentence to the dev file", "Add"),
        Command("x", "remove", "Remove the tried sentence"),
    )
    BINDINGS = bindings(COMMANDS, "dev")

    def __init__(self, session: Session) -> None:
        super().__init__(session, "dev")
        self.listing = Listing()
        self.only_misses = False
        self.practising: str | None = None
        """A construction, or `_CHECKLIST` for the list of them."""
        self._tried: SentenceScore | None = None
        self._placed = False
        self._opened: Subject | None = None
        """A missed sentence that the team has gone to work on."""

    def compose(self) -> ComposeResult:
        yield self.listing

    def on_mount(self) -> None:
        team = self.session.buffers.team
        sentences = team.sentences[:50] if team.layout.sentence_file else ()
        self.listing.show(Item(each.text, "dim", Subject(each.words), "…  ") for each in sentences)
        self.session.results.report.subscribe(self._rescore_the_tried)
        self.session.results.stale.subscribe(self._show)
        self.session.coaching.study.subscribe(self._study_changed)
        self.session.tried.subscribe(self._new_tried)

    @property
    def is_loading(self) -> bool:
        studying = not self.session.jobs.running.keys().isdisjoint(("forecast", "study"))
        return super().is_loading or (self.practising is not None and studying)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        tried = bool(self.session.tried.value)
        usable = {
            "filter": self.practising is None,
            "add": tried or bool(self.practising),
            "remove": tried and self.practising is None,
        }
        return usable.get(action, True)

    def action_filter(self) -> None:
        self.only_misses = not self.only_misses
        notice = f"Showing only the sentences that S1 misses. {key('dev-filter')} shows all."
        self.session.tell(notice if self.only_misses else "")
        self._show()
        self._select()

    def action_practice(self) -> None:
        self._practise(None if self.practising == _CHECKLIST else _CHECKLIST)

    def goes_up(self) -> bool:
        if is_practising := self.practising is not None:
            self.action_practice()
        return is_practising

    def _practise(self, construction: str | None) -> None:
        self.practising = construction
        self._show(0)
        self._select()
        self.refresh_bindings()
        self.session.notices.publish(None)

    async def action_add(self) -> None:
        self._select()
        await self.run_action(tool("sentences:add_to_dev"))

    def action_remove(self) -> None:
        self.session.try_sentence(None)
        self._select()

    def action_choose(self) -> None:
        if isinstance(construction := self.listing.value, str):
            self._practise(construction)
        else:
            report, self._opened = self.session.results.report.value, self.listing.value
            covered = [s.sentence.words for s in report.scores.sentences if s.s1] if report else []
            self._opened = None if self._opened and self._opened.words in covered else self._opened
            self._select()
            super().action_choose()

    def on_listing_highlighted(self) -> None:
        self._placed = True
        self._select()

    def on_descendant_focus(self) -> None:
        report, current = self.session.results.report.value, self.listing.value
        if report and current is not None and current == self._opened:
            scores = report.scores
            is_gained = any(
                each.s1 for each in scores.sentences if each.sentence.words == current.words
            )
            if is_gained and scores.covered < len(scores.sentences):
                self._placed, self._opened = False, None
                self._show()
        self._select()

    def _select(self) -> None:
        if isinstance(subject := self.listing.value, Subject):
            self.session.select(subject)

    def _study_changed(self) -> None:
        if self.practising is not None:
            self._show()
            if self.has_focus_within:
                self._select()

    def _new_tried(self) -> None:
        self._tried = None
        self.practising = None if self.session.tried.value else self.practising
        self._show(0 if self.session.tried.value else None)
        self._rescore_the_tried()
        self.refresh_bindings()

    def _rescore_the_tried(self) -> None:
        words, report = self.session.tried.value, self.session.results.report.value

        def scored(scores: Scores) -> None:
            self._tried = scores.sentences[0]
            self._show()

        if words and report:
            work = partial(score_team, report.team, [Sentence(words)])
            self.session.jobs.start("try", work, scored)
        self._show()

    def _show(self, cursor: int | None = None) -> None:
        results = self.session.results
        self.listing.set_class(bool(results.stale.value), "stale")
        if self.practising is not None:
            self._show_practice(cursor)
        elif report := results.report.value:
            self._show_scores(report.scores, cursor)
        elif results.stale.value:
            self.listing.show([Item("Scores appear once the problem is mended.", "dim")])

    def _show_practice(self, cursor: int | None) -> None:
        study, items = (
            self.session.coaching.study.value,
            [Item("Checking the constructions…", "dim")],
        )
        if study and not study.checklist:
            from workbench.coach.referee import why_no_forecast

            reason = why_no_forecast(self.session.buffers.team)
            items = [Item(f"Practice sentences come with the forecast. {reason}", "dim")]
        elif study:
            own = next((c for c in study.checklist if c.name == self.practising), None)
            items = construction_items(own) if own else checklist_items(study.checklist)
        self.listing.show(items, cursor)
        self.set_title(f"Practice: {self.practising}" if self.practising else "Practice")
        self.set_note("easiest first" if self.practising else "Bad in: non-English that S1 lets in")

    def _show_scores(self, scores: Scores, cursor: int | None) -> None:
        tried, current = self.session.tried.value, self.listing.value
        shown = [each for each in scores.sentences if not (self.only_misses and each.s1)]
        items = [*([_tried_item(tried, self._tried)] if tried else []), *map(_item, shown)]
        subjects = [item.value for item in items]
        if not self._placed and not tried:  # Go to the shortest sentence that needs work.
            order = [(each.s1, len(each.sentence.words)) for each in shown]
            cursor = order.index(min(order)) if order else 0
        elif (
            cursor is None
            and current in subjects
            and subjects[self.listing.cursor :][:1] != [current]
        ):
            cursor = subjects.index(current)
        if not items:
            empty = "S1 parses them all." if scores.sentences else "There are none yet."
            items = [Item(f"{empty} t tries a sentence of your own.", "good")]
        self.listing.show(items, cursor)
        self.set_title(f"Dev sentences{' that S1 misses' if self.only_misses else ''}")
        self.set_note("")
        if (self.session.subject.value is None and not self._placed) or self.has_focus_within:
            self._select()
        self._placed = True


def _item(score: SentenceScore) -> Item:
    lead = f"{score.status:10}"
    subject = Subject(score.sentence.words)
    return Item(score.sentence.text, "plain", subject, lead, _ROLES[score.status])


def _tried_item(words: Words, score: SentenceScore | None) -> Item:
    item = _item(score) if score else Item(" ".join(words), "dim", Subject(words), f"{'…':10}")
    return item._replace(text=f"{item.text}  (tried)")


def _checklist_item(each: "ChecklistRow") -> Item:
    filled = _BAR * each.covered // each.total
    role: Role = "good" if not each.missed else "warn" if each.covered else "dim"
    bad = f"{len(each.let_in)}/{each.bad_total}" if each.bad_total else "-"
    gain = f"+{each.gain:.0%}" if each.gain >= 0.005 else ""
    counts = f"{f'{each.covered}/{each.total}':>8}{bad:>7}{gain:>7}  "
    return Item(each.name, "plain", each.name, "━" * filled + "·" * (_BAR - filled) + counts, role)


def checklist_items(checklist: list["ChecklistRow"]) -> list[Item]:
    best = checklist[0]
    advice = f"Most recall to gain: {best.name}." if best.missed else "S1 covers them all."
    heading = Item(
        "Construction", "dim", None, f"{'Covered':>16}{'Bad in':>7}{'Recall':>7}  ", "dim"
    )
    return [Item(advice, "bold"), heading, *map(_checklist_item, checklist)]


def construction_items(each: "ChecklistRow") -> list[Item]:
    missed = [Item(" ".join(w), "plain", Subject(w), "missed  ", "warn") for w in each.missed]
    let_in = [
        Item(" ".join(w), "plain", Subject(w, is_bad=True), "bad, in ", "bad") for w in each.let_in
    ]
    return [
        *(missed or [Item(f"S1 covers all of these. {key('dev-practice')} goes back.", "good")]),
        *let_in,
    ]
