"""Marks as regression tests, and the rules that they cast suspicion on."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from workbench.analysis.edits import base_name
from workbench.engine.forest import Forest
from workbench.engine.parser import parser_of
from workbench.engine.work import checkpoint
from workbench.grammar.limits import MAX_SENTENCE_WORDS
from workbench.grammar.model import Rule, show_production
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.team.folder import Team

_LONGEST_BLAMED = 80
_PAIR_MARGIN = 1.25
"""A pair of rules is named only where it explains the marks this much better than either rule."""
_WORD_DISCOUNT = 0.6
"""Most words are in few trees, so one is often in bad trees only by chance."""

Cause = tuple[Rule, ...]
"""A rule, or a parent rule and its child."""


class Suspect(NamedTuple):
    """A rule, or a pair of rules, that the marks speak against."""

    rules: Cause
    bad: int
    good: int
    """How many thumbs-down trees have it, and how many thumbs-up and dev trees."""
    evidence: float

    def __str__(self) -> str:
        named = (f"{show_production(rule.production)} ({rule.place})" for rule in self.rules)
        return " combined with ".join(named)


@dataclass(frozen=True, eq=False)
class Thumbs:
    """The marks, checked against one grammar."""

    team: Team
    marks: Mapping[str, bool]

    @cached_property
    def generated(self) -> dict[str, bool]:
        """For each marked sentence, whether S1 generates it now."""
        split = {text: tuple(text.split()) for text in self.marks}
        fitting = {t: words for t, words in split.items() if len(words) <= MAX_SENTENCE_WORDS}
        return dict(zip(fitting, parser_of(self.team.s1).parses([*fitting.values()]), strict=True))

    @cached_property
    def still_generated(self) -> list[str]:
        return [text for text, parses in self.generated.items() if parses and not self.marks[text]]

    @cached_property
    def lost(self) -> list[str]:
        return [text for text, parses in self.generated.items() if self.marks[text] and not parses]

    def causes(self, tree: Tree) -> dict[Cause, list[Tree]]:
        """Each rule and pair of rules in a tree of S1, with the nodes where it is used."""
        found: dict[Cause, list[Tree]] = {}
        for node in tree.nodes():
            rule = self._rule(node)
            found.setdefault((rule,), []).append(node)
            for child in node.children:
                if isinstance(child, Tree):
                    found.setdefault((rule, self._rule(child)), []).append(child)
        return found

    @cached_property
    def suspects(self) -> list[Suspect]:
        """Most suspect first, by the likelihood-ratio statistic G²."""
        if not self.still_generated:
            return []
        liked = [tuple(text.split()) for text, good in self.marks.items() if good]
        dev = [s.words for s in self.team.sentences if self.marks.get(s.text, True)]
        bad_trees, bad = self._tally(tuple(text.split()) for text in self.still_generated)
        good_trees, good = self._tally(dict.fromkeys([*liked, *dev]))
        evidence = {
            cause: _evidence(bad[cause], bad_trees, good[cause], good_trees)
            * (_WORD_DISCOUNT if cause[-1].lhs in self.team.s1.tags else 1)
            for cause in bad
        }
        ranked = [
            Suspect(cause, bad[cause], good[cause], strength)
            for cause, strength in evidence.items()
            if strength
            > (_PAIR_MARGIN * max(evidence[rule,] for rule in cause) if cause[1:] else 0)
        ]
        return sorted(ranked, key=lambda suspect: (-suspect.evidence, len(suspect.rules)))

    def suspects_in(self, tree: Tree, most: int = 3) -> list[tuple[Suspect, list[Tree]]]:
        causes = self.causes(tree)
        return [(each, causes[each.rules]) for each in self.suspects if each.rules in causes][:most]

    @cached_property
    def _representatives(self) -> dict[tuple[str, ...], Rule]:
        return {}

    def _rule(self, node: Tree) -> Rule:
        """The instances of a line with variables count as one rule."""
        rule = self.team.s1.sources[node.production][0]
        if not self.team.reading.variables:
            return rule
        shape = (rule.place, *map(base_name, (rule.lhs, *rule.rhs)))
        return self._representatives.setdefault(shape, rule)

    def _tally(self, sentences: Iterable[Words]) -> tuple[int, Counter[Cause]]:
        parser, trees = parser_of(self.team.s1), 0
        counts: Counter[Cause] = Counter()
        for words in sentences:
            checkpoint()
            if len(words) <= _LONGEST_BLAMED and (parse := Forest(parser.chart(words)).best()):
                trees += 1
                counts.update(self.causes(parse.tree).keys())
        return trees, counts


def _evidence(bad: int, bad_trees: int, good: int, good_trees: int) -> float:
    """0 unless the bad trees have it more often. One imagined good tree lacks everything."""
    good_trees += 1
    if bad * good_trees <= good * bad_trees:
        return 0.0

    def fit(hits: int, trials: int) -> float:
        return sum(n * math.log(n / trials) for n in (hits, trials - hits) if n)

    return 2 * (
        fit(bad, bad_trees) + fit(good, good_trees) - fit(bad + good, bad_trees + good_trees)
    )
