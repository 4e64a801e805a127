"""How many rules two grammars share, whatever their symbols are called and their weights are."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from workbench.grammar.model import Grammar

RulePart = int | str
"""A symbol's number, or a word."""
Pattern = tuple[RulePart, ...]
"""A rule, with its left side first."""

_HOLE = -1
_MOST_ROUNDS, _MOST_ALIKE = 25, 30


class Skeleton:
    """The rules that a grammar can reach, without their names and weights."""

    def __init__(self, grammar: Grammar) -> None:
        live = grammar.reachable()
        numbers = {name: at for at, name in enumerate(n for n in grammar.by_lhs if n in live)}
        self.rules: list[Pattern] = [
            (
                numbers[lhs],
                *(rhs if grammar.tags_itself((lhs, rhs)) else (numbers.get(s, s) for s in rhs)),
            )
            for lhs, rhs in grammar.sources
            if lhs in numbers
        ]
        # Every team is handed the same tags, so the rules for words say nothing.
        self.phrasal = {r for r in self.rules if any(isinstance(part, int) for part in r[1:])}
        self.lengths = Counter(map(len, self.phrasal))
        self.uses = Counter(s for rule in self.rules for s in set(rule) if isinstance(s, int))

    def surroundings(self, names: Mapping[int, int]) -> Iterator[tuple[int, Pattern]]:
        """Each symbol with each of its rules whose other symbols all have new names."""
        for rule in self.rules:
            symbols = {part for part in rule if isinstance(part, int)}
            unnamed = symbols.difference(names)
            for hole in () if len(unnamed) > 1 else unnamed or symbols:
                parts = (
                    _HOLE if p == hole else p if isinstance(p, str) else names[p] for p in rule
                )
                yield hole, tuple(parts)

    @cached_property
    def symbols_in(self) -> dict[Pattern, list[int]]:
        found = defaultdict(list)
        for symbol, pattern in self.surroundings({symbol: symbol for symbol in self.uses}):
            found[pattern].append(symbol)
        return dict(found)


def _paired(mine: Skeleton, theirs: Skeleton, names: Mapping[int, int]) -> dict[int, int]:
    """Two symbols are a pair if they stand in the same places among words and earlier pairs."""
    votes = Counter(
        (symbol, other)
        for symbol, pattern in mine.surroundings(names)
        for other in theirs.symbols_in.get(pattern, ())[:_MOST_ALIKE]
    )

    def unlikeness(pair: tuple[int, int]) -> tuple[float, tuple[int, int]]:
        uses = mine.uses[pair[0]], theirs.uses[pair[1]]
        return -votes[pair] / (sum(uses) - votes[pair]) * min(uses) / max(uses), pair

    pairs: dict[int, int] = {}
    taken = set()
    for symbol, other in sorted(votes, key=unlikeness):
        if symbol not in pairs and other not in taken:
            pairs[symbol] = other
            taken.add(other)
    return pairs


def shared_rules(mine: Skeleton, theirs: Skeleton, at_least: float) -> int:
    """Of the phrase rules. 0 where their lengths alone show that there are not `at_least`."""
    if (mine.lengths & theirs.lengths).total() < at_least:
        return 0
    names: dict[int, int] = {}
    best = idle = 0
    for _ in range(_MOST_ROUNDS):
        before, names = names, _paired(mine, theirs, names)
        renamed = (
            tuple(p if isinstance(p, str) else names.get(p, _HOLE) for p in rule)
            for rule in mine.phrasal
        )
        shared = len(theirs.phrasal.intersection(renamed))
        best, idle = max(best, shared), 0 if shared > best else idle + 1
        if names == before or idle > 2 or best == len(mine.phrasal):
            break
    return best
