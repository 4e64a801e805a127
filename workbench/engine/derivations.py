"""Many trees at once, as arrays. Samples and best parses both come in this form."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np

from workbench.engine import jit
from workbench.engine.pcfg import NONE, Flags, Ints, Pcfg
from workbench.grammar.model import Production
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree, build_tree


@jit.kernel
def _unfold(
    production: Ints,
    offsets: Ints,
    rhs: Ints,
    rhs_start: Ints,
    first_word: int,
    nodes: Ints,
    words: Ints,
) -> None:
    """Fills each node's parent, position, first word and end, and all the words in order."""
    said = 0
    for tree in range(len(offsets) - 1):
        node, following, at = offsets[tree], offsets[tree] + 1, 0
        if node < offsets[tree + 1]:
            nodes[0, node], nodes[1, node], nodes[2, node] = -1, 0, said
        while offsets[tree] <= node < offsets[tree + 1]:
            place = rhs_start[production[node]] + at
            if place == rhs_start[production[node] + 1]:
                nodes[3, node] = said
                node, at = nodes[0, node], nodes[1, node] + 1
            elif rhs[place] >= first_word:
                words[said] = rhs[place]
                said, at = said + 1, at + 1
            else:
                nodes[0, following], nodes[1, following], nodes[2, following] = node, at, said
                node, following, at = following, following + 1, 0


class Derivations:
    """The nodes of all the trees, each tree's in prefix order. A missing tree has no nodes."""

    def __init__(self, pcfg: Pcfg, production: Ints, offsets: Ints) -> None:
        self.pcfg, self.production, self.offsets = pcfg, production, offsets
        self.exists: Flags = np.diff(offsets) > 0
        first_word = len(pcfg.nonterminal_ids)
        spoken = np.append(0, np.cumsum(pcfg.rhs >= first_word))[pcfg.rhs_start]
        self._said = np.append(0, np.cumsum(np.diff(spoken)[production]))[offsets]
        nodes, self._words = (
            np.zeros((4, len(production)), np.int64),
            np.zeros(self._said[-1], np.int64),
        )
        _unfold(production, offsets, pcfg.rhs, pcfg.rhs_start, first_word, nodes, self._words)
        self.parent: Ints = nodes[0]
        """NONE for a root."""
        self.position: Ints = nodes[1]
        """In the parent's right side."""
        self.begin: Ints = nodes[2]
        self.end: Ints = nodes[3]
        """These two count words through all the trees."""

    def __len__(self) -> int:
        return len(self.exists)

    @cached_property
    def tree_of(self) -> Ints:
        """For each node."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    @cached_property
    def _text(self) -> Words:
        return tuple(map(self.pcfg.names.__getitem__, self._words.tolist()))

    @cached_property
    def sentences(self) -> list[Words]:
        return [self._text[begin:end] for begin, end in pairwise(self._said.tolist())]

    def phrase(self, node: int) -> Words:
        return self._text[self.begin[node] : self.end[node]]

    def having(self, nodes: Flags) -> Flags:
        """The trees that have any of these nodes."""
        return np.bincount(self.tree_of[nodes], minlength=len(self)) > 0

    def using(self, productions: Iterable[Production]) -> Flags:
        numbers = [self.pcfg.numbers[p] for p in productions if p in self.pcfg.numbers]
        return self.having(np.isin(self.production, numbers))

    def tree(self, index: int) -> Tree | None:
        pcfg, first_word = self.pcfg, len(self.pcfg.nonterminal_ids)
        productions = iter(self.production[self.offsets[index] : self.offsets[index + 1]].tolist())
        flat: list[str | tuple[str, int]] = []
        pending = [NONE] if self.exists[index] else []
        while pending:
            if (symbol := pending.pop()) >= first_word:
                flat.append(pcfg.names[symbol])
            else:
                lhs, rhs = pcfg.productions[number := next(productions)]
                flat.append((lhs, len(rhs)))
                pending += pcfg.rhs[pcfg.rhs_start[number] : pcfg.rhs_start[number + 1]].tolist()[
                    ::-1
                ]
        return build_tree(flat) if flat else None
