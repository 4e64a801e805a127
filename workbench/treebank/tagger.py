"""A tagger that scores each tag with its neighbourhood and the tag before, decoded by Viterbi."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from workbench.engine import jit
from workbench.engine.pcfg import Ints
from workbench.grammar.sentences import Words
from workbench.learn.perceptron import Correction, Weights
from workbench.support.errors import InputError
from workbench.treebank import hashing
from workbench.treebank.linear import FOR_AND_AGAINST, FeatureFunction, LinearModel, Listed
from workbench.treebank.reader import Tagged

PASSES = 12
_START = "*"
_MARGIN = 30.0
"""In training, a wrong tag has this head start, so that the right one must win clearly."""
_DROPOUT = 0.2
"""The share of templates hidden in each step of training, so that the others learn to serve."""
_MEMM_STEP = 0.5
_TEMPLATES = hashing.Templates(
    "tag",
    """always, exact[i], word[i], shape[i], end1[i], end2[i], end3[i], end4[i], top1[i], top2[i],
    top3[i], shape[i] end2[i], word[i-2], word[i-1], word[i+1], word[i+2], end2[i-1], end3[i-1],
    end2[i+1], end3[i+1], shape[i-1] shape[i], shape[i] shape[i+1], word[i-1] word[i],
    word[i] word[i+1]""",
)


@jit.kernel
def _viterbi(own: Weights, pairs: Weights) -> Ints:
    """own[i, tag], and pairs[i, previous, tag] with one i if all are alike. The start is last."""
    length, size = own.shape
    best = np.full((length, size), -np.inf, np.float32)
    best[0] = pairs[0, size] + own[0]
    for i in range(1, length):
        top, step = best[i], pairs[i % len(pairs)]
        for previous in range(size):
            so_far, onward = best[i - 1, previous], step[previous]
            for tag in range(size):
                top[tag] = np.fmax(top[tag], so_far + onward[tag])  # Only fmax is vectorised well.
        top += own[i]
    tags = np.full(length, best[-1].argmax())
    for i in range(length - 1, 0, -1):
        tags[i - 1] = (best[i - 1] + pairs[i % len(pairs), :size, tags[i]]).argmax()
    return tags


def _log_shares(scores: Weights) -> Weights:
    scores = scores - scores.max(-1, keepdims=True)
    return np.asarray(scores - np.log(np.exp(scores).sum(-1, keepdims=True)))


class Tagger(LinearModel):
    """As an MEMM, it turns the scores into a probability of each tag given the one before."""

    def __init__(
        self, tags: Sequence[str], function: FeatureFunction | None = None, *, memm: bool = False
    ) -> None:
        super().__init__(function)
        self.tags, self._is_memm = tuple(tags), memm
        self._ids = {tag: number for number, tag in enumerate(tags)}
        self._dice = np.random.default_rng(0)
        self.reserved = len(tags) * (len(tags) + 1)
        """The first weights are those of the pairs of tags. Hashed features have the rest."""

    @classmethod
    def of(
        cls,
        sentences: Sequence[Tagged],
        function: FeatureFunction | None = None,
        *,
        memm: bool = False,
    ) -> "Tagger":
        return cls(sorted({tag for _, tags in sentences for tag in tags}), function, memm=memm)

    def __str__(self) -> str:
        return "tagger"

    def tag(self, sentence: str | Sequence[str]) -> list[str]:
        """A string is split at its spaces."""
        if not (words := _split(sentence)):
            return []
        best = _viterbi(*self._scores(self._encoded(words, len(self.vector))))
        return [self.tags[number] for number in best.tolist()]

    def accuracy(self, sentences: Sequence[Tagged]) -> float:
        return float(np.concatenate([np.equal(self.tag(w), tags) for w, tags in sentences]).mean())

    def probability(self, sentence: str | Sequence[str], tags: str | Sequence[str]) -> float:
        """Of these tags given the words."""
        words, tags = _split(sentence), _split(tags)
        if not self._is_memm:
            raise InputError("A perceptron has scores and no probabilities. Train with memm=True.")
        if len(words) != len(tags) or not words or not self._ids.keys() >= set(tags):
            raise InputError(f"Give one tag for each word, from: {' '.join(self.tags)}")
        _, pairs = self._scores(self._encoded(words, len(self.vector)))
        return float(np.exp(pairs[tuple(self._parts(self._numbered(tags)).T)].sum()))

    def learn(self, sentences: Sequence[Tagged], passes: int, seed: int | None) -> Iterator[int]:
        """Yields the number of sentences that it had to correct, after each pass."""
        length = sum(len(words) for words, _ in sentences)
        self._require_few(length * self.reserved)
        size = self.reserved + hashing.table_size(length) // 2
        examples = [(self._encoded(w, size), self._parts(self._numbered(t))) for w, t in sentences]
        return self._learn(examples, self._correct, size, passes, seed)

    def _numbered(self, tags: Words) -> Ints:
        return np.array([self._ids[tag] for tag in tags])

    def _parts(self, tags: Ints) -> Ints:
        """A row for each word: its place, the tag before, and its tag."""
        parts = np.empty((len(tags), 3), np.int64)
        parts[:, 0], parts[:, 2] = np.arange(len(tags)), tags
        parts[0, 1], parts[1:, 1] = len(self.tags), tags[:-1]
        return parts

    def _encoded(self, words: Words, size: int) -> Ints | Listed:
        count, length = len(self.tags), len(words)
        if not self.function:
            hashes = _TEMPLATES.at(hashing.described(words), length)
            return hashing.slots(hashes, size - self.reserved - count) + self.reserved
        self._require_few(length * self.reserved)
        names, places = (*self.tags, _START), product(range(length), range(count + 1), range(count))
        possible = ((i, a, b) for i, a, b in places if (i == 0) == (a == count))
        calls = (((i, a, b), (words, i, names[a], names[b])) for i, a, b in possible)
        return self._listed((length, count + 1, count), calls)

    def _scores(self, sentence: Ints | Listed) -> tuple[Weights, Weights]:
        count = len(self.tags)
        if isinstance(sentence, Listed):
            pairs = sentence.scores(self.vector)
            own: Weights = np.zeros((len(pairs), count), np.float32)
        else:
            pairs = self.vector[: self.reserved].reshape(1, count + 1, count)
            own = hashing.summed(self.vector, sentence, count)
        return (0 * own, _log_shares(own[:, None] + pairs)) if self._is_memm else (own, pairs)

    def _correct(self, example: tuple[Ints | Listed, Ints]) -> Correction | None:
        (sentence, gold), count = example, len(self.tags)
        if not isinstance(sentence, Listed):
            sentence = sentence.compress(self._dice.random(sentence.shape[1]) > _DROPOUT, axis=1)
        own, pairs = self._scores(sentence)
        if not (self.function or self._is_memm):
            own[gold[:, 0], gold[:, 2]] -= _MARGIN
        guess = _viterbi(own, pairs)
        if self._is_memm:
            parts, amounts = self._gradient(gold, pairs)
        elif guess.tobytes() == gold[:, 2].tobytes():
            return None
        else:
            wrong = ((guessed := self._parts(guess)) != gold).any(1)
            parts = np.concatenate([gold[wrong], guessed[wrong]])
            amounts = FOR_AND_AGAINST.repeat(len(parts) // 2)
        if isinstance(sentence, Listed):
            correction = sentence.correction(parts, amounts)
            both = (" ".join(self.tags[t] for t in tags) for tags in (gold[:, 2], guess))
            self._note(next(both), next(both), correction)
            return correction
        starts = np.concatenate([sentence[parts[:, 0]], count * parts[:, 1:2]], axis=1)
        return Correction((starts + parts[:, 2:]).ravel(), amounts.repeat(starts.shape[1]))

    def _gradient(self, gold: Ints, log_shares: Weights) -> tuple[Ints, Weights]:
        """Of an MEMM's log likelihood: at each word, the gold tag less each tag's probability."""
        parts = np.repeat(gold, len(self.tags), axis=0)
        wanted, parts[:, 2] = parts[:, 2].copy(), np.arange(len(parts)) % len(self.tags)
        return parts, _MEMM_STEP * ((parts[:, 2] == wanted) - np.exp(log_shares[tuple(parts.T)]))


def _split(said: str | Sequence[str]) -> Words:
    return tuple(said.split() if isinstance(said, str) else said)
