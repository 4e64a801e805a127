"""A parser that scores a tree as the sum over its anchored rules, decoded by CKY.

Long rules are split from the left with no history, and a chain of unary rules is one label. Tags
are features and not labels, which keeps the rules few and lets a parse survive a wrong tag.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product
from math import comb
from typing import NamedTuple

import numpy as np

from workbench.engine import jit
from workbench.engine.chart import too_big
from workbench.engine.pcfg import Ints
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.learn.perceptron import Correction, Weights
from workbench.support.errors import InputError
from workbench.support.limits import MAX_CHART_BYTES, MAX_MODEL_WORDS
from workbench.team.backoff import REST
from workbench.treebank import hashing
from workbench.treebank.annotation import CHAIN, plain
from workbench.treebank.linear import FOR_AND_AGAINST, FeatureFunction, LinearModel, Listed
from workbench.treebank.reader import Tagged

PASSES = 5
_RAREST_RULE = 2e-5
"""As a share of all uses. Rarer rules cost more time than they gain, and grow with the treebank."""
_MARGIN = 60.0
"""In training, a wrong span has this head start, so that the right one must win clearly."""
_LENGTHS = np.searchsorted([1, 2, 3, 4, 5, 7, 10, 15, 20, 30], np.arange(MAX_MODEL_WORDS + 1))
_EDGE = """always, word[i-2], word[i-1], word[i], word[i+1], tag[i-1], tag[i], tag[i-2] tag[i-1],
    tag[i-1] tag[i], tag[i] tag[i+1], tag[i-2] tag[i-1] tag[i], tag[i-1] tag[i] tag[i+1],
    word[i-1] tag[i], tag[i-1] word[i], word[i] tag[i+1], word[i-1] word[i]"""
_BEGIN = hashing.Templates("begin", f"{_EDGE}, end2[i], shape[i]")
_END = hashing.Templates("end", f"{_EDGE}, end2[i-1], shape[i-1], tag[i-2] word[i-1]")
_SPLIT = hashing.Templates(
    "split",
    """always, word[i-1], word[i], tag[i-1], tag[i], tag[i-2] tag[i-1], tag[i-1] tag[i],
    tag[i] tag[i+1]""",
)
_SPAN = """length, tags, tag[i] length, tag[i-1] length, tag[j] length, word[i] length,
    word[j] length, tag[i] tag[j-1], tag[i-1] tag[j], tag[i] tag[j], tag[i-1] tag[j-1],
    tag[i-1] tag[i] tag[j-1] tag[j], word[i] tag[j-1], tag[i] word[j-1], word[i] word[j-1],
    word[i-1] word[j], word[i] word[j], tag[i] word[j], word[i] tag[j], word[i-1] tag[j],
    tag[i-1] word[j]"""
_SPAN_BEGIN, _SPAN_END = (hashing.Templates("span", _SPAN, anchor) for anchor in "ij")
_HAS_LENGTH = np.array(["length" in each for each in _SPAN_BEGIN.each], np.uint64)
_TAGS_INSIDE = _SPAN_BEGIN.each.index("tags")


@jit.kernel
def _cky(spans: Weights, splits: Weights, anchored: Weights, rules: Ints) -> Ints:
    """The best tree's rows of (i, k, j, rule, label), parents first. Over one word, k is -1.

    The scores are spans[span, label], splits[k, rule] and, if any, anchored[i, k, j, rule].
    `rules` has a row of parents, in order, and one for each child.
    """
    length, count = len(splits) - 1, rules.shape[1]
    first = np.searchsorted(rules[0], np.arange(spans.shape[1] + 1))
    left, right = rules[1:].astype(np.uint32)  # A signed index would be checked for being negative.
    best = np.empty_like(spans)
    # Each cell's scores are laid out by rule, so that the inner loop runs straight through memory.
    as_left, as_right = np.empty((len(spans), count), np.float32), np.empty_like(splits)
    top = np.empty(count, np.float32)

    def span(i: int, j: int) -> int:
        return i * length - i * (i + 1) // 2 + j - 1

    for j in range(1, length + 1):
        for i in range(j - 1, -1, -1):
            top[:] = -np.inf
            for k in range(i + 1, j):
                one, other = as_left[span(i, k)], as_right[k]
                if len(anchored):
                    other = other + anchored[i, k, j]
                for rule in range(count):
                    top[rule] = np.fmax(top[rule], one[rule] + other[rule])
            cell, one, other, split = best[span(i, j)], as_left[span(i, j)], as_right[i], splits[j]
            for label in range(len(cell)):
                highest = np.float32(0.0 if j == i + 1 else -np.inf)
                for score in top[first[label] : first[label + 1]]:
                    highest = max(highest, score)
                cell[label] = highest + spans[span(i, j), label]
            for rule in range(count):
                one[rule], other[rule] = cell[left[rule]] + split[rule], cell[right[rule]]
    parts = np.full((2 * length - 1, 5), -1)
    parts[0, 0], parts[0, 2], parts[0, 4], used = 0, length, best[span(0, length)].argmax(), 1
    if best[span(0, length), parts[0, 4]] == -np.inf:
        return parts[:0]
    for part in parts:
        i, j, highest = part[0], part[2], np.float32(-np.inf)
        for k in range(i + 1, j):
            for rule in range(first[part[4]], first[part[4] + 1]):
                score = as_left[span(i, k), rule] + best[span(k, j), right[rule]]
                if len(anchored):
                    score += anchored[i, k, j, rule]
                if score > highest:
                    highest, part[1], part[3] = score, k, rule
        if part[1] >= 0:
            parts[used, 0], parts[used, 2], parts[used, 4] = i, part[1], left[part[3]]
            parts[used + 1, 0], parts[used + 1, 2], parts[used + 1, 4] = part[1], j, right[part[3]]
            used += 2
    return parts


@lru_cache(maxsize=64)
def _spans(length: int) -> tuple[Ints, Ints, Ints]:
    """Their begins and ends in the kernel's order, and each one's number by begin and end."""
    begins, ends = np.triu_indices(length + 1, 1)
    numbers = np.zeros((length, length + 1), np.int64)
    numbers[begins, ends] = np.arange(len(begins))
    return begins, ends, numbers


class _Slots(NamedTuple):
    begin: Ints
    end: Ints
    split: Ints
    span: Ints


Part = tuple[int, int, int, Words]
"""i, k and j, and the labels of the parent and its children. Over one word, k is -1, and the label
is empty if the word has only its tag."""


def parts_of(tree: Tree) -> list[Part]:
    """The root's comes last."""
    parts, place = list[Part](), dict[Tree | str, int]()
    for node, (i, j) in tree.spans().items():
        if node.is_preterminal:
            parts.append((i, -1, j, ("",)))
        elif len(node.children) == 1:
            _, k, _, (below, *children) = parts[-1]
            parts[-1] = i, k, j, (_chained(node.label, below), *children)
        else:
            left, *others = (parts[place[child]] for child in node.children)
            for right in others:
                label = node.label if right is others[-1] else REST + node.label
                parts.append(left := (i, right[0], right[2], (label, left[3][0], right[3][0])))
        place[node] = len(parts) - 1
    return parts


