"""cgw's own features. Each is hashed to a place in the weights, so none needs a name or a number.

The weights that begin there are the feature's for each tag, label or rule, side by side.
A change here, or to any template, changes what a stored model means: see `model.FORMAT`.
"""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import starmap, zip_longest

import numpy as np
from numpy.typing import NDArray

from workbench.engine import jit
from workbench.engine.pcfg import Ints
from workbench.grammar.tree import PENN_BRACKETS
from workbench.learn.perceptron import Weights
from workbench.treebank.unseen import shape

Hashes = NDArray[np.uint64]

_COLUMNS = ("exact", "word", "shape", "end1", "end2", "end3", "end4", "top1", "top2", "top3", "tag")
_MARGIN = 2
"""The furthest that a template looks past either end of a sentence."""
_MIXER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


def table_size(words: int) -> int:
    """Room enough that two features in use seldom share a weight."""
    return min(max(64 * words, 1 << 17), 1 << 25)


def hash_of(text: str) -> int:
    """The same in every process, as Python's own is not."""
    return zlib.crc32(text.encode(errors="replace"))


@lru_cache(maxsize=1 << 17)
def _row(word: str, tag: str) -> bytes:
    word = word.translate(PENN_BRACKETS)
    low = word.lower()
    ends, tops = (low[-size:] for size in (1, 2, 3, 4)), (low[:size] for size in (1, 2, 3))
    return np.fromiter(map(hash_of, (word, low, shape(word), *ends, *tops, tag)), "u8").tobytes()


def described(words: Sequence[str], tags: Sequence[str] = ()) -> Hashes:
    """A row for each word and for the margins, and a column for each thing that templates name."""
    margin, rows = _row("", "") * _MARGIN, starmap(_row, zip_longest(words, tags, fillvalue=""))
    table = b"".join([margin, *rows, margin, margin])
    return np.frombuffer(table, np.uint64).reshape(-1, len(_COLUMNS))


class Templates:
    """`tag[i-1] word[i]` is one feature: the tag before place i, together with the word after it.

    A feature's hash is a sum over its terms, so those at i and those at j can be added later.
    """

    def __init__(self, name: str, text: str, anchor: str = "i") -> None:
        self.each = [template.strip() for template in text.split(",")]
        self._salts = np.array([hash_of(name + anchor + each) for each in self.each], np.uint64)
        terms = [
            (number, _MARGIN + int(offset or 0), _COLUMNS.index(column), hash_of(term) | 1)
            for number, template in enumerate(self.each)
            for term, column, offset in re.findall(rf"((\w+)\[{anchor}([-+]\d)?\])", template)
        ]
        self._terms = np.array(terms, np.int64)

    def at(self, table: Hashes, places: int) -> Hashes:
        return _hashes(table, self._terms, self._salts, places)


@jit.kernel
def _hashes(table: Hashes, terms: Ints, salts: Hashes, places: int) -> Hashes:
    hashes = np.empty((places, len(salts)), np.uint64)
    for place in range(places):
        hashes[place] = salts
        for template, offset, column, factor in terms:
            hashes[place, template] += table[place + offset, column] * np.uint64(factor)
    return hashes


@jit.kernel
def slots(hashes: Hashes, room: int) -> Ints:
    mixed = (hashes ^ (hashes >> _HALF)) * _MIXER
    return (((mixed >> _HALF) * np.uint64(room)) >> _HALF).astype(np.int64)


@jit.kernel
def summed(weights: Weights, starts: Ints, width: int) -> Weights:
    """For each row of slots, the score of each tag, label or rule."""
    scores = np.zeros((len(starts), width), np.float32)
    for place in range(len(starts)):
        total = scores[place]
        for start in starts[place]:
            own = weights[start : start + width]
            for column in range(width):
                total[column] += own[column]
    return scores
