"""Random sentences. Plain Python, so that sampling never waits for the compiler.

Each choice is a race between the sibling rules, with times hashed from the rule and from the
node's place in the tree. So an edit changes only the samples in which an edited rule wins or
loses a race, and reordering lines changes none.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

from workbench.engine.pcfg import pcfg_of
from workbench.engine.work import checkpoint
from workbench.grammar.limits import MAX_SENTENCE_WORDS
from workbench.grammar.model import Grammar, Production
from workbench.grammar.tree import Tree, build_tree

MAX_STEPS = 20_000
_MASK = 2**64 - 1
_LOG_RANGE = log(2**64)


class _Option(NamedTuple):
    key: int
    mean_time: float
    production: Production


@lru_cache(maxsize=100_000)
def _hash(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest) | 1


def _mix(value: int) -> int:
    """SplitMix64's finaliser."""
    value = ((value ^ value >> 30) * 0xBF58476D1CE4E5B9) & _MASK
    value = ((value ^ value >> 27) * 0x94D049BB133111EB) & _MASK
    return value ^ value >> 31 | 1


class Sampler:
    """Draws any sample of a seeded sequence, by its number."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self._siblings: dict[str, list[tuple[Production, float]]] = defaultdict(list)
        for production, probability in pcfg_of(grammar).probability.items():
            if probability > 0:
                self._siblings[production[0]].append((production, probability))
        self._options: dict[str, list[_Option]] = {}

    def sample(
        self,
        index: int,
        seed: int = 0,
        start: str | None = None,
        spine: Sequence[tuple[Production, int]] = (),
    ) -> Tree | None:
        """Sample number `index` of the seed's sequence, or None if it runs away.

        `spine` forces a path down from the root: each step is a production, and the position of
        the child that takes the next step.
        """
        grammar = self.grammar
        flat: list[str | tuple[str, int]] = []
        root_key = _mix(_hash(f"{seed} {index}"))
        pending = [(start or grammar.start, root_key, 0)]
        words = 0
        while pending:
            symbol, key, step = pending.pop()
            if symbol not in grammar.nonterminals:
                flat.append(symbol)
                words += 1
                continue
            if words > MAX_SENTENCE_WORDS or len(flat) + len(pending) > MAX_STEPS:
                checkpoint()
                return None
            production, heir = spine[step] if step < len(spine) else (self._race(symbol, key), -1)
            if production is None:
                return None
            rhs = production[1]
            flat.append((symbol, len(rhs)))
            if grammar.tags_itself(production):
                flat.append(symbol)
                words += 1
                continue
            repeats: dict[str, int] = {}
            for position in reversed(range(len(rhs))):
                child = rhs[position]
                repeats[child] = repeats.get(child, 0) + 1
                child_key = _mix((key + _hash(child) * repeats[child]) & _MASK)
                pending.append((child, child_key, step + 1 if position == heir else len(spine)))
        return build_tree(flat) if words <= MAX_SENTENCE_WORDS else None

    def _race(self, symbol: str, node_key: int) -> Production | None:
        if symbol not in self._options:
            self._options[symbol] = [
                _Option(_hash(" ".join([symbol, *production[1]])), 1 / probability, production)
                for production, probability in self._siblings.get(symbol, ())
            ]
        winner, soonest = None, float("inf")
        for key, mean_time, production in self._options[symbol]:
            time = (_LOG_RANGE - log(key * node_key & _MASK)) * mean_time
            if time < soonest:
                winner, soonest = production, time
        return winner


@lru_cache(maxsize=4)
def sampler_of(grammar: Grammar) -> Sampler:
    return Sampler(grammar)
