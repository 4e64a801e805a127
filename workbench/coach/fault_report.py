"""What is wrong with a bad sentence: what `cgw fix`, the API, the app and feedback all show."""

from dataclasses import dataclass, field, replace
from typing import Any

from rapidfuzz.distance import Levenshtein

from workbench.coach import policy
from workbench.coach.advice import Advice, advice_lines
from workbench.coach.blame import Charge
from workbench.coach.faults import Fault, stranger_in
from workbench.coach.fixes.fixer import Fixer
from workbench.coach.trial import Situation
from workbench.coach.verdicts import verdicts
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Span, Tree
from workbench.support.errors import InputError
from workbench.support.limits import MAX_EXPLAINED_WORDS
from workbench.team.settings import SETTINGS_FILE

_NO_OBJECTION = "The referee has no objection to this sentence, so "
_NO_SAFE_FIX = (
    "No safe fix found: cgw has no small change that stops this and keeps your good sentences. "
    "Change the rule yourself, so that it asks for a narrower symbol."
)
_NO_RULE = (
    "cgw cannot tell which rule is at fault. Correct the sentence, or try a shorter one that has "
    "the same fault."
)
_TOO_LONG = (
    f"The fix would add over {policy.MOST_LINES_ADDED} lines, so cgw leaves it to you. Change the "
    "rule so that it asks for a narrower symbol, or give its symbols a parameter."
)
_UNCHECKED = (
    "Fixes are unchecked here: S1 parses no dev or thumbs-up sentence, and no referee can judge "
    "it. So cgw deletes no rule, and offers only the fix that changes the least. For more, give "
    "some good samples a thumbs-up."
)


@dataclass(frozen=True, repr=False)
class FaultReport:
    """The fault in a sentence, the rule that lets it in, and the fixes."""

    words: Words
    tree: Tree | None
    """S1's best parse."""
    situation: Situation
    charge: Charge | None = None
    fault: Fault | None = None
    """None where cgw is not sure."""
    fixes: list[Advice] = field(default_factory=list)
    """Best first."""
    no_fix: str | None = None
    caveat: str | None = None
    waits_for_the_team: bool = False
    """Whether nothing was looked for, because the referee accepts the sentence."""

    @property
    def s1(self) -> bool:
        """Whether S1 says the sentence at all."""
        return self.tree is not None

    @property
    def place(self) -> str | None:
        return self.situation.blame.rules.label(self.charge.rule) if self.charge else None

    @property
    def accusation(self) -> str:
        is_sure = self.fault and self.fault.kind
        return f"{'The rule that lets it in' if is_sure else 'The likeliest rule'}: {self.place}"

    @property
    def others(self) -> list[Words]:
        """With no reason to give: more bad sentences that the same rule is blamed for."""
        found = self.situation.blame.proofs(self.charge.rule) if self.charge else []
        others = [words for words in found if words != self.words]
        return [] if self.fault and self.fault.kind else others[: policy.MOST_EXAMPLES]

    def with_fixes(self) -> "FaultReport":
        charge, known, level = self.charge, self.situation, self.situation.team.layout.help
        if not charge:
            return self
        if level != "suggest":
            left = f'Your course leaves the mending to you ({SETTINGS_FILE}: help = "{level}").'
            return replace(self, no_fix=left)
        fixer = Fixer(known, charge)
        corrected = {self.fault.correction} if self.fault else set()
        is_checked = known.blame.has_samples or not corrected.issuperset(known.to_keep)
        fixes = fixer.fixes(may_remove=is_checked)
        if not is_checked:
            complete = (each for each in fixes if each.completes)
            fixes = sorted(complete, key=lambda each: len(each.trial.lost(known.unjudged)))[:1]
        if fixes:
            return replace(
                self, fixes=fixes, caveat=self.caveat or (None if is_checked else _UNCHECKED)
            )
        cause = _TOO_LONG if fixer.has_a_long_fix else _NO_SAFE_FIX
        return replace(self, no_fix=cause if is_checked else f"No fix found. {_UNCHECKED}")

    @property
    def _no_fix_and_next_step(self) -> str | None:
        insist = " If it is bad all the same, add --anyway, or correct it with --as."
        return self.no_fix and self.no_fix + insist * self.waits_for_the_team

    def reasons(self) -> list[str]:
        fault = self.fault
        mended = (
            [f"It could be: {' '.join(fault.correction)}"] if fault and fault.correction else []
        )
        return [fault.explanation, *mended] if fault else []

    def lines(self) -> list[str]:
        lines = self.reasons()
        lines += [self.accusation] if self.place else []
        lines += [f"It is in this bad sentence too: {' '.join(words)}" for words in self.others]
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
            "fault_kind": fault.kind if fault else None,
            "span": (fault.begin, fault.end) if fault else None,
            "correction": (" ".join(fault.correction) or None) if fault else None,
            "place": self.place,
            "other_sentences": [*map(" ".join, self.others)],
            "fixes": [each.as_json() for each in self.fixes],
            "no_fix": self._no_fix_and_next_step,
            "caveat": self.caveat,
        }


