"""What belongs to the backoff, S2. Nothing that goes through it counts as S1's."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain
from operator import attrgetter
from pathlib import PurePath

from workbench.grammar.graph import components, is_cyclic, reachable
from workbench.grammar.model import Grammar, Rule

MAIN_SYMBOL, BACKOFF_SYMBOL = "S1", "S2"
BACKOFF_FILE, BACKOFF_VOCABULARY_FILE = "S2.gr", "S2_Vocab.gr"
BACKOFF_PREFIX = f"{BACKOFF_SYMBOL}/"
"""Begins the symbols that cgw writes into S2."""

_FEWEST_WORDS = 4
_WORDS_BELOW_S2, _WORDS_ELSEWHERE = 0.5, 0.95
"""The share of all words that a loop must string together to be taken for a backoff."""


@lru_cache
def is_backoff_file(name: str) -> bool:
    return PurePath(name).name.lower() in (BACKOFF_FILE.lower(), BACKOFF_VOCABULARY_FILE.lower())


@dataclass(frozen=True, eq=False)
class Backoff:
    """The part of a grammar that strings any words together, whatever it is called."""

    grammar: Grammar

    @cached_property
    def symbols(self) -> set[str]:
        """A rule that uses one of these goes through the backoff. Shared tags are not here."""
        named = self._with_mere_routes(self._by_name_and_file())
        if not (loops := self._word_loops(named)):
            return named
        everything = self._with_mere_routes(named | loops)
        # Where that would leave nothing, the loop is the team's grammar and no safety net.
        return everything if everything.isdisjoint(self._roots) else named

    def is_entry(self, rule: Rule) -> bool:
        """Whether this is a start rule that leads to the backoff."""
        return rule.lhs == self.grammar.start and (
            not self.symbols.isdisjoint(rule.rhs)
            or (is_backoff_file(rule.file) and rule.rhs != (MAIN_SYMBOL,))
        )

    @cached_property
    def entries(self) -> list[Rule]:
        return [r for r in self.grammar.by_lhs.get(self.grammar.start, ()) if self.is_entry(r)]

    @cached_property
    def leaks(self) -> list[Rule]:
        """Rules that reach the backoff from somewhere other than the start symbol."""
        symbols, start = self.symbols - set(self._roots), self.grammar.start
        using = self.grammar.rules_using(symbols)
        return [rule for rule in using if rule.lhs not in symbols and rule.lhs != start]

    def without(self) -> Grammar:
        """The grammar with no way into the backoff, and none of the backoff's own rules."""
        grammar, dropped = self.grammar, {*self.entries, *self.leaks}
        symbols = self.symbols - set(self._roots)
        touched = symbols | {rule.lhs for rule in dropped}
        kept = tuple(
            r for r in grammar.rules if r[0] not in touched or not (r[0] in symbols or r in dropped)
        )
        if len(kept) == len(grammar.rules):
            return grammar
        return Grammar(kept, grammar.start, grammar.allowed_words)

    @property
    def _roots(self) -> tuple[str, str]:
        return self.grammar.start, MAIN_SYMBOL

    def _by_name_and_file(self) -> set[str]:
        """S2 itself, and what S2's files alone define that loops or that the start leads to."""
        grammar, by_lhs = self.grammar, self.grammar.by_lhs
        found = {BACKOFF_SYMBOL, *(s for s in by_lhs if s.startswith(BACKOFF_PREFIX))}
        files = set(filter(is_backoff_file, set(map(attrgetter("file"), grammar.rules))))
        private = {
            symbol: grammar.dependencies[symbol]
            for symbol, rules in by_lhs.items()
            if rules[0].file in files
            and symbol not in (*self._roots, BACKOFF_SYMBOL)
            and all(rule.file in files for rule in rules)
        }
        for members in components(private):
            below = (child for member in members for child in private[member])
            if is_cyclic(members, private) or not found.isdisjoint(below):
                found.update(members)
        chosen = {rule.rhs[0] for rule in by_lhs.get(grammar.start, ()) if len(rule.rhs) == 1}
        return (found | {symbol for symbol in chosen if private.get(symbol)}) - {grammar.start}

    def _word_loops(self, known: set[str]) -> set[str]:
        """Loops that add one word at a time, may stop almost anywhere, and have most words."""
        grammar, found = self.grammar, set[str]()
        graph = {s: below for s, below in grammar.dependencies.items() if below and s not in known}
        classes = cache(lambda symbol: set(self._word_classes(symbol)))
        below_s2 = grammar.reachable(*known)
        for members in components(graph):
            if not is_cyclic(members, graph) or not (inside := set(members)).isdisjoint(
                self._roots
            ):
                continue
            rules = list(chain.from_iterable(map(grammar.by_lhs.__getitem__, members)))
            if any(len(r.rhs) > 2 or (r.rhs[1:] and inside.issuperset(r.rhs)) for r in rules):
                continue
            stopping = {rule.lhs for rule in rules if inside.isdisjoint(rule.rhs)}
            words = reachable((s for r in rules for s in r.rhs), classes)
            words = words & grammar.words.keys()
            needed = len(grammar.words) * (
                _WORDS_BELOW_S2 if members[0] in below_s2 else _WORDS_ELSEWHERE
            )
            if 2 * len(stopping) >= len(members) and len(words) >= max(_FEWEST_WORDS, needed):
                found |= inside
        return found

    def _word_classes(self, symbol: str) -> Iterator[str]:
        """The children of a symbol's rules, less those of the rules that join phrases."""
        grammar = self.grammar
        for rule in grammar.by_lhs.get(symbol, ()):
            if len(rule.rhs) == 1 or all(s in grammar.tags or s in grammar.words for s in rule.rhs):
                yield from rule.rhs if rule.weight else ()

    def _with_mere_routes(self, symbols: set[str]) -> set[str]:
        """Add the symbols whose every rule leads into these."""
        found, by_lhs = set(symbols), self.grammar.by_lhs
        leading = Counter(rule.lhs for rule in self.grammar.rules_using(symbols))
        if all(lhs in symbols or count < len(by_lhs[lhs]) for lhs, count in leading.items()):
            return found
        users: dict[str, list[Rule]] = defaultdict(list)
        for rule in self.grammar.rules:
            if rule.lhs not in symbols and rule.lhs not in self.grammar.tags:
                for symbol in rule.rhs:
                    users[symbol].append(rule)
        pending, seen, lost = list(symbols), set[Rule](), Counter[str]()
        while pending:
            for rule in users[pending.pop()]:
                if rule not in seen:
                    seen.add(rule)
                    lost[rule.lhs] += 1
                    if lost[rule.lhs] == len(set(by_lhs[rule.lhs])):
                        found.add(rule.lhs)
                        pending.append(rule.lhs)
        return found
