"""Which of the textbook's lines a sentence needs, one construction at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from workbench.coach.hints.translation import Translator, Variant
from workbench.coach.textbook import Construction
from workbench.engine.parser import Parser
from workbench.grammar.model import Production, Rule
from workbench.grammar.parameters import base_name, split_symbol
from workbench.grammar.tree import Tree
from workbench.support.errors import InputError

_COST_OF_A_RULE = 1e-15
"""So that the best parse is the one with the fewest new rules."""


class Step(NamedTuple):
    """One construction, and the lines without which it could not be written."""

    construction: Construction
    variants: list[Variant]


def needed_rules(translator: Translator, tree: Tree) -> list[Production]:
    """The fewest rules of the textbook's tree with which S1 parses its words, lowest first."""
    names = translator.names
    s1 = names.team.s1
    wanted = [node.production for node in reversed(list(tree.nodes()))]
    spelled = {production: translator.spelled(production) for production in wanted}
    as_now = {new: old for f in names.families.values() for old, new in f.renames.items()}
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
    """Groups needed rules into constructions, and adds the rest of each one's textbook lines."""

    def __init__(self, translator: Translator, needed: Sequence[Production]) -> None:
        self._translator, self._names = translator, translator.names
        self._book = translator.names.book
        self.needed = list(dict.fromkeys(map(translator.variant_for, needed)))
        self._lowest = {p[0]: translator.variant_for(p) for p in reversed(needed)}
        unknown = (translator.variant_for(p) for p in needed if p not in translator.in_use)
        self._news = [v for v in dict.fromkeys(unknown) if v.line.is_construction]

    def steps(self) -> Iterator[Step]:
        """Those that S1 has a place for already, lowest first. Word classes go with their rules."""
        names = self._names
        placed = [v for v in self.needed if names.exists(v.lhs)]
        seeds: dict[Construction, list[Variant]] = defaultdict(list)
        for variant in placed:
            if construction := self._construction_of(variant):
                seeds[construction].append(variant)
        steps = [Step(construction, self.completed(own)) for construction, own in seeds.items()]
        taken = {variant for step in steps for variant in step.variants}
        left = sorted((v for v in placed if v not in taken), key=lambda v: v.line.is_lexical)
        yield from steps
        for construction in dict.fromkeys(variant.line.construction for variant in left):
            yield Step(
                construction, self.completed(v for v in left if v.line.construction is construction)
            )

    def _construction_of(self, variant: Variant) -> Construction | None:
        """A support, such as the rule for "be", is named after what it is needed for."""
        names, parts = self._names, self._with_parts([variant])
        tokens = (t for v in parts if v.line.is_support and v != variant for t in v.tokens)
        under = {names.unit(token) for token in tokens if names.is_symbol(token)}
        served = [v for v in parts if v in self._news] or [
            v for v in self._news if names.unit(v.lhs) in under
        ]
        return served[0].line.construction if served else None

    def _with_parts(self, seeds: Iterable[Variant]) -> dict[Variant, None]:
        """With the needed lines that define their new symbols, and the supports under them."""
        names, chosen = self._names, dict.fromkeys(seeds)
        pending = list(chosen)
        while pending:
            for token in filter(names.is_symbol, pending.pop().tokens):
                new = [
                    v
                    for v in self.needed
                    if v not in chosen
                    and names.unit(v.lhs) == names.unit(token)
                    and (self._is_new_phrase(token) or self._is_plain_support(v))
                ]
                new = new or self._first_of_a_value(token) or self._stand_in(token, chosen)
                new = [variant for variant in new if variant not in chosen]
                pending += new
                chosen |= dict.fromkeys(new)
        return chosen

    def _first_of_a_value(self, token: str) -> list[Variant]:
        """A command's VP[base] needs a rule, where the team's VP has been singular so far."""
        name, values = split_symbol(token)
        is_new = values not in self._names.family(name).members
        return [self._lowest[token]] if is_new and token in self._lowest else []

    def _stand_in(self, token: str, chosen: Iterable[Variant]) -> list[Variant]:
        """The support for an optional part that this sentence lacks, such as a passive's doer."""
        unit = self._names.unit
        if not self._is_new_phrase(token) or any(unit(v.lhs) == unit(token) for v in chosen):
            return []
        name = base_name(token)
        own = (x for x in self._book.lines if x.is_support and base_name(x.parsed.lhs) == name)
        return [variant for line in islice(own, 1) for variant in self._translator.variants(line)]

    def _is_plain_support(self, variant: Variant) -> bool:
        return variant.line.is_support and not any(map(self._is_new_phrase, variant.tokens))

    def completed(self, seeds: Iterable[Variant]) -> list[Variant]:
        """With the lines that define their new symbols, and the rest of their constructions."""
        names, chosen = self._names, self._with_parts(seeds)
        defined = {names.unit(variant.lhs) for variant in chosen}

        def is_usable(variant: Variant) -> bool:
            symbols = (t for t in [variant.lhs, *variant.tokens] if self._is_new_phrase(t))
            return defined.issuperset(map(names.unit, symbols))

        constructions = {
            variant.line.construction for variant in chosen if variant.line.is_construction
        }
        first_lines = {line.parsed.lhs: line for line in reversed(self._book.lines)}
        for line in self._book.lines:
            # A new symbol such as Object starts with its plainest rule, whatever it came for.
            plainest = (
                first_lines[line.parsed.lhs] is line and max(map(len, line.parsed.expansions)) == 1
            )
            if not line.is_lexical and (line.construction in constructions or plainest):
                for variant in self._translator.variants(line):
                    if (
                        line.construction in constructions or not names.exists(variant.lhs)
                    ) and is_usable(variant):
                        chosen[variant] = None
        needed_words = (v for v in self.needed if v.line.is_lexical)
        used = {names.unit(t) for v in chosen for t in v.tokens if names.is_symbol(t)}
        chosen |= dict.fromkeys(v for v in needed_words if names.unit(v.lhs) in used)
        return list(chosen)

    def _is_new_phrase(self, token: str) -> bool:
        names = self._names
        return names.is_symbol(token) and not self._book.is_tag(token) and not names.exists(token)
