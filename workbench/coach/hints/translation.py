"""Textbook lines in a team's own symbols, and a team's rules as the textbook would derive them."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

from workbench.coach.hints.symbol_names import SymbolNames
from workbench.coach.textbook import BookLine, Textbook
from workbench.engine.forest import Forest
from workbench.engine.parser import Parser
from workbench.grammar.model import Production, Rule
from workbench.grammar.notation import SYMBOL
from workbench.grammar.parameters import VARIABLE, domains, split_symbol

Binding = tuple[tuple[str, str], ...]
_LONGEST_RULE = 8
MOST_RULES = 12
"""Of one line, to be compared with the textbook."""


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
    """Carries lines both ways, for one spelling."""

    def __init__(self, spelling: SymbolNames) -> None:
        self.spelling, self._book = spelling, spelling.book

    def variants(self, line: BookLine) -> list[Variant]:
        can_spell = self.spelling.can_spell
        return [v for v in self._bindings_of(line) if all(map(can_spell, [v.lhs, *v.tokens]))]

    def _bindings_of(self, line: BookLine) -> list[Variant]:
        spelling = self.spelling
        tokens = {line.parsed.lhs, *(token for rhs in line.parsed.expansions for token in rhs)}
        fixed = {
            variable
            for token in sorted(filter(spelling.is_symbol, tokens))
            if spelling.family(split_symbol(token)[0]).style in ("by value", "one value")
            for variable in VARIABLE.findall(token)
        }
        choices = domains(line.parsed, "", self._book.source.reading.variables) if fixed else ()
        options = [[(name, value) for value in values] for name, values in choices if name in fixed]
        return [Variant(line, binding) for binding in product(*options)]

    def variant_for(self, production: Production) -> Variant:
        wanted = " ".join([production[0], *production[1]])

        def gives_it(variant: Variant) -> bool:
            texts = (" ".join([variant.lhs, *rhs]) for rhs in variant.expansions)
            patterns = (r"[^\s,\]]+".join(map(re.escape, VARIABLE.split(text))) for text in texts)
            return any(re.fullmatch(pattern, wanted) for pattern in patterns)

        return next(filter(gives_it, self._bindings_of(self._book.line_of[production])))

    def spelled(self, production: Production) -> Production:
        return self.spelling.spell(production[0]), tuple(map(self.spelling.spell, production[1]))

    def right_side(self, variant: Variant) -> str:
        """With its shorthand kept."""
        return re.sub(
            SYMBOL, lambda t: self.spelling.spell(t[0]), variant.bound(variant.line.right_side)
        )

    @cached_property
    def in_use(self) -> set[Production]:
        """The textbook's rules that the team's amount to, as `S1 NP VP .` holds a statement."""
        lines = self.spelling.team.s1.by_line.values()
        return {p for rules in lines for rule in rules[:MOST_RULES] for p in self.derivation(rule)}

    def derivation(self, rule: Rule) -> list[Production]:
        """The textbook's rules that make this rule of the team's, top first, if any do."""
        s1, meaning = self.spelling.team.s1, self.spelling.meaning
        symbols = [s for s in (rule.lhs, *rule.rhs) if s in s1.nonterminals]
        if (
            rule.lhs in s1.tags
            or len(rule.rhs) > _LONGEST_RULE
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
