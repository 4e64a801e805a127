"""The averaged perceptron, for pinned parses, the tagger and the span parser alike."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.engine.pcfg import Ints
from workbench.support.progress import checkpoint

Example = TypeVar("Example")
Weights = NDArray[np.floating[Any]]


class Correction(NamedTuple):
    """What to add to the weights after one example. A feature may be listed more than once."""

    features: Ints
    amounts: Weights


class Perceptron:
    """Weights that start at 0, and their mean over all the examples seen."""

    def __init__(self, size: int, kind: type[np.floating[Any]] = np.float64) -> None:
        self.weights: Weights = np.zeros(size, kind)
        self._late: Weights = np.zeros(size, kind)
        """Each change times the examples that came before it, so that no step sums every weight."""
        self.seen = 0

    def averaged(self) -> Weights:
        return self.weights - self._late / max(1, self.seen)

    def passes(
        self,
        step: str,
        examples: Sequence[Example],
        correct: Callable[[Example], Correction | None],
        count: int,
        seed: int | None = None,
    ) -> Iterator[int]:
        """Yields the number of corrections after each pass. With no seed, the order is kept."""
        order, dice = list(examples), random.Random(seed)
        for number in range(1, count + 1):
            if seed is not None:
                dice.shuffle(order)
            corrections, title = 0, f"{step}, pass {number}"
            for done, example in enumerate(order):
                checkpoint(title, done, len(order))
                if correction := correct(example):
                    amounts = correction.amounts.astype(self.weights.dtype, copy=False)
                    np.add.at(self.weights, correction.features, amounts)
                    np.add.at(self._late, correction.features, amounts * self.seen)
                    corrections += 1
                self.seen += 1
            yield corrections
