"""Why S1 misses a good sentence or says a bad one, and then what to do about it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from workbench.grammar.tree import Tree
from workbench.render.text import fitted, side_by_side
from workbench.team.folder import Team
from workbench.tui.commands import key
from workbench.tui.state.session import Session, Subject
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.text import Role

if TYPE_CHECKING:
    from workbench.coach.advice import Advice
    from workbench.coach.explanation import Explanation
    from workbench.coach.fault_report import FaultReport
    from workbench.coach.trial import Situation
_ROLES: dict[str, Role] = {"figures": "bold", "added": "good", "removed": "bad", "sentence": "word"}
_MOST_CONSTRUCTIONS = 3


class Offer(NamedTuple):
    """The choice that asks for the hints, or without an explanation for the fixes."""

    explanation: "Explanation | None" = None


class Culprit(NamedTuple):
    """The parse of a bad sentence, and the node that lets it in."""

    tree: Tree
    node: Tree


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
    needs = [Item(str(each)) for each in found.constructions[:_MOST_CONSTRUCTIONS]]
    summary = [Item(line, "dim" if needs else "warn") for line in diagnosis.summary()]
    if found.phrases:
        title = "Its phrases. S1 cannot yet build those with ✗:"
        parts = [Item(str(each), "plain" if each.is_built else "warn") for each in found.phrases]
    else:
        title = "The largest pieces that S1 builds:"
        parts = [Item(line, wrap=False) for line in side_by_side(diagnosis.pieces, width)]
    tags = Item("  ".join(diagnosis.tagged()), "dim", lead="Tags: ", lead_role="dim")
    rest = [Item(""), Item(title, "bold"), *parts, Item(""), *(summary if needs else [])]
    return needs or summary, [*rest, tags]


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
    else:
        ask = (
            f"Where does it go wrong? Press {key('tree-correct')} to correct it, or "
            f"{key('tree-why')} to point at a node of its tree."
        )
        items.append(Item(ask, "warn"))
    if not report.culprit:
        return [*items, no_fix]
    return [
        *items,
        Item(f"The rule that lets it in: {report.place}"),
        *([Item(report.caveat, "warn")] if report.caveat else []),
        *(_choices(report.fixes) or [no_fix]),
        Item(""),
        Item(f"That place in the tree ({key('tree-why')} shows all of it):", "bold"),
        *(Item(line, wrap=False) for line in fitted(report.culprit, width).lines()),
    ]


class AdviceView(Listing):
    """An explanation, with hints or fixes to choose from."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._situation: Situation | None = None
        self._sentence = Item("")
        self._background: list[Item] = []
        self.culprit: Culprit | None = None

    def say(self, message: str, role: Role = "dim") -> None:
        self._present([Item(message, role)])

    def _present(self, items: list[Item]) -> None:
        self.show(items, 0)
        self.scroll_home(animate=False, immediate=True)
        self.refresh_bindings()

    def _situation_of(self, team: Team) -> "Situation":
        """It caches what every trial compares against."""
        from workbench.coach.trial import Situation

        marks, known = self._session.judgments.marks.value, self._situation
        if not known or (known.team, known.marks) != (team, marks):
            known = self._situation = Situation(team, marks)
        return known

    def explain_miss(self, team: Team, subject: Subject, *, with_hints: bool) -> None:
        width, sentence = self.text_width, Item(" ".join(subject.words), "bold")

        def work() -> tuple["Explanation", list[Item], list[Item]]:
            from workbench.coach.explanation import explain

            found = explain(self._situation_of(team), subject.words, 0)
            return found, *_explanation_items(found, width)

        def explained(result: tuple["Explanation", list[Item], list[Item]]) -> None:
            found, needs, rest = result
            self._sentence, self._background = sentence, [Item(""), *needs, *rest]
            if found.hinter.obstacle:
                offer = [Item(found.hinter.obstacle, "warn")]
            elif with_hints:
                self.find_hints(found)
                return
            elif found.doubted:
                go_on = "It is a good sentence: show me rules for it anyway."
                needs = [Item(found.hinter.doubt, "warn")]
                offer = [Item(go_on, "symbol", Offer(found))]
            else:
                ask = f"Try to write the rules yourself, or press {key('tree-hints')} for a hint."
                offer = [Item(ask, "symbol", Offer(found))]
            self._present([sentence, *needs, *offer, *rest])

        self._session.jobs.start("why", work, explained, lambda error: self.say(str(error)))

    def find_hints(self, explanation: "Explanation") -> None:
        def work() -> list[Item]:
            found = explanation.with_hints()
            return _choices(found.hints) or [Item(found.no_hint or "", "warn")]

        def present(items: list[Item]) -> None:
            self._present([self._sentence, *items, *self._background])

        present([Item("Trying rules…", "dim")])
        self._session.jobs.start("why", work, present, lambda error: self.say(str(error)))

    def explain_fault(self, team: Team, subject: Subject, *, insists: bool) -> None:
        words, width, self.culprit = subject.words, self.text_width, None

        def work() -> tuple[list[Item], Culprit | None]:
            from workbench.coach.fault_report import find_fixes

            situation = self._situation_of(team)
            report = find_fixes(situation, words, subject.correction, subject.span, insists=insists)
            tree, node = report.tree, report.culprit
            return _report_items(report, width), Culprit(tree, node) if tree and node else None

        def found(result: tuple[list[Item], Culprit | None]) -> None:
            items, self.culprit = result
            self._present(items)

        self._present(
            [Item(" ".join(words), "bold", lead="👎 "), Item("Finding the fault…", "dim")]
        )
        self._session.jobs.start("why", work, found, lambda error: self.say(str(error)))
