"""Which of the textbook's lines a sentence needs, one construction at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from workbench.coach.hints.translation import Translator, Variant
from workbench.coach.textbook import Construction
from workbench.engine.parser import Parser
from workbench.grammar.model import Production, Rule
from workbench.grammar.parameters import split_symbol
from workbench.grammar.tree import Tree
from workbench.support.errors import InputError

_COST_OF_A_RULE = 1e-15
"""So that the best parse is the one with the fewest new rules."""


class Step(NamedTuple):
    """One construction, and the lines without which it could not be written."""

    construction: Construction
    variants: list[Variant]


class StepPlanner:
    """For the textbook's tree of one sentence."""

    def __init__(self, translator: Translator, tree: Tree) -> None:
        self._translator, self._names, self._tree = translator, translator.names, tree
        self._nodes = list(tree.nodes())[::-1]
        wanted = self._needed_rules()
        self._needed = {
            node: translator.variant_for(node.production)
            for node in self._nodes
            if node.production in wanted
        }

    def _needed_rules(self) -> set[Production]:
        """The fewest of the tree's rules with which S1 parses its words."""
        s1, families = self._names.team.s1, self._names.families
        spelled = {n.production: self._translator.spelled(n.production) for n in self._nodes}
        now = {new: old for each in families.values() for old, new in each.renames.items()}.get
        own = {(now(lhs, lhs), (*map(now, rhs, rhs),)): p for p, (lhs, rhs) in spelled.items()}
        new = [rule for rule in own if rule not in s1.sources and rule[1] != (rule[0],)]
        totals = {lhs: sum(rule.weight for rule in s1.by_lhs.get(lhs, ())) for lhs, _ in new}
        rules = [Rule(*each, _COST_OF_A_RULE * (totals[each[0]] or 1)) for each in new]
        rules += [Rule(lhs, (" ",), 1.0) for lhs, total in totals.items() if not total]
        try:
            parser = Parser(replace(s1, rules=(*s1.rules, *rules)))
        except InputError:
            return set()
        parse = parser.best_parses([self._tree.words()]).tree(0)
        used = {node.production for node in parse.nodes()} if parse else set()
        return {own[rule] for rule in used.intersection(new)}

    @cached_property
    def _news(self) -> list[Tree]:
        """The constructions that S1's lines do not amount to; failing that, all that is needed."""
        needed, known = self._needed, self._translator.in_use
        news = [
            n for n, v in needed.items() if v.line.is_construction and n.production not in known
        ]
        return news or list(needed)

    def steps(self) -> list[Step]:
        """Lowest first, less those that have to wait for the one that they hang from."""
        seeds: dict[Construction, list[Tree]] = defaultdict(list)
        for node in self._news:
            if (top := self._attachment(node)) is node or top not in self._news:
                seeds[self._needed[node].line.construction] += [node, top]
        return [Step(each, self._completed(nodes)) for each, nodes in seeds.items()]

    def whole(self) -> Step | None:
        if not self._news:
            return None
        return Step(self._needed[self._news[-1]].line.construction, self._completed(self._needed))

    def _attachment(self, node: Tree) -> Tree:
        """The lowest rule, from this one up, whose symbol S1 has."""
        above = (each for each in self._needed if node in set(each.nodes()))
        return next((each for each in above if self._names.exists(each.label)), node)

    def _with_parts(self, node: Tree) -> Iterator[Tree]:
        """With the needed rules that define its new symbols, and the plain ones under them."""
        if node in self._needed:
            yield node
        for child in (each for each in node.children if isinstance(each, Tree)):
            variant, (name, values) = self._needed.get(child), split_symbol(child.label)
            is_new = values not in self._names.family(name).members
            if variant and (is_new or not variant.line.is_construction):
                yield from self._with_parts(child)

    def _completed(self, nodes: Iterable[Tree]) -> list[Variant]:
        """With the rest of their constructions, and a new symbol's plainest rule."""
        names, lines = self._names, self._names.book.lines
        chosen = dict.fromkeys(self._needed[part] for n in nodes for part in self._with_parts(n))
        defined = {names.unit(variant.lhs) for variant in chosen}
        constructions = {v.line.construction for v in chosen if v.line.is_construction}
        firsts = {line.parsed.lhs: line for line in reversed(lines)}.values()
        plainest = [line for line in firsts if max(map(len, line.parsed.expansions)) == 1]

        def has_a_place(token: str) -> bool:
            is_phrase = names.is_symbol(token) and not names.book.is_tag(token)
            return not is_phrase or names.exists(token) or names.unit(token) in defined

        for line in lines:
            if not line.is_lexical and (line.construction in constructions or line in plainest):
                for variant in self._translator.variants(line):
                    is_wanted = line.construction in constructions or not names.exists(variant.lhs)
                    if is_wanted and all(map(has_a_place, [variant.lhs, *variant.tokens])):
                        chosen[variant] = None
        return list(chosen)
