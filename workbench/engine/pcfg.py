"""A grammar as arrays: symbols numbered, duplicates merged, weights normalised, rules binary."""

from collections import defaultdict
from collections.abc import Callable
from copy import copy
from functools import cached_property, wraps
from itertools import accumulate, chain, count
from operator import itemgetter
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.grammar.model import Grammar, Production
from workbench.support.errors import BrokenFiles, InputError
from workbench.support.wording import did_you_mean

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
NONE = -1
"""No child, no production, or a word that the grammar lacks."""
_LEAST_SHARE = 1e-307
Made = TypeVar("Made")
_FEWEST_KEPT, _MOST_KEPT, _MOST_RULES_KEPT = 2, 6, 30_000


class BinaryRules(NamedTuple):
    """Rules of at most two children, all with a positive probability.

    A long rule's first children become a helper symbol, shared by rules that begin alike.
    A unary rule has no right child and an empty rule has neither.
    """

    parent: Ints
    left: Ints
    right: Ints
    probability: Floats
    production: Ints
    """The index in `Pcfg.productions`, or NONE for a helper's rule."""

    def where(self, keep: Flags | Ints) -> "BinaryRules":
        parent, left, right, probability, production = self
        return BinaryRules(
            parent[keep], left[keep], right[keep], probability[keep], production[keep]
        )


