"""What the tagger and the parser share: a global linear model, and a student's features for it."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from workbench.engine import jit
from workbench.engine.pcfg import Floats, Ints
from workbench.learn.perceptron import Correction, Example, Perceptron, Weights
from workbench.support.errors import InputError
from workbench.support.limits import MAX_FEATURE_CALLS
from workbench.support.progress import checkpoint
from workbench.support.wording import shortened

FeatureFunction = Callable[..., Iterable[Hashable] | Mapping[Any, float]]
FOR_AND_AGAINST = np.array([1, -1], np.float32)
"""The amounts for a gold part, and for one that was guessed in its place."""


class Update(NamedTuple):
    """One step of training: the right answer, the model's, and what was added to each weight."""

    gold: object
    guess: object
    change: dict[Hashable, float]


class Listed(NamedTuple):
    """A student's features for every part of one sentence, as a sparse matrix."""

    shape: tuple[int, ...]
    part: Ints
    feature: Ints
    value: Floats

    def scores(self, weights: Weights) -> Weights:
        flat = np.bincount(self.part, weights[self.feature] * self.value, np.prod(self.shape))
        return flat.reshape(self.shape).astype(np.float32)

    def correction(self, parts: Ints, amounts: Weights) -> Correction:
        dense = np.zeros(self.shape)
        np.add.at(dense, tuple(parts.T), amounts)
        change = np.bincount(self.feature, dense.ravel()[self.part] * self.value)
        return Correction(features := np.flatnonzero(change), change[features].astype(np.float64))


def _counted(names: Any) -> Counter[Hashable]:
    # A string or a tuple might be one name or several.
    with suppress(TypeError):
        if not isinstance(names, str | tuple | None):
            counts = Counter(names)
            if all(map(math.isfinite, counts.values())):
                return counts
    raise InputError(
        f"The feature function gave {shortened(repr(names))}. Return a list of strings or tuples, "
        'as in [("word", word, tag)], or a dictionary that gives each of those a finite number.'
    )


class LinearModel:
    """With a student's function, training has no margin, so that it can be checked by hand."""

    def __init__(self, function: FeatureFunction | None) -> None:
        jit.compile_kernels()
        self.function, self._numbers = function, dict[Hashable, int]()
        self.vector: Weights = np.zeros(0, np.float32)
        self.updates: list[Update] = []
        """Kept only for a student's own features, as are the names in `weights`."""

    @property
    def weights(self) -> dict[Hashable, float]:
        """The averaged weights that are not 0, by name."""
        return {name: w for name, n in self._numbers.items() if (w := float(self.vector[n]))}

    def _require_few(self, calls: int) -> None:
        if self.function and calls > MAX_FEATURE_CALLS:
            raise InputError(
                f"Your feature function would be called {calls:,} times, and the limit is "
                f"{MAX_FEATURE_CALLS:,}. Use fewer or shorter sentences."
            )

    def _listed(self, shape: tuple[int, ...], calls: Iterable[tuple[Any, Any]]) -> Listed:
        """`calls` has each part's place in an array of `shape`, and the function's arguments."""
        assert self.function
        found, numbers = list[tuple[Any, int, float]](), self._numbers
        flat = np.arange(np.prod(shape)).reshape(shape)
        for place, arguments in calls:
            checkpoint()
            for name, value in _counted(self.function(*arguments)).items():
                if name in numbers or not len(self.vector):  # Only training names new features.
                    found.append((flat[place], numbers.setdefault(name, len(numbers)), value))
        part, feature, values = np.array(found, np.float64).reshape(-1, 3).T
        return Listed(shape, part.astype(np.int64), feature.astype(np.int64), values)

    def _note(self, gold: object, guess: object, correction: Correction) -> None:
        names = map(list(self._numbers).__getitem__, correction.features)
        change = dict(zip(names, correction.amounts.tolist(), strict=True))
        self.updates.append(Update(gold, guess, change))

    def _learn(
        self,
        examples: Sequence[Example],
        correct: Callable[[Example], Correction | None],
        size: int,
        passes: int,
        seed: int | None,
    ) -> Iterator[int]:
        """After each pass, the model has the averaged weights. `size` is for hashed features."""
        learner = (
            Perceptron(len(self._numbers) + 1) if self.function else Perceptron(size, np.float32)
        )
        self.vector = learner.weights
        for mistakes in learner.passes(f"Training the {self}", examples, correct, passes, seed):
            self.vector = learner.averaged()
            yield mistakes
            self.vector = learner.weights
        self.vector = learner.averaged()
