"""What belongs to the backoff, S2. Nothing that goes through it counts as S1's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations, count
from pathlib import PurePath

from workbench.grammar.model import Grammar, Rule
from workbench.support.graphs import components, is_cyclic, reachable

MAIN_SYMBOL, BACKOFF_SYMBOL = "S1", "S2"
BACKOFF_FILE, BACKOFF_VOCABULARY_FILE = "S2.gr", "S2_Vocab.gr"
BACKOFF_PREFIX = f"{BACKOFF_SYMBOL}/"
"""Begins the symbols that cgw writes into S2."""
REST = "@"
"""Begins the symbol for the rest of a long rule. A chain of those is a phrase's children."""
_FEWEST_WORDS = 4
_WORDS_BESIDE_S1, _WORDS_ELSEWHERE = 0.5, 0.95
"""The share of the words that a loop must string together to be taken for a backoff."""
_FREE_ORDER = 0.5
"""The share of all pairs of its words that a backoff takes. English takes far fewer."""


@lru_cache
def is_backoff_file(name: str) -> bool:
    return PurePath(name).name.lower() in (BACKOFF_FILE.lower(), BACKOFF_VOCABULARY_FILE.lower())


@dataclass(frozen=True, eq=False)
class Backoff:
    """The part of a grammar that strings any words together, whatever its name or its file."""

    grammar: Grammar

    @cached_property
    def symbols(self) -> set[str]:
        """A rule that uses one of these goes through the backoff. Shared tags are not here."""
        written = (symbol for symbol in self.grammar.by_lhs if symbol.startswith(BACKOFF_PREFIX))
        named = self._with_mere_routes({BACKOFF_SYMBOL, *written} - {self.grammar.start})
        loops = self._word_loops(named) - named
        everything = self._with_mere_routes(named | loops) if loops else named
        # Where that would leave nothing, the loop is the team's grammar and no safety net.
        return self._with_inner_parts(everything if everything.isdisjoint(self._roots) else named)

    def is_entry(self, rule: Rule) -> bool:
        """Whether this is a start rule that leads to the backoff."""
        return rule.lhs == self.grammar.start and (
            not self.symbols.isdisjoint(rule.rhs) or rule in self._loop_at_the_start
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
        return replace(grammar, rules=kept)

    @property
    def _roots(self) -> tuple[str, str]:
        return self.grammar.start, MAIN_SYMBOL

    def _word_loops(self, named: set[str]) -> set[str]:
        """The loops that take most words in any order, and the start's choices that begin them."""
        grammar, loops, found = self.grammar, WordLoops(self.grammar), set[str]()
        known = named - {BACKOFF_SYMBOL}
        graph = {s: below for s, below in grammar.dependencies.items() if below and s not in known}
        choices = {s for rule in grammar.by_lhs.get(grammar.start, ()) for s in rule.rhs}
        rivals = choices - set(self._roots) if MAIN_SYMBOL in choices else set()
        beside_s1 = grammar.reachable(BACKOFF_SYMBOL, *rivals - known)
        # Counted among its own words, a backoff that has lost many is still one.
        said = {s for lhs in beside_s1 for r in grammar.by_lhs.get(lhs, ()) for s in r.rhs}
        own_words = len(said & grammar.words.keys())
        for members in components(graph):
            inside = set(members)
            begins_one = members[0] in choices and not found.isdisjoint(graph[members[0]])
            if not (begins_one or is_cyclic(members, graph)) or not inside.isdisjoint(self._roots):
                continue
            if members[0] in beside_s1:
                fewest = max(2, _WORDS_BESIDE_S1 * own_words)
            elif all(_only_adds(r, inside) for lhs in members for r in grammar.by_lhs[lhs]):
                share = _WORDS_ELSEWHERE if choices.isdisjoint(inside) else _WORDS_BESIDE_S1
                fewest = max(_FEWEST_WORDS, share * len(grammar.words))
            else:  # A treebank's smoothed phrases take any string too, and are real grammar.
                continue
            below = reachable(members, loops.only_children)
            rules = (rule for lhs in below for rule in grammar.by_lhs.get(lhs, ()))
            found |= inside if loops.strings_freely(rules, fewest) else set()
        return found

    def _with_inner_parts(self, symbols: set[str]) -> set[str]:
        """Add what lies between these symbols, unless S1 uses it too."""
        grammar = self.grammar
        outside = reachable(
            self._roots, lambda s: None if s in symbols else grammar.dependencies.get(s)
        )
        found, inner = set(symbols), grammar.reachable(*symbols) - outside - symbols
        while more := {s for s in inner - found if not found.isdisjoint(grammar.dependencies[s])}:
            found |= more
        return found

    @cached_property
    def _loop_at_the_start(self) -> set[Rule]:
        """Rules such as `TOP Word TOP` and `TOP Word`, beside real ones."""
        grammar, start = self.grammar, self.grammar.start
        rules = grammar.by_lhs.get(start, [])
        if not any(start in rule.rhs for rule in rules):
            return set()
        of_words = {start, *grammar.tags, *grammar.words} - {MAIN_SYMBOL}
        own = [rule for rule in rules if len(rule.rhs) <= 2 and of_words.issuperset(rule.rhs)]
        tagging = (rule for tag in grammar.tags for rule in grammar.by_lhs[tag])
        loops = WordLoops(Grammar((*own, *tagging), start, grammar.allowed_words))
        is_backoff = loops.strings_freely(
            own, max(_FEWEST_WORDS, _WORDS_BESIDE_S1 * len(grammar.words))
        )
        return set(own) if is_backoff and len(own) < len(rules) else set()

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


def _only_adds(rule: Rule, loop: set[str]) -> bool:
    """Whether it adds one thing to the loop's string, or doubles it, and builds no phrase."""
    joins = len(rule.rhs) == 2 and loop.issuperset(rule.rhs) and set(rule.rhs) != {rule.lhs}
    return len(rule.rhs) <= 2 and not joins and not rule.lhs.startswith(REST)


class WordLoops:
    """For one grammar. A set of words is an integer, with a bit for each."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._alone: dict[str, tuple[set[str], int]] = {}

    def strings_freely(self, rules: Iterable[Rule], fewest_words: float) -> bool:
        """Whether these rules join at least so many words, in most of the possible orders."""
        seconds: dict[str, int] = defaultdict(int)
        for rule in rules:
            for first, second in self._leaving(rule, 2):
                seconds[first] |= self._words_of(second)[1]
        followers: dict[str, int] = defaultdict(int)
        words = 0
        for first, after in seconds.items():
            own, bits = self._words_of(first)
            words |= bits | after if bits and after else 0
            for word in own:
                followers[word] |= after
        size, pairs = words.bit_count(), sum(after.bit_count() for after in followers.values())
        return size >= fewest_words and pairs >= _FREE_ORDER * size**2

    def only_children(self, symbol: str) -> Iterator[str]:
        """What the symbol can turn into, with nothing beside it."""
        for rule in self._grammar.by_lhs.get(symbol, ()):
            for (child,) in self._leaving(rule, 1):
                yield child

    def _words_of(self, symbol: str) -> tuple[set[str], int]:
        """The strings of one word that it generates."""
        if symbol not in self._alone:
            words = reachable([symbol], self.only_children) & self._grammar.words.keys()
            self._alone[symbol] = words, sum(1 << self._numbers[word] for word in words)
        return self._alone[symbol]

    def _leaving(self, rule: Rule, size: int) -> Iterable[tuple[str, ...]]:
        """The ways to leave so many of a rule's children, and have the others be empty."""
        if not rule.weight or len(rule.rhs) <= size:
            return [rule.rhs] if rule.weight and len(rule.rhs) == size else []
        needed = {at for at, symbol in enumerate(rule.rhs) if symbol not in self._nullable}
        places = combinations(range(len(rule.rhs)), size) if len(needed) <= size else ()
        return (tuple(rule.rhs[at] for at in own) for own in places if needed.issubset(own))

    @cached_property
    def _nullable(self) -> set[str]:
        grammar = self._grammar
        found = newest = {rule.lhs for rule in grammar.rules if not rule.rhs and rule.weight}
        while newest:
            using = (rule for rule in grammar.rules_using(newest) if rule.weight)
            newest = {rule.lhs for rule in using if found.issuperset(rule.rhs)} - found
            found = found | newest
        return found
