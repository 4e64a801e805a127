"""Textbook lines in a team's own symbols, and a team's rules as the textbook would derive them."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, product

from workbench.coach import policy
from workbench.coach.hints.symbol_names import SymbolNames
from workbench.coach.textbook import BookLine, Textbook
from workbench.engine.forest import Forest
from workbench.engine.parser import Parser
from workbench.grammar.model import Production, Rule
from workbench.grammar.parameters import VARIABLE, base_name, domains, split_symbol, unnumbered
from workbench.grammar.tree import Tree

Binding = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Variant:
    """A textbook line, with values for those variables that the team's symbols cannot take."""

    line: BookLine
    binding: Binding

    def bound(self, text: str) -> str:
        values = dict(self.binding)
        return VARIABLE.sub(lambda variable: values.get(variable[0], variable[0]), text)

    @property
    def lhs(self) -> str:
        return self.bound(self.line.parsed.lhs)

    @property
    def expansions(self) -> list[tuple[str, ...]]:
        return [tuple(map(self.bound, rhs)) for rhs in self.line.parsed.expansions]

    @property
    def tokens(self) -> list[str]:
        return list(dict.fromkeys(token for rhs in self.expansions for token in rhs))


class Translator:
    """Carries lines both ways, for one choice of names."""

    def __init__(self, names: SymbolNames, tree: Tree) -> None:
        self.names, self._book = names, names.book
        self._in_tree = {node.label for node in tree.nodes()}
        own = {
            v
            for each in names.families.values()
            if each.style != "flat"
            for v in chain(*each.members)
        }
        self.live = own.union(*(split_symbol(symbol)[1] for symbol in self._in_tree))
        """The values that S1 has, or that the sentence needs."""
        self.new_values = self.live - own
        variables, declared = self._book.source.reading.variables, names.team.reading.variables
        self._commonest = min(variables.values(), key=len, default=())
        self._early = {
            variable
            for variable, values in variables.items()
            if not self.live.issuperset(values)
            and len(own.intersection(values)) < 2
            and set(values) not in map(set, declared.values())
        }
        """Five verb forms are not declared for the sake of one."""

    def variants(self, line: BookLine) -> list[Variant]:
        """Where each value takes a line of its own: the sentence's, and those of number."""
        is_frequent = line.parsed.weight >= policy.FREQUENT_LINE

        def is_wanted(each: Variant) -> bool:
            common = (v in self._commonest and name not in self._early for name, v in each.binding)
            return (
                line.is_lexical
                or each.lhs in self._in_tree
                or (all(common) and (is_frequent or not each.binding))
            )

        spelt = (
            v for v in self._bindings_of(line) if all(map(self.names.can_spell, [v.lhs, *v.tokens]))
        )
        return list(filter(is_wanted, spelt))

    def _bindings_of(self, line: BookLine) -> list[Variant]:
        names = self.names
        tokens = {line.parsed.lhs, *(token for rhs in line.parsed.expansions for token in rhs)}
        fixed = {
            variable
            for token in sorted(filter(names.is_symbol, tokens))
            if names.family(base_name(token)).style in ("by value", "one value")
            for variable in VARIABLE.findall(token)
        }
        options = [
            [(variable, value) for value in values]
            for variable, values in domains(line.parsed, "", self._book.source.reading.variables)
            if variable in fixed or unnumbered(variable) in self._early
        ]
        return [Variant(line, binding) for binding in product(*options)]

    def variant_for(self, production: Production) -> Variant:
        wanted = " ".join([production[0], *production[1]])

        def gives_it(variant: Variant) -> bool:
            texts = (" ".join([variant.lhs, *rhs]) for rhs in variant.expansions)
            patterns = (r"[^\s,\]]+".join(map(re.escape, VARIABLE.split(text))) for text in texts)
            return any(re.fullmatch(pattern, wanted) for pattern in patterns)

        return next(filter(gives_it, self._bindings_of(self._book.line_of[production])))

    def spelled(self, production: Production) -> Production:
        return self.names.spell(production[0]), tuple(map(self.names.spell, production[1]))

    @cached_property
    def in_use(self) -> set[Production]:
        """The textbook's rules that the team's amount to, as `S1 NP VP .` holds a statement."""
        lines = self.names.team.s1.by_line.values()
        return {
            p
            for rules in lines
            for rule in rules[: policy.MOST_RULES]
            for p in self.derivation(rule)
        }

    def derivation(self, rule: Rule) -> list[Production]:
        """The textbook's rules that make this rule of the team's, top first, if any do."""
        s1, meaning = self.names.team.s1, self.names.meaning
        symbols = [s for s in (rule.lhs, *rule.rhs) if s in s1.nonterminals]
        if (
            rule.lhs in s1.tags
            or len(rule.rhs) > policy.SHORT_PHRASE
            or not all(s in meaning for s in symbols)
        ):
            return []
        form = tuple(_placeholder(meaning[s]) if s in meaning else s for s in rule.rhs)
        return _derivation(self._book, meaning[rule.lhs], form)


def _placeholder(symbol: str) -> str:
    return f" {symbol}"  # No word has a space in it.


@lru_cache(maxsize=2)
def _parser_of_forms(book: Textbook) -> Parser:
    """For strings in which a symbol may stand for itself."""
    grammar = book.grammar
    own = (
        Rule(s, (_placeholder(s),), sum(r.weight for r in rules))
        for s, rules in grammar.by_lhs.items()
    )
    return Parser(replace(grammar, rules=(*grammar.rules, *own)))


@lru_cache(maxsize=5_000)
def _derivation(book: Textbook, symbol: str, form: tuple[str, ...]) -> list[Production]:
    parse = (
        Forest(_parser_of_forms(book).chart(form, every_phrase=True)).best(symbol) if form else None
    )
    productions = [node.production for node in parse.tree.nodes()] if parse else []
    return [each for each in productions if each in book.line_of]