def _chained(*labels: str) -> str:
    return CHAIN.join(filter(None, labels))


class SpanParser(LinearModel):
    """It uses only the rules, the labels over one word, and the root labels that it has seen."""

    def __init__(
        self,
        labels: Words,
        rules: Sequence[Words],
        leaves: Words,
        roots: Words,
        function: FeatureFunction | None = None,
    ) -> None:
        super().__init__(function)
        self.rules, self.leaves, self.roots = sorted(rules), leaves, roots
        self.labels = sorted(labels)
        self._label_ids = {label: number for number, label in enumerate(self.labels)}
        self._rule_ids = {rule: number for number, rule in enumerate(self.rules)}
        numbered = [[self._label_ids[rule[side]] for rule in self.rules] for side in range(3)]
        self._sides = np.array(numbered, np.int64)
        self._as_leaf, self._as_root = (
            np.where([label in seen for label in self.labels], 0, -np.inf).astype(np.float32)
            for seen in (set(leaves), set(roots))
        )
        self.reserved = max(len(rules), len(self.labels))
        """No feature's weights may begin among the last so many."""

    @classmethod
    def of(cls, trees: Sequence[list[Part]], function: FeatureFunction | None) -> "SpanParser":
        seen = Counter(labels for parts in trees for *_, labels in parts)
        fewest = 0 if function else _RAREST_RULE * sum(len(parts) // 2 for parts in trees)
        rules = [rule for rule, uses in seen.items() if rule[1:] and uses >= fewest]
        roots = tuple(sorted({parts[-1][3][0] for parts in trees}))
        labels = tuple(set(roots).union(*rules))
        leaves = tuple(sorted(each[0] for each in seen if not each[1:]))
        return cls(labels, rules, leaves, roots, function)

    def __str__(self) -> str:
        return "parser"

    def parse(self, words: Words, tags: Words) -> Tree | None:
        self._require_few(comb(len(words) + 1, 3) * len(self.rules))
        parts = self._best(self._encoded(words, tags), len(words))
        return self._tree(parts, words, tags) if len(parts) else None

    def learn(
        self, trees: Sequence[list[Part]], tagged: Sequence[Tagged], passes: int, seed: int | None
    ) -> Iterator[int]:
        """Yields the number of sentences that it had to correct, after each pass."""
        self._require_few(sum(comb(len(words) + 1, 3) for words, _ in tagged) * len(self.rules))
        # Hashing again in each pass costs little, and keeping it all would cost gigabytes.
        examples = [
            (self._numbered(parts), sentence, self._encoded(*sentence) if self.function else None)
            for parts, sentence in zip(trees, tagged, strict=True)
        ]
        size = self.reserved + hashing.table_size(sum(len(words) for words, _ in tagged))
        return self._learn(examples, self._correct, size, passes, seed)

    def _numbered(self, parts: list[Part]) -> Ints:
        """As `_cky` gives them. A rule too rare to keep is -1, and such a label is left out."""
        rules, labels = self._rule_ids, self._label_ids
        return np.array(
            [(*at, rules.get(r, -1), labels[r[0]]) for *at, r in parts if r[0] in labels]
        )

    def _encoded(self, words: Words, tags: Words) -> _Slots | Listed:
        length, count = len(words), len(self.rules)
        if length > MAX_MODEL_WORDS:
            raise InputError(
                f"This sentence has {length:,} words, and a model's limit is {MAX_MODEL_WORDS}. "
                "Shorten it, or put each sentence on a line of its own."
            )
        if 2 * length**2 * count > MAX_CHART_BYTES:
            raise too_big(length)
        if self.function:
            return self._listed((length, length, length + 1, count), self._calls(words, tags))
        table, (begins, ends, _) = hashing.described(words, tags), _spans(length)
        span = _SPAN_BEGIN.at(table, length)[begins] + _SPAN_END.at(table, length + 1)[ends]
        span += _LENGTHS[ends - begins, None].astype(np.uint64) * _HAS_LENGTH
        sums = np.cumsum([0, *map(hashing.hash_of, tags)], dtype=np.uint64)
        span[:, _TAGS_INSIDE] += sums[ends] - sums[begins]
        hashes = *(each.at(table, length + 1) for each in (_BEGIN, _END, _SPLIT)), span
        return _Slots(*(hashing.slots(each, len(self.vector) - self.reserved) for each in hashes))

    def _calls(self, words: Words, tags: Words) -> Iterator[tuple[object, object]]:
        def name(label: str, i: int, j: int) -> str:
            return _chained(label, tags[i]) if j == i + 1 else label

        anchors, leaves = combinations(range(len(words) + 1), 3), set(self.leaves)
        parents = {rule[0] for rule in self.rules}
        for (i, k, j), (number, (parent, left, right)) in product(anchors, enumerate(self.rules)):
            fits = left in (leaves if k == i + 1 else parents)
            if fits and right in (leaves if j == k + 1 else parents):
                rule = name(parent, i, j), name(left, i, k), name(right, k, j)
                yield (i, k, j, number), (words, rule, i, k, j)

    def _best(self, sentence: _Slots | Listed, length: int, gold: Ints | None = None) -> Ints:
        (begins, ends, number), width = _spans(length), len(self.labels)
        if isinstance(sentence, Listed):
            anchored = sentence.scores(self.vector)
            spans: Weights = np.zeros((len(begins), width), np.float32)
            splits: Weights = np.zeros((length + 1, len(self.rules)), np.float32)
        else:
            anchored = np.zeros((0, 0, 0, 0), np.float32)
            spans = hashing.summed(self.vector, sentence.span, width)
            spans += hashing.summed(self.vector, sentence.begin, width)[begins]
            spans += hashing.summed(self.vector, sentence.end, width)[ends]
            splits = hashing.summed(self.vector, sentence.split, len(self.rules))
            if gold is not None:
                spans[number[gold[:, 0], gold[:, 2]], gold[:, 4]] -= _MARGIN
        spans[number[0, length]] += self._as_root
        if length > 1:
            spans[number.diagonal(1)] += self._as_leaf
        return _cky(spans, splits, anchored, self._sides)

    def _correct(self, example: tuple[Ints, Tagged, _Slots | Listed | None]) -> Correction | None:
        gold, (words, tags), listed = example
        sentence = listed or self._encoded(words, tags)
        guess = self._best(sentence, len(words), gold)
        wanted, found = (set(map(tuple, each.tolist())) for each in (gold, guess))
        if wanted == found or not found:  # It may need a rule that was too rare to keep.
            return None
        parts = np.array([*sorted(wanted - found), *sorted(found - wanted)])
        amounts = FOR_AND_AGAINST.repeat([len(wanted - found), len(found - wanted)])
        (i, k, j, rule, label), is_rule = parts.T, parts[:, 3] >= 0
        if isinstance(sentence, Listed):
            correction = sentence.correction(parts[is_rule, :4], amounts[is_rule])
            self._note(
                self._tree(gold[::-1], words, tags), self._tree(guess, words, tags), correction
            )
            return correction
        own = sentence.begin[i], sentence.end[j], sentence.span[_spans(len(words))[2][i, j]]
        spans, splits = (
            np.hstack(own) + label[:, None],
            (sentence.split[k] + rule[:, None])[is_rule],
        )
        each = amounts.repeat(spans.shape[1]), amounts[is_rule].repeat(splits.shape[1])
        return Correction(np.append(spans, splits), np.concatenate(each))

    def _tree(self, parts: Ints, words: Words, tags: Words) -> Tree:
        """From parts with parents before their children."""
        built: dict[tuple[int, int], Tree] = {}
        for i, k, j, _, number in parts[::-1].tolist():
            below = (built[i, k], built[k, j]) if k >= 0 else (Tree(tags[i], (words[i],)),)
            built[i, j] = Tree(self.labels[number], below) if self.labels[number] else below[0]
        return plain(built[0, len(words)])
