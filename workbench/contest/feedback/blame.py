"""Asks the coach why a team's samples were rejected, and why it missed test sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from workbench.coach.faults import Fault
from workbench.coach.fixes.fixer import Fixer
from workbench.coach.trial import Situation, Trial
from workbench.contest.feedback.misses import Miss, grouped_misses
from workbench.engine.parser import parser_of
from workbench.grammar.model import Grammar, Production, show_production
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.support.errors import InputError
from workbench.team.folder import load_team

_MOST_SEARCHES, _MOST_RULES_SEARCHED = 20, 5_000
"""For one team. Past these, searching for fixes would keep a class waiting."""


class Blame(NamedTuple):
    """Why S1 says a bad sentence."""

    rule: str
    explanation: str
    is_tested: bool
    """Whether a change to that rule was tried, and helped."""


class Explained(NamedTuple):
    """For one team."""

    blames: dict[str, Blame]
    misses: dict[str, list[Miss]]
    """By construction, the commonest first."""


class _Fix(NamedTuple):
    rule: Production
    place: str
    trial: Trial


def explain(
    folder: Path,
    verdicts: Mapping[str, bool],
    missed: Sequence[str],
    test_set: Sequence[str],
    referee: Path | None,
) -> Explained:
    try:
        team = load_team(folder)
    except InputError:  # The standings say why.
        return Explained({}, {})
    if referee:
        team = replace(team, layout=replace(team.layout, referee=str(referee)))
    situation = Situation(team, verdicts)
    return Explained(_Blamer(situation).blames(), grouped_misses(situation, missed, test_set))


class _Blamer:
    """For one team's rejected samples."""

    def __init__(self, situation: Situation) -> None:
        self._situation, self._s1 = situation, situation.team.s1
        self._suspicion = _uses(self._s1, situation.marked(False))
        self._suspicion.subtract(_uses(self._s1, situation.marked(True)))
        self._fixes: list[_Fix] = []
        self._searches_left = _MOST_SEARCHES if len(self._s1.rules) <= _MOST_RULES_SEARCHED else 0

    def blames(self) -> dict[str, Blame]:
        found = {}
        for words in self._situation.marked(False):
            with suppress(InputError):  # It is past one of the coach's limits.
                if blame := self._blame(Fixer(self._situation, words)):
                    found[" ".join(words)] = blame
        return found

    def _blame(self, fixer: Fixer) -> Blame | None:
        if not fixer.tree:
            return None
        fault = fixer.fault
        explanation = fault.explanation if fault else ""
        if fault and fault.correction:
            explanation += f" It could be: {' '.join(fault.correction)}"
        around = _rules_around(fault, fixer.tree)
        if fix := self._earlier_fix(fixer.words, around) or self._new_fix(fixer):
            return Blame(fix.place, explanation, True)
        # Of the rules around the fault, the one that is most often in bad samples.
        written = [rule for rule in around if rule in self._s1.sources]
        joining = [rule for rule in written if len(rule[1]) > 1] or written
        if not joining:
            return None
        rule = max(joining[:2] if fault else joining, key=self._suspicion.__getitem__)
        place = f"{show_production(rule)} ({self._s1.sources[rule][0].place})"
        return Blame(place, explanation, False)

    def _earlier_fix(self, words: Words, around: list[Production]) -> _Fix | None:
        """Samples often share a fault, and trying a fix again costs far less than a search."""
        stopping = (fix for fix in self._fixes if fix.rule in around and fix.trial.lost([words]))
        return next(stopping, None)

    def _new_fix(self, fixer: Fixer) -> _Fix | None:
        if not self._searches_left:
            return None
        self._searches_left -= 1
        node = fixer.culprit()
        # A fix may make a whole family of sentences rare at the root, which points at nothing.
        if not node or (node.label == self._s1.start and not node.children[1:]):
            return None
        self._fixes.append(_Fix(node.production, fixer.place(), fixer.ranked[0][0].trial))
        return self._fixes[-1]


def _uses(s1: Grammar, sentences: list[Words]) -> Counter[Production]:
    parses = parser_of(s1).best_parses(sentences)
    trees = filter(None, map(parses.tree, range(len(sentences))))
    return Counter(each for tree in trees for each in {node.production for node in tree.nodes()})


def _rules_around(fault: Fault | None, tree: Tree) -> list[Production]:
    """The narrowest first. With no known fault, all of the tree's."""
    spans = sorted(tree.spans().items(), key=lambda pair: pair[1][1] - pair[1][0])
    return [
        node.production
        for node, (begin, end) in spans
        if not fault or begin <= fault.begin <= fault.end <= end
    ]
