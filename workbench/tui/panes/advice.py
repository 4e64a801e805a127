"""Why S1 misses a good sentence or says a bad one, and then what to do about it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from workbench.render.text import fitted, side_by_side
from workbench.team.folder import Team
from workbench.tui.commands import key
from workbench.tui.state.session import Session, Subject
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.text import Role

if TYPE_CHECKING:
    from workbench.coach.advice import Advice
    from workbench.coach.blame import Charge
    from workbench.coach.explanation import Explanation
    from workbench.coach.fault_report import FaultReport
Result = TypeVar("Result")
_ROLES: dict[str, Role] = {"figures": "bold", "added": "good", "removed": "bad", "sentence": "word"}


class Offer(NamedTuple):
    """The choice that asks for the hints, or without an explanation for the fixes."""

    explanation: "Explanation | None" = None


def _choices(advice: Sequence["Advice"]) -> list[Item]:
    has_guesses = any(each.kind == "guess" for each in advice)
    note = (
        [Item(f"If an example is bad, {key('tree-reject')} rejects that guess.", "dim")]
        if has_guesses
        else []
    )
    return note + [
        Item(
            f"{each.title}  ({each.outcome})",
            "plain",
            each,
            f"{number}. {'Guess: ' if each.kind == 'guess' else ''}",
            "symbol",
            tuple((line, _ROLES.get(kind, "dim")) for line, kind in each.details()),
        )
        for number, each in enumerate(advice, 1)
    ]


def _explanation_items(found: "Explanation", width: int) -> tuple[list[Item], list[Item]]:
    """What the sentence needs, and the background that goes under the hints."""
    diagnosis = found.diagnosis
    needs = [*map(Item, found.needs)]
    summary = [Item(line, "dim" if found.constructions else "warn") for line in diagnosis.summary()]
    if found.phrases:
        title = "Its phrases. S1 cannot yet build those with ✗:"
        parts = [Item(str(each), "plain" if each.is_built else "warn") for each in found.phrases]
    else:
        title = "The largest pieces that S1 builds:"
        parts = [Item(line, wrap=False) for line in side_by_side(diagnosis.pieces, width)]
    tags = Item("  ".join(diagnosis.tagged()), "dim", lead="Tags: ", lead_role="dim")
    rest = [
        Item(""),
        Item(title, "bold"),
        *parts,
        Item(""),
        *(summary if found.constructions else []),
    ]
    return needs if found.constructions else [*needs, *summary], [*rest, tags]


def _report_items(report: "FaultReport", width: int) -> list[Item]:
    words, fault, no_fix = report.words, report.fault, Item(report.no_fix or "", "warn")
    items = [Item(" ".join(words), "bold", lead="👎 ")]
    if report.waits_for_the_team:
        agree = f"If you agree, press {key('back')} and give it a thumbs-up."
        go_on = Item("It is bad all the same: look for the rule.", "symbol", Offer())
        return [*items, Item(f"{report.no_fix} {agree}", "warn"), go_on]
    if fault:
        wrong = " ".join(words[fault.begin : fault.end]) or "…"
        marked = " ".join([*words[: fault.begin], f"[{wrong}]", *words[fault.end :]])
        items = [Item(marked, "bold", lead="👎 ")]
        items += [Item(" ".join(fault.correction), "good", lead="👍 ")] if fault.correction else []
        items.append(Item(fault.explanation))
    correct, why = key("tree-correct"), key("tree-why")
    ask = f"Press {correct} to correct it, or {why} to point at a node of its tree."
    if not (charge := report.charge):
        return [*items, no_fix, Item(ask, "dim")]
    items.append(Item(report.accusation))
    items += [
        Item(" ".join(other), "word", lead="Also in: ", lead_role="dim") for other in report.others
    ]
    items += [] if fault else [Item(f"cgw is not sure what is wrong. {ask}", "warn")]
    return [
        *items,
        *([Item(report.caveat, "warn")] if report.caveat else []),
        *(_choices(report.fixes) or [no_fix if report.no_fix else Item("Trying fixes…", "dim")]),
        Item(""),
        Item(f"That place in the tree ({key('tree-why')} shows all of it):", "bold"),
        *(Item(line, wrap=False) for line in fitted(charge.node, width).lines()),
    ]


class AdviceView(Listing):
    """An explanation, with hints or fixes to choose from."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._sentence = Item("")
        self._background: list[Item] = []
        self.culprit: Charge | None = None

    def say(self, message: str, role: Role = "dim") -> None:
        self._present([Item(message, role)])

    def _present(self, items: list[Item]) -> None:
        self.show(items, 0)
        self.scroll_home(animate=False, immediate=True)
        self.refresh_bindings()

    def _start(self, work: Callable[[], Result], done: Callable[[Result], None]) -> None:
        self._session.jobs.start("why", work, done, lambda error: self.say(str(error)))

    def explain_miss(self, team: Team, subject: Subject, *, with_hints: bool) -> None:
        width, sentence = self.text_width, Item(" ".join(subject.words), "bold")

        def work() -> tuple["Explanation", list[Item], list[Item]]:
            from workbench.coach.explanation import explain

            found = explain(self._session.coaching.situation(team), subject.words, 0)
            return found, *_explanation_items(found, width)

        def explained(result: tuple["Explanation", list[Item], list[Item]]) -> None:
            found, needs, rest = result
            self._sentence, self._background = sentence, [Item(""), *needs, *rest]
            if found.obstacle:
                offer = [Item(found.obstacle, "warn")]
            elif with_hints:
                self.find_hints(found)
                return
            elif found.doubt:
                go_on = "It is a good sentence: show me rules for it anyway."
                needs = [Item(found.doubt, "warn")]
                offer = [Item(go_on, "symbol", Offer(found))]
            else:
                ask = f"Try to write the rules yourself, or press {key('tree-hints')} for a hint."
                offer = [Item(ask, "symbol", Offer(found))]
            self._present([sentence, *needs, *offer, *rest])

        self._start(work, explained)

    def find_hints(self, explanation: "Explanation") -> None:
        def work() -> list[Item]:
            found = explanation.with_hints()
            return _choices(found.hints) or [Item(found.no_hint or "", "warn")]

        def present(items: list[Item]) -> None:
            self._present([self._sentence, *items, *self._background])

        present([Item("Trying rules…", "dim")])
        self._start(work, present)

    def explain_fault(self, team: Team, subject: Subject, *, insists: bool) -> None:
        words, width, self.culprit = subject.words, self.text_width, None

        def work() -> tuple["FaultReport", list[Item]]:
            from workbench.coach.fault_report import find_fault

            situation = self._session.coaching.situation(team)
            report = find_fault(situation, words, subject.correction, subject.span, insists=insists)
            return report, _report_items(report, width)

        def found(result: tuple["FaultReport", list[Item]]) -> None:
            report, items = result
            self.culprit = report.charge
            self._present(items)
            if report.charge:  # The fault is on screen while the fixes are tried.
                self._start(lambda: _report_items(report.with_fixes(), width), self._present)

        self._present(
            [Item(" ".join(words), "bold", lead="👎 "), Item("Finding the fault…", "dim")]
        )
        self._start(work, found)
