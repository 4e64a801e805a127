"""Asks the coach why a team's samples were rejected, and why it missed test sentences."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from workbench.coach.advice import Situation
from workbench.coach.fixes.fixes import Fixer
from workbench.contest.misses import Miss, grouped_misses
from workbench.engine.parser import parser_of
from workbench.grammar.model import Production, show_production
from workbench.grammar.problem import InputError
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.team.folder import Team, load_team

_MOST_TESTED, _MOST_RULES_TESTED = 20, 5_000
"""Past these, trying fixes for every sample would keep a class waiting."""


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
    good, bad = situation.marked(True), situation.marked(False)
    suspicion, blames = _uses(team, bad), {}
    suspicion.subtract(_uses(team, good))
    for number, words in enumerate(bad):
        testing = number < _MOST_TESTED and len(team.s1.rules) <= _MOST_RULES_TESTED
        with suppress(InputError):  # It is past one of the coach's limits.
            if blame := _blame(team, Fixer(situation, words), suspicion, testing):
                blames[" ".join(words)] = blame
    return Explained(blames, grouped_misses(situation, missed, test_set))


def _uses(team: Team, sentences: list[Words]) -> Counter[Production]:
    parses = parser_of(team.s1).best_parses(sentences)
    trees = filter(None, map(parses.tree, range(len(sentences))))
    return Counter(each for tree in trees for each in {node.production for node in tree.nodes()})


def _blame(team: Team, fixer: Fixer, suspicion: Counter[Production], testing: bool) -> Blame | None:
    if not fixer.tree:
        return None
    fault = fixer.fault
    explanation = fault.explanation if fault else ""
    if fault and fault.correction:
        explanation += f" It could be: {' '.join(fault.correction)}"
    # A fix may make a whole family of sentences rare at the root, which points at nothing.
    if testing and (node := fixer.culprit()) and (node.label != team.s1.start or node.children[1:]):
        return Blame(fixer.place(), explanation, True)
    # Otherwise: of the rules around the fault, the one that is most often in bad samples.
    spans = fixer.tree.spans()
    nodes: Iterable[Tree] = sorted(spans, key=lambda node: spans[node][1] - spans[node][0])
    around = [
        n for n in nodes if not fault or spans[n][0] <= fault.begin <= fault.end <= spans[n][1]
    ]
    written = [node for node in around if node.production in team.s1.sources]
    joining = [node for node in written if len(node.children) > 1] or written
    if not joining:
        return None
    rule = max(joining[:2] if fault else joining, key=lambda n: suspicion[n.production]).production
    return Blame(f"{show_production(rule)} ({team.s1.sources[rule][0].place})", explanation, False)
