"""Finds the fault in a bad sentence, and chooses the fixes to offer for it."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from workbench.coach.advice import SHOWN, Advice
from workbench.coach.faults import Fault, fault_from, find_fault
from workbench.coach.fixes.agreement import AgreementPlanner
from workbench.coach.fixes.candidates import Candidate, CandidateFinder
from workbench.coach.fixes.evidence import Evidence
from workbench.coach.fixes.labeller import Labeller, features_of
from workbench.coach.referee import usable_words
from workbench.coach.trial import Situation, Trial
from workbench.coach.verdicts import verdicts
from workbench.engine.sampler import sampler_of
from workbench.engine.termination import termination_of
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.support.errors import InputError
from workbench.support.limits import MAX_CORRECTED_WORDS, MAX_EXPLAINED_WORDS
from workbench.team.settings import SETTINGS_FILE

MOST_FIXES = 3
NO_SAFE_FIX = (
    "No safe fix found: your dev or thumbs-up sentences need every rule here. Put the cursor on "
    'a rule in the editor, and choose "Split" or "Make agree" in the palette.'
)
NO_OBJECTION = (
    "The referee has no objection to this sentence, so no rule is blamed. A sentence can be "
    "grammatical and make no sense."
)
UNCHECKED = (
    "Fixes are unchecked here: S1 parses no dev or thumbs-up sentence, and no referee can judge "
    "it. So cgw deletes no rule, and offers only the fix that changes the least. For more, give "
    "some good samples a thumbs-up."
)
_UNJUDGED_SAMPLES = 300
_MOST_TRIED, _MOST_AGREEMENTS = 6, 2
_MOST_RECHECKED, _NOISE = 300, 0.03
_MOST_RECALL_LOST, _NEGLIGIBLE_RECALL, _COST_OF_RECALL = 0.003, 0.001, 40.0
_AT_THE_FAULT, _REMOVES_IT, _WORTHWHILE = 1.3, 1.5, 0.01
_RARE_WORTHWHILE, _SHORT_SENTENCE = 0.15, 6
_RARE_BARS = ((0.55, 0.4), (0.85, 0.9))
"""Below each share of good samples, what Make rare must gain to come before a real mend."""
_COST_OF_A_LINE = 0.0004
_SHORTEST, _BORN_SHORT = 6.3, 5.0
"""Mean lengths: the least that fixes may leave, and that of a grammar with none to lose."""
_TIDINESS = {"remove": 1.25, "agree": 1.5, "split": 1.0, "rare": 1.0}
"""A fix at the source leaves a grammar that is easier to go on editing."""


def _leaves_only_short(trial: Trial) -> bool:
    """At once, or as the last of many small steps."""
    old, new = (termination_of(team.s1).expected_length for team in (trial.before.team, trial.team))
    return old > _BORN_SHORT and new < min(_SHORTEST, 0.97 * old)


def _shortens(trial: Trial) -> bool:
    return trial.collapses or _leaves_only_short(trial)


class _Tried(NamedTuple):
    merit: float
    advice: Advice
    node: int
    """The one whose rule it mends."""
    stopped: set[Words]

    def outdoes(self, other: "_Tried") -> bool:
        if self.advice.kind == "remove":
            return self.advice.completes and self.stopped >= other.stopped
        return (
            self.advice.kind == "agree" != other.advice.kind
            and self.advice.completes
            and len(self.stopped) > len(other.stopped)
            and len(self.stopped & other.stopped) >= 0.9 * len(other.stopped)
        )


class Fixer:
    """For one bad sentence. The team may have corrected it, or pointed at some of its words."""

    def __init__(
        self,
        situation: Situation,
        words: Words,
        correction: Words = (),
        span: tuple[int, int] | None = None,
        *,
        insists: bool = True,
    ) -> None:
        """Unless the team `insists`, no rule is blamed for a sentence that the referee accepts."""
        if len(words) > MAX_EXPLAINED_WORDS:
            raise InputError(
                f"Fixes are limited to sentences of {MAX_EXPLAINED_WORDS} "
                "words. Take a shorter one."
            )
        if correction == words:
            raise InputError("The correction is the same as the sentence. Change the wrong words.")
        text = " ".join(words)
        others = {other: mark for other, mark in situation.marks.items() if other != text}
        corrected = {" ".join(correction): True} if correction else {}
        self._situation = Situation(situation.team, {text: False} | others | corrected)
        self.words, self._correction, self._span = words, correction, span
        self._insists = insists or bool(correction or span)

    @cached_property
    def accepted(self) -> bool:
        """Whether the referee has no objection to the sentence."""
        return verdicts(self._situation.team, self._situation.referee, {}, [self.words]) == [True]

    @property
    def waits_for_the_team(self) -> bool:
        return self.obstacle == NO_OBJECTION

    @cached_property
    def unchecked(self) -> bool:
        """Whether no good sentence, and no sample that is judged, can speak for any rule."""
        evidence, situation = self._evidence, self._situation
        is_judged = (evidence.good | evidence.bad)[evidence.is_sample].any()
        return not is_judged and set(situation.to_keep) <= {self._correction}

    @cached_property
    def tree(self) -> Tree | None:
        return self._situation.parser.best_parses([self.words]).tree(0)

    @cached_property
    def fault(self) -> Fault | None:
        referee = self._situation.referee
        if self._span:
            return Fault(
                *self._span, f'You pointed at "{" ".join(self.words[slice(*self._span)])}".'
            )
        if self._correction:
            return fault_from(referee, self.words, self._correction)
        return (
            find_fault(referee, self.words, usable_words(self._situation.team)) if referee else None
        )

    @cached_property
    def obstacle(self) -> str:
        """Why there can be no fix, or nothing."""
        situation = self._situation
        if not self.tree:
            return "S1 does not say this sentence, so there is nothing to fix."
        if self.words in situation.dev:
            return (
                "This is one of your dev sentences, which S1 must keep. First "
                "take it out of that file."
            )
        return NO_OBJECTION if self.accepted and not self._insists else ""

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self._situation)

    @cached_property
    def _own_tree(self) -> int:
        return int(self._evidence.is_sample.sum())  # Its mark is the first.

    def _mended_node(self, candidate: Candidate) -> int:
        """A split mends the rule above the node that it narrows."""
        above = int(self._evidence.trees.parent[candidate.node])
        return above if candidate.kind == "split" else candidate.node

    def _is_at_the_fault(self, candidate: Candidate) -> bool:
        trees, fault = self._evidence.trees, self.fault
        first = trees.begin[trees.offsets[self._own_tree]]
        node = self._mended_node(candidate)
        begin, end = trees.begin[node] - first, trees.end[node] - first
        return not fault or bool(
            begin < max(fault.end, fault.begin + 1)
            and fault.begin <= end - (fault.end > fault.begin)
        )

    def _candidates(self, narrowing: CandidateFinder) -> Iterator[Candidate]:
        found = [*(() if self.unchecked else narrowing.removals()), *narrowing.splits()]
        if self._span or self._correction:
            found = [each for each in found if self._is_at_the_fault(each)] or found
        found.sort(
            key=lambda each: -each.promise * (_AT_THE_FAULT if self._is_at_the_fault(each) else 1)
        )
        yield from found[:_MOST_TRIED]
        if (referee := self._situation.referee) and not self._situation.team.is_large:
            labeller = Labeller(referee)
            planners = (
                AgreementPlanner(self._evidence, labeller, each) for each in features_of(referee)
            )
            agreements = (
                each for planner in planners for each in planner.candidates(self._own_tree)
            )
            yield from islice(agreements, _MOST_AGREEMENTS)

    @cached_property
    def ranked(self) -> list[tuple[Advice, int]]:
        """Best first, each with the place of the node where it acts, in the tree's prefix order."""
        if self.obstacle:
            return []
        narrowing = CandidateFinder(self._evidence, self._own_tree)
        # Shorter samples are better than a dead end, and tuning can lengthen them again.
        mends = list(self._candidates(narrowing))
        best = partial(self._best, narrowing, mends)
        tried = best(_shortens) or best(_leaves_only_short)
        root = int(self._evidence.trees.offsets[self._own_tree])
        return [(each.advice, each.node - root) for each in tried[:MOST_FIXES]]

    def _best(
        self, narrowing: CandidateFinder, mends: list[Candidate], too_short: Callable[[Trial], bool]
    ) -> list[_Tried]:
        attempt = partial(self._tried, too_short)
        tried = [each for each in map(attempt, mends) if each]
        tried.sort(key=lambda each: -each.merit)
        # A removal or a parameter that does all that the best fix does goes to the source.
        tried = sorted(tried, key=lambda each: not each.outdoes(tried[0]))
        if self.unchecked:
            complete = [each for each in tried if each.advice.completes]
            return sorted(complete, key=lambda each: len(self._unjudged_lost(each.advice.trial)))[
                :1
            ]
        to_beat = self._bar_for_rare(tried)
        rarities = (attempt(each) for each in narrowing.rarities() if each.promise > to_beat)
        tried[:0] = islice(filter(None, rarities), 1)
        return tried

    def _unjudged_lost(self, trial: Trial) -> list[Words]:
        """Without a referee, S1's own samples show the team what a fix would cost."""
        if self._situation.referee and not self.unchecked:
            return []
        wanted = range(self._situation.affordable(_UNJUDGED_SAMPLES))
        drawn = sampler_of(self._situation.team.s1).draw(wanted, most_words=MAX_CORRECTED_WORDS)
        return trial.lost(list(filter(None, drawn.sentences)))

    def _bar_for_rare(self, mends: Sequence[_Tried]) -> float:
        """What Make rare must gain in order to come first, since it only hides."""
        if not any(each.advice.completes or each.merit > _WORTHWHILE for each in mends):
            return _RARE_WORTHWHILE
        best, fault = mends[0], self.fault
        pointed = fault and fault.is_the_only_one and len(self.words) <= _SHORT_SENTENCE
        if pointed and best.advice.completes:  # The team has asked about this very fault.
            return math.inf
        # Where the dev sentences need the rules at fault, a safe split may only shave a little off.
        share = self._evidence.good_share
        return max(best.merit, next((bar for below, bar in _RARE_BARS if share < below), math.inf))

    def fixes(self) -> list[Advice]:
        """Each keeps every dev and thumbs-up sentence."""
        return (
            [advice for advice, _ in self.ranked]
            if self._situation.team.layout.help == "suggest"
            else []
        )

    def culprit(self) -> Tree | None:
        """The node of `tree` that lets the fault in."""
        return list(self.tree.nodes())[self.ranked[0][1]] if self.tree and self.ranked else None

    def place(self) -> str:
        """Its rule and its line."""
        node, shapes = self.culprit(), self._evidence.shapes if self.ranked else None
        return shapes.label(shapes.of[node.production]) if node and shapes else ""

    @property
    def why_no_fix(self) -> str:
        level = self._situation.team.layout.help
        left_to_you = f'Your course leaves the mending to you ({SETTINGS_FILE}: help = "{level}").'
        if self.obstacle or level != "suggest":
            return self.obstacle or left_to_you
        return f"No fix found. {UNCHECKED}" if self.unchecked else NO_SAFE_FIX

    @property
    def caveat(self) -> str:
        """What the team should know before they take a fix."""
        if self.obstacle:
            return ""
        if self.accepted:
            return "The referee has no objection to this sentence, so this goes by your word alone."
        return UNCHECKED if self.unchecked else ""

    def _tried(self, too_short: Callable[[Trial], bool], candidate: Candidate) -> _Tried | None:
        situation, evidence = self._situation, self._evidence
        try:
            trial = Trial(situation, candidate.write())
        except InputError:
            return None
        if (
            not trial.changes
            or not trial.is_safe
            or trial.balloons
            or trial.edit.unparsed_words
            or (candidate.kind != "agree" and too_short(trial))  # It drops no construction.
        ):
            return None
        covered, missed = situation.examples
        lost = len(trial.lost(covered)) / max(1, len(covered) + len(missed))
        if lost > _MOST_RECALL_LOST:
            return None
        sentences = evidence.trees.sentences
        among = np.flatnonzero(evidence.bad)[: situation.affordable(_MOST_RECHECKED)]
        bad = [sentences[at] for at in among]
        stopped, gone = trial.lost(bad), not trial.after.parsed([self.words])[0]
        gain = candidate.promise
        if candidate.kind == "agree":
            before, after = (
                each.grammaticality or 0 if each else 0
                for each in (situation.forecast, trial.forecast)
            )
            if after < before - _NOISE:
                return None
            rise = math.log((after + 0.03) / (1.03 - after) * (1.03 - before) / (before + 0.03))
            gain = (rise - math.log(1 - len(stopped) / (len(bad) + 5))) / 2
        outcome = "S1 stops saying it" if gone else "S1 can still say it in another way"
        if candidate.kind == "rare":
            still = set(trial.forecast.samples.trees.sentences if trial.forecast else sentences)
            outcome, stopped = "hides it", [words for words in bad[:50] if words not in still]
        elif len(stopped) > gone:
            outcome += f", and {len(stopped) / len(bad):.0%} of its bad sentences"
        unsaid = dict.fromkeys([*stopped, *self._unjudged_lost(trial)])
        examples = sorted((words for words in unsaid if words != self.words), key=len)[:SHOWN]
        advice = Advice(
            candidate.kind, candidate.title, candidate.reason, trial, outcome, examples, gone
        )
        merit = (gain + 0.002) * (_REMOVES_IT if gone else 1) - _COST_OF_RECALL * lost
        merit -= _COST_OF_A_LINE * len(trial.new_rules) * min(1.0, 10 * gain)
        merit *= _AT_THE_FAULT if self._is_at_the_fault(candidate) else 1
        if merit <= 0 and (not gone or lost > _NEGLIGIBLE_RECALL) and candidate.kind != "rare":
            return None
        merit *= _TIDINESS[candidate.kind]
        return _Tried(merit, advice, self._mended_node(candidate), set(stopped))
