"""Why S1 misses a good sentence or says a bad one, and then what to do about it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from workbench.grammar.drawing import fitted, side_by_side
from workbench.grammar.tree import Tree
from workbench.team.folder import Team
from workbench.tui.commands import key
from workbench.tui.state.session import Session, Subject
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.styles import Role

if TYPE_CHECKING:
    from workbench.coach.advice import Advice, Situation
    from workbench.coach.hints.hints import Hinter

_ROLES: dict[str, Role] = {"figures": "bold", "added": "good", "removed": "bad", "sentence": "word"}
_MOST_LESSONS = 3


class Offer(NamedTuple):
    """The choice that asks for the hints, or without a hinter for the fixes."""

    hinter: "Hinter | None" = None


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
        from workbench.coach.advice import Situation

        marks, known = self._session.judgments.marks.value, self._situation
        if not known or (known.team, known.marks) != (team, marks):
            known = self._situation = Situation(team, marks)
        return known

    def explain_miss(self, team: Team, subject: Subject, *, with_hints: bool) -> None:
        width, sentence = self.text_width, Item(" ".join(subject.words), "bold")

        def work() -> tuple["Hinter", list[Item], list[Item]]:
            from workbench.analysis.why.diagnosis import diagnose
            from workbench.coach.hints.hints import Hinter

            found = diagnose(team, subject.words)
            hinter = Hinter(self._situation_of(team), subject.words)
            lessons = [Item(str(each)) for each in hinter.lessons()[:_MOST_LESSONS]]
            summary = [Item(line, "dim" if lessons else "warn") for line in found.summary()]
            if phrases := hinter.phrases():
                title = "Its phrases. S1 cannot yet build those with ✗:"
                parts = [Item(str(p), "plain" if p.is_built else "warn") for p in phrases]
            else:
                title = "The largest pieces that S1 builds:"
                parts = [Item(line, wrap=False) for line in side_by_side(found.pieces, width)]
            tags = Item("  ".join(found.tagged()), "dim", lead="Tags: ", lead_role="dim")
            rest = [Item(""), Item(title, "bold"), *parts, Item(""), *(summary if lessons else [])]
            return hinter, lessons or summary, [*rest, tags]

        def explained(result: tuple["Hinter", list[Item], list[Item]]) -> None:
            hinter, lessons, rest = result
            self._sentence, self._background = sentence, [Item(""), *lessons, *rest]
            if hinter.obstacle:
                offer = [Item(hinter.obstacle, "warn")]
            elif with_hints:
                self.find_hints(hinter)
                return
            elif hinter.doubted:
                go_on = Item(
                    "It is a good sentence: show me rules for it anyway.", "symbol", Offer(hinter)
                )
                lessons, offer = [Item(hinter.doubt, "warn")], [go_on]
            else:
                ask = f"Try to write the rules yourself, or press {key('tree-hints')} for a hint."
                offer = [Item(ask, "symbol", Offer(hinter))]
            self._present([sentence, *lessons, *offer, *rest])

        self._session.jobs.start("why", work, explained, lambda error: self.say(str(error)))

    def find_hints(self, hinter: "Hinter") -> None:
        from workbench.coach.hints.hints import NO_GOOD_RULE

        def present(items: list[Item]) -> None:
            self._present([self._sentence, *items, *self._background])

        present([Item("Trying rules…", "dim")])
        self._session.jobs.start(
            "why",
            lambda: _choices(hinter.hints()) or [Item(NO_GOOD_RULE, "warn")],
            present,
            lambda error: self.say(str(error)),
        )

    def explain_fault(self, team: Team, subject: Subject, *, insists: bool) -> None:
        words, width, self.culprit = subject.words, self.text_width, None

        def work() -> tuple[list[Item], Culprit | None]:
            from workbench.coach.fixes.fixes import Fixer

            fixer = Fixer(
                self._situation_of(team), words, subject.correction, subject.span, insists=insists
            )
            if fault := fixer.fault:
                wrong = " ".join(words[fault.begin : fault.end]) or "…"
                marked = " ".join([*words[: fault.begin], f"[{wrong}]", *words[fault.end :]])
                items = [Item(marked, "bold", lead="👎 ")]
                if fault.correction:
                    items.append(Item(" ".join(fault.correction), "good", lead="👍 "))
                items.append(Item(fault.explanation))
            else:
                ask = (
                    f"Where does it go wrong? Press {key('tree-correct')} to correct it, or "
                    f"{key('tree-why')} to point at a node of its tree."
                )
                items = [Item(" ".join(words), "bold", lead="👎 "), Item(ask, "warn")]
            if fixer.waits_for_the_team:
                agree = f"If you agree, press {key('back')} and give it a thumbs-up."
                go_on = Item("It is bad all the same: look for the rule.", "symbol", Offer())
                return [items[0], Item(f"{fixer.obstacle} {agree}", "warn"), go_on], None
            if not (fixer.tree and (node := fixer.culprit())):
                return [*items, Item(fixer.why_no_fix, "warn")], None
            items.append(Item(f"The rule that lets it in: {fixer.place()}"))
            items += [Item(fixer.caveat, "warn")] if fixer.caveat else []
            items += _choices(fixer.fixes()) or [Item(fixer.why_no_fix, "warn")]
            items += [
                Item(""),
                Item(f"That place in the tree ({key('tree-why')} shows all of it):", "bold"),
            ]
            items += [Item(line, wrap=False) for line in fitted(node, width).lines()]
            return items, Culprit(fixer.tree, node)

        def found(result: tuple[list[Item], Culprit | None]) -> None:
            items, self.culprit = result
            self._present(items)

        self._present(
            [Item(" ".join(words), "bold", lead="👎 "), Item("Finding the fault…", "dim")]
        )
        self._session.jobs.start("why", work, found, lambda error: self.say(str(error)))