class Pcfg:
    """Symbols are numbered: the start symbol 0, the other nonterminals, words, then helpers."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.nonterminal_ids = dict(zip(grammar.nonterminals, count()))
        numbering: dict[Production, int] = defaultdict(count().__next__)
        keys = zip(grammar.left_sides, grammar.right_sides, strict=True)
        self.merged_into: Ints = np.fromiter(
            map(numbering.__getitem__, keys), np.int64, len(grammar.rules)
        )
        self.productions: list[Production] = list(numbering)
        left_sides = map(self.nonterminal_ids.__getitem__, map(itemgetter(0), self.productions))
        self.lhs: Ints = np.fromiter(left_sides, np.int64, len(self.productions))
        self.weights: Floats = np.fromiter(map(itemgetter(2), grammar.rules), np.float64)
        """Of the grammar's rules, duplicates apart."""
        self.probabilities = self._normalised()
        self.word_ids: dict[str, int] = {}
        self.rhs: Ints
        """The symbols of all the right sides, one production after another."""
        self.rhs_start: Ints
        self.binary, self.symbol_count = self._binarised()

    def reweighted(self, weights: Floats) -> "Pcfg":
        """With new weights for the grammar's rules. `grammar` itself keeps the old ones."""
        other, binary = copy(self), self.binary
        vars(other).pop("probability", None)
        other.weights = weights
        other.probabilities = other._normalised()
        own = np.maximum(np.append(other.probabilities, 1.0)[binary.production], _LEAST_SHARE)
        other.binary = binary._replace(probability=own)
        return other

    def counts_by_rule(self, counts: Floats) -> Floats:
        """From counts of productions. Duplicates divide theirs by their weights."""
        totals = np.maximum(np.bincount(self.merged_into, self.weights), 1e-300)
        return np.asarray((counts / totals)[self.merged_into] * self.weights)

    @cached_property
    def names(self) -> list[str]:
        """By symbol number. Helpers, which come last, have none."""
        return [*self.nonterminal_ids, *self.word_ids]

    @cached_property
    def probability(self) -> dict[Production, float]:
        return dict(zip(self.productions, self.probabilities.tolist(), strict=True))

    @cached_property
    def numbers(self) -> dict[Production, int]:
        return dict(zip(self.productions, count()))

    @property
    def rhs_owner(self) -> Ints:
        """For each element of `rhs`, its production's number."""
        return np.repeat(np.arange(len(self.lhs)), np.diff(self.rhs_start))

    @cached_property
    def word_flags(self) -> Flags:
        """By symbol number, with a last element for NONE."""
        flags = np.zeros(self.symbol_count + 1, np.bool_)
        flags[len(self.nonterminal_ids) : len(self.names)] = True
        return flags

    def is_word(self, symbol: int) -> bool:
        return len(self.nonterminal_ids) <= symbol < len(self.names)

    def symbol_id(self, name: str) -> int:
        """The number of a nonterminal that the user named."""
        if name not in self.nonterminal_ids:
            raise InputError(
                f"No rule has {name} on its left side.{did_you_mean(name, self.nonterminal_ids)} "
                f"Choose a symbol that has rules, such as {self.grammar.start}."
            )
        return self.nonterminal_ids[name]

    def _normalised(self) -> Floats:
        rules, weights, merged_into = self.grammar.rules, self.weights, self.merged_into
        if self.grammar.as_given:
            given = np.bincount(merged_into, weights).astype(np.float64)
            for heavy in np.flatnonzero(given[merged_into] > 1):
                message = "This weight is over 1, so it is no probability. Leave out --as-given."
                raise BrokenFiles([rules[heavy].problem("limit", "error", message)])
            return given
        owner = self.lhs[merged_into]
        largest = np.full(len(self.nonterminal_ids), 5e-324)
        np.maximum.at(largest, owner, weights)
        scaled = weights / largest[owner]  # So that no sum overflows.
        shares = scaled / np.maximum(np.bincount(owner, scaled), 1.0)[owner]
        for lost in np.flatnonzero((weights > 0) & (shares < _LEAST_SHARE)):
            message = (
                f"This weight is over 1e307 times smaller than the other "
                f"weights of {rules[lost].lhs}, which is the limit. Bring them closer together."
            )
            raise BrokenFiles([rules[lost].problem("limit", "error", message)])
        return np.bincount(merged_into, shares).astype(np.float64)

    def _binarised(self) -> tuple[BinaryRules, int]:
        nonterminals = len(self.nonterminal_ids)
        ids = defaultdict(count(nonterminals).__next__, self.nonterminal_ids)
        right_sides = list(map(itemgetter(1), self.productions))
        lengths = np.fromiter(map(len, right_sides), np.int64, len(right_sides))
        symbols = np.append(
            np.fromiter(map(ids.__getitem__, chain.from_iterable(right_sides)), np.int64), NONE
        )
        words = list(ids)[nonterminals:]
        ends = np.cumsum(lengths)
        starts = ends - lengths
        for loop in np.flatnonzero((lengths == 1) & (symbols[starts] == self.lhs)):
            if self.grammar.tags_itself(self.productions[loop]):
                symbols[starts[loop]] = nonterminals + len(words)
                words.append(self.productions[loop][0])
        self.word_ids.update(zip(words, count(nonterminals)))
        self.rhs, self.rhs_start = symbols[:-1], np.append(0, ends)

        left = np.where(lengths > 0, symbols[starts], NONE)
        right = np.where(lengths > 1, symbols[ends - 1], NONE)
        live = self.probabilities > 0
        long, total = np.flatnonzero((lengths > 2) & live), nonterminals + len(words)
        first_helper, lefts, rights = total, [left[:0]], [left[:0]]
        while len(long):  # Each round takes one more symbol into the prefixes.
            base, taken = total, len(lefts)
            pairs = left[long] * base + symbols[starts[long] + taken]
            helpers, numbers = np.unique(pairs, return_inverse=True)
            lefts.append(helpers // base)
            rights.append(helpers % base)
            left[long], total = base + numbers, base + len(helpers)
            long = long[lengths[long] > taken + 2]

        binary = BinaryRules(
            np.concatenate([self.lhs[live], np.arange(first_helper, total)]),
            np.concatenate([left[live], *lefts]),
            np.concatenate([right[live], *rights]),
            np.concatenate([self.probabilities[live], np.ones(total - first_helper)]),
            np.concatenate([np.flatnonzero(live), np.full(total - first_helper, NONE)]),
        )
        return binary, total


def for_recent_grammars(make: Callable[[Grammar], Made]) -> Callable[[Grammar], Made]:
    """Keeps what is made from the last few grammars: fewer, the larger they are."""
    recent: dict[Grammar, Made] = {}  # Newest first. Threads share it, so it is never changed.

    @wraps(make)
    def cached(grammar: Grammar) -> Made:
        nonlocal recent
        known = recent
        if next(iter(known), None) is grammar:
            return known[grammar]
        made = known[grammar] if grammar in known else make(grammar)
        entries = list(({grammar: made} | recent).items())[:_MOST_KEPT]
        fitting = sum(
            n <= _MOST_RULES_KEPT for n in accumulate(len(each.rules) for each, _ in entries)
        )
        recent = dict(entries[: max(_FEWEST_KEPT, fitting)])
        return made

    return cached


@for_recent_grammars
def pcfg_of(grammar: Grammar) -> Pcfg:
    return Pcfg(grammar)
