"""What is wrong with a bad sentence: what `cgw fix`, the API and the app all show."""

from dataclasses import dataclass
from typing import Any

from workbench.coach.advice import Advice, advice_lines
from workbench.coach.faults import Fault
from workbench.coach.fixes.fixer import Fixer
from workbench.coach.trial import Situation
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree

_HOW_TO_INSIST = "If it is bad all the same, add --anyway, or correct it with --as."


@dataclass(frozen=True, repr=False)
class FaultReport:
    """The fault in a sentence, the rule that lets it in, and the fixes."""

    words: Words
    tree: Tree | None
    """S1's best parse."""
    fault: Fault | None
    culprit: Tree | None
    """The node of `tree` that lets the fault in."""
    place: str | None
    """That node's rule and line."""
    fixes: list[Advice]
    """Best first."""
    no_fix: str | None
    caveat: str | None
    waits_for_the_team: bool
    """Whether nothing was looked for, because the referee accepts the sentence."""

    @property
    def s1(self) -> bool:
        """Whether S1 says the sentence at all."""
        return self.tree is not None

    @property
    def _no_fix_and_next_step(self) -> str | None:
        return f"{self.no_fix} {_HOW_TO_INSIST}" if self.waits_for_the_team else self.no_fix

    def lines(self) -> list[str]:
        fault = self.fault
        lines = [fault.explanation, f"It should be: {' '.join(fault.correction)}"] if fault else []
        lines += [f"The rule that lets it in: {self.place}"] if self.place else []
        lines += filter(None, [self.caveat, self._no_fix_and_next_step])
        return [*lines, *advice_lines(self.fixes)]

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def as_json(self) -> dict[str, Any]:
        fault = self.fault
        return {
            "sentence": " ".join(self.words),
            "s1": self.s1,
            "fault": fault.explanation if fault else None,
            "span": (fault.begin, fault.end) if fault else None,
            "correction": " ".join(fault.correction) if fault else None,
            "place": self.place,
            "fixes": [each.as_json() for each in self.fixes],
            "no_fix": self._no_fix_and_next_step,
            "caveat": self.caveat,
        }


def find_fixes(
    situation: Situation,
    words: Words,
    correction: Words = (),
    span: tuple[int, int] | None = None,
    *,
    insists: bool,
) -> FaultReport:
    fixer = Fixer(situation, words, correction, span, insists=insists)
    fault, fixes = fixer.fault, fixer.fixes()
    return FaultReport(
        words,
        fixer.tree,
        fault,
        fixer.culprit(),
        fixer.place() or None,
        fixes,
        None if fixes else fixer.why_no_fix,
        (fixer.caveat or None) if fixes else None,
        fixer.waits_for_the_team,
    )