def find_fault(
    situation: Situation,
    words: Words,
    correction: Words = (),
    span: Span | None = None,
    *,
    insists: bool = True,
) -> FaultReport:
    """The team may have corrected the sentence, or pointed at some of its words.

    Unless they did, or they insist, no rule is blamed for a sentence that the referee accepts.
    """
    if len(words) > MAX_EXPLAINED_WORDS:
        raise InputError(
            f"Fixes are limited to sentences of {MAX_EXPLAINED_WORDS} words. Take a shorter one."
        )
    if correction == words:
        raise InputError("The correction is the same as the sentence. Change the wrong words.")
    team, referee = situation.team, situation.referee
    marks = {" ".join(words): False} | ({" ".join(correction): True} if correction else {})
    if not marks.items() <= situation.marks.items():
        situation = Situation(team, {**situation.marks, **marks})
    report = FaultReport(words, tree := situation.parser.best_parses([words]).tree(0), situation)
    if not tree:
        return replace(report, no_fix="S1 does not say this sentence, so there is nothing to fix.")
    if words in situation.dev:
        keep = (
            "This is one of your dev sentences, which S1 must keep. First take it out of that file."
        )
        return replace(report, no_fix=keep)
    if verdicts(team, referee, {}, [words]) == [True]:
        if not (insists or correction or span):
            why = f"{_NO_OBJECTION}no rule is blamed. "
            why += "A sentence can be grammatical and make no sense."
            return replace(report, no_fix=why, waits_for_the_team=True)
        report = replace(report, caveat=f"{_NO_OBJECTION}this goes by your word alone.")
    charge = situation.blame.charge(tree, _known_fault(situation, words, correction, span))
    if charge.is_a_guess and situation.blame.has_samples and not report.caveat:
        return replace(report, no_fix=_NO_RULE)
    if not (fault := charge.fault):
        return replace(report, charge=charge)
    if not correction and verdicts(team, referee, {}, [fault.correction]) == [True]:
        correction = fault.correction
    how = (
        f" {situation.blame.rules.what_it_does(charge.node, charge.tree, fault)}"
        if fault.rule
        else ""
    )
    fault = fault._replace(explanation=f"{fault.explanation}.{how}", correction=correction)
    return replace(report, charge=charge, fault=fault)


def _known_fault(situation: Situation, words: Words, new: Words, span: Span | None) -> Fault | None:
    """What needs no referee: the team's own word, and the list of allowed words."""
    if span:
        return Fault(*span, f'You pointed at "{" ".join(words[slice(*span)])}"')
    if new:
        changes = [each for each in Levenshtein.opcodes(words, new) if each.tag != "equal"]
        begin, end = changes[0].src_start, changes[-1].src_end
        old = " ".join(words[begin:end])
        return Fault(begin, end, f'You changed "{old}"' if old else "You added what was missing")
    return stranger_in(words, situation.team.allowed_words)
