"""Asks the coach why a team's samples were rejected, and why it missed test sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from workbench.coach.advice import Situation
from workbench.coach.fixes.fixes import Fixer
from workbench.coach.hints.hints import Hinter
from workbench.engine.parser import parser_of
from workbench.grammar.limits import MAX_EXPLAINED_WORDS
from workbench.grammar.model import Production, show_production
from workbench.grammar.problem import InputError
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.grammar.wording import spaced
from workbench.team.folder import Team, load_team

_MOST_TESTED, _MOST_RULES_TESTED = 20, 5_000
"""Past these, trying fixes for every sample would keep a class waiting."""
_MISSING_WORDS, _OTHER = "Words that S1 does not have", "Other sentences"


class Blame(NamedTuple):
    """Why S1 says a bad sentence."""

    rule: str
    explanation: str
    is_tested: bool
    """Whether a change to that rule was tried, and helped."""


class Miss(NamedTuple):
    """A test sentence that S1 does not parse."""

    text: str
    needs: str


class Explained(NamedTuple):
    """For one team."""

    blames: dict[str, Blame]
    misses: dict[str, list[Miss]]
    """By construction, the commonest first."""


def explain(
    folder: Path, verdicts: Mapping[str, bool], missed: Sequence[str], referee: Path | None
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
    groups = defaultdict(list)
    for text in sorted(missed, key=len):
        heading, needs = _construction(situation, tuple(text.split()))
        groups[heading].append(Miss(text, needs))
    order = sorted(groups, key=lambda name: (name == _OTHER, -len(groups[name])))
    return Explained(blames, {name: groups[name] for name in order})


def _uses(team: Team, sentences: list[Words]) -> Counter[Production]:
    parses = parser_of(team.s1).best_parses(sentences)
    trees = filter(None, map(parses.tree, range(len(sentences))))
    return Counter(each for tree in trees for each in {node.production for node in tree.nodes()})


def _blame(team: Team, fixer: Fixer, suspicion: Counter[Production], testing: bool) -> Blame | None:
    if not fixer.tree:
        return None
    fault = fixer.fault
    explanation = fault.explanation if fault else ""
    if testing and (place := fixer.place()):
        return Blame(place, explanation, True)
    # With no safe fix: of the rules around the fault, the one that is most often in bad samples.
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


def _construction(situation: Situation, words: Words) -> tuple[str, str]:
    """The outermost construction that is lacking names the group."""
    if len(words) <= MAX_EXPLAINED_WORDS:
        with suppress(InputError):
            if lessons := Hinter(situation, words).lessons():
                return lessons[-1].group, "; ".join(dict.fromkeys(each.label for each in lessons))
    if lacking := [word for word in dict.fromkeys(words) if word not in situation.team.s1.words]:
        return _MISSING_WORDS, spaced(lacking)
    return _OTHER, ""
