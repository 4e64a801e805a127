"""Which of the textbook's lines a sentence needs, one construction at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.coach.hints.translation import Translator, Variant
from workbench.coach.textbook import Lesson
from workbench.engine.parser import Parser
from workbench.grammar.model import Production, Rule
from workbench.grammar.problem import InputError
from workbench.grammar.tree import Tree

_COST_OF_A_RULE = 1e-15
"""So that the best parse is the one with the fewest new rules."""


class Step(NamedTuple):
    """One construction, and the lines without which it could not be written."""

    lesson: Lesson
    variants: list[Variant]


def needed_rules(translator: Translator, tree: Tree) -> list[Production]:
    """The fewest rules of the textbook's tree with which S1 parses its words, lowest first."""
    spelling = translator.spelling
    s1 = spelling.team.s1
    wanted = [node.production for node in reversed(list(tree.nodes()))]
    spelled = {production: translator.spelled(production) for production in wanted}
    as_now = {new: old for f in spelling.families.values() for old, new in f.renames.items()}
    own = {
        (as_now.get(lhs, lhs), tuple(as_now.get(s, s) for s in rhs)): production
        for production, (lhs, rhs) in spelled.items()
    }
    new = {
        p: production for p, production in own.items() if p not in s1.sources and p[1] != (p[0],)
    }
    totals = {lhs: sum(rule.weight for rule in s1.by_lhs.get(lhs, ())) for lhs, _ in new}
    rules = [Rule(*each, _COST_OF_A_RULE * (totals[each[0]] or 1)) for each in new]
    rules += [Rule(lhs, (" ",), 1.0) for lhs, total in totals.items() if not total]
    try:
        parse = Parser(replace(s1, rules=(*s1.rules, *rules))).best_parses([tree.words()]).tree(0)
    except InputError:
        return []
    used = {node.production for node in parse.nodes()} if parse else set()
    return [production for each, production in new.items() if each in used]


class StepPlanner:
    """Groups needed rules into constructions, and widens each to its whole lesson."""

    def __init__(self, translator: Translator, needed: Sequence[Production]) -> None:
        self._translator, self._spelling = translator, translator.spelling
        self._book = translator.spelling.book
        self.needed = list(dict.fromkeys(map(translator.variant_for, needed)))

    def steps(self) -> Iterator[Step]:
        """Those that S1 has a place for already, lowest first. Word classes go with their rules."""
        spelling = self._spelling
        placed = [v for v in self.needed if spelling.exists(v.lhs)]
        for lesson in dict.fromkeys(
            v.line.lesson for v in sorted(placed, key=lambda v: v.line.is_lexical)
        ):
            yield Step(lesson, self.completed(v for v in placed if v.line.lesson is lesson))

    def completed(self, seeds: Iterable[Variant]) -> list[Variant]:
        """With the lines that define their new symbols, and the rest of their lessons."""
        spelling, chosen = self._spelling, dict.fromkeys(seeds)
        pending = list(chosen)
        while pending:
            for token in filter(self._is_new_phrase, pending.pop().tokens):
                own = [v for v in self.needed if spelling.unit(v.lhs) == spelling.unit(token)]
                pending += (new := [v for v in own if v not in chosen])
                chosen |= dict.fromkeys(new)
        defined = {spelling.unit(variant.lhs) for variant in chosen}

        def is_usable(variant: Variant) -> bool:
            symbols = (t for t in [variant.lhs, *variant.tokens] if self._is_new_phrase(t))
            return defined.issuperset(map(spelling.unit, symbols))

        lessons = {variant.line.lesson for variant in chosen if not variant.line.is_lexical}
        first_lines = {line.parsed.lhs: line for line in reversed(self._book.lines)}
        for line in self._book.lines:
            # A new symbol such as Object starts with its plainest rule, whatever it came for.
            plainest = (
                first_lines[line.parsed.lhs] is line and max(map(len, line.parsed.expansions)) == 1
            )
            if not line.is_lexical and (line.lesson in lessons or plainest):
                for variant in self._translator.variants(line):
                    if (line.lesson in lessons or not spelling.exists(variant.lhs)) and is_usable(
                        variant
                    ):
                        chosen[variant] = None
        needed_words = (v for v in self.needed if v.line.is_lexical)
        used = {spelling.unit(t) for v in chosen for t in v.tokens if spelling.is_symbol(t)}
        chosen |= dict.fromkeys(v for v in needed_words if spelling.unit(v.lhs) in used)
        return list(chosen)

    def _is_new_phrase(self, token: str) -> bool:
        spelling = self._spelling
        return (
            spelling.is_symbol(token)
            and not self._book.is_tag(token)
            and not spelling.exists(token)
        )
