"""The tagger and the span parser, against brute force and a perceptron written out by hand."""

import doctest
import math
import random
from collections import Counter
from itertools import product

import pytest
from pytest import approx

import workbench
from docs.generate import DOCS
from workbench import InputError

BIAS = [[("a", "A"), ("b", "B"), ("c", "C")], [("a", "A"), ("b", "D"), ("e", "E")]]
TREES = """
(S (N a) (VP (V b) (NP (N c) (PP (P d) (N e)))))
(S (N a) (VP (VP (V b) (N c)) (PP (P d) (N a))))
(S (NP (N c) (N e)) (VP (V b) (N a)))
"""
RULES = [
    ("S", "", "VP"),
    ("S", "NP", "VP"),
    ("VP", "", "NP"),
    ("VP", "", ""),
    ("VP", "VP", "PP"),
    ("NP", "", "PP"),
    ("NP", "", ""),
    ("PP", "", ""),
]


def word_and_pair(words, i, previous, tag):
    return [(words[i], tag), (previous, tag)]


def with_values(words, i, previous, tag):
    """Unequal values, so that no two taggings tie once there are weights."""
    dice = random.Random(f"{words[i]} {previous} {tag}")
    return {(words[i], tag): 1 + dice.random(), (previous, tag): 1 + dice.random()}


def totals(features, words, tags):
    found = Counter()
    for i, (previous, tag) in enumerate(zip(["*", *tags], tags, strict=False)):
        found.update(features(words, i, previous, tag))
    return found


def dot(weights, features):
    return sum(weights.get(name, 0) * value for name, value in features.items())


def test_the_manual():
    failed, attempted = doctest.testfile(str(DOCS / "treebanks.md"), False, encoding="utf-8")
    assert (failed, attempted > 10) == (0, True)


@pytest.mark.parametrize("seed", range(4))
def test_the_tagger_is_the_averaged_perceptron(seed):
    dice = random.Random(seed)
    sentences = [
        [(dice.choice("xyz"), tag) for tag in dice.sample("ABC", dice.randint(2, 3))]
        for _ in range(5)
    ]
    weights, summed = Counter(), Counter()
    for sentence in sentences * 3:
        words, gold = zip(*sentence, strict=True)
        every = product("ABC", repeat=len(words))
        guess = max(every, key=lambda tags: dot(weights, totals(with_values, words, tags)))
        weights.update(totals(with_values, words, gold))
        weights.subtract(totals(with_values, words, guess))
        summed.update(weights)
    tagger = workbench.train_tagger(sentences, with_values, passes=3, seed=None)
    names = {*summed, *tagger.weights}
    assert {n: tagger.weights.get(n, 0) for n in names} == approx(
        {n: summed[n] / 15 for n in names}, abs=1e-9
    )


@pytest.mark.parametrize("features", [None, word_and_pair])
def test_an_memm_is_a_distribution_and_tags_with_its_mode(features):
    memm = workbench.train_tagger(BIAS, features, memm=True)
    chances = {tags: memm.probability("a b e", tags) for tags in product("ABCDE", repeat=3)}
    assert math.fsum(chances.values()) == approx(1, abs=1e-5)
    assert chances[tuple(memm.tag("a b e"))] == approx(max(chances.values()))


def test_label_bias():
    perceptron = workbench.train_tagger(BIAS, word_and_pair)
    assert [perceptron.tag(words) for words in ("a b c", "a b e")] == [[*"ABC"], [*"ADE"]]
    memm = workbench.train_tagger(BIAS, word_and_pair, memm=True, passes=300)
    assert 0.95 < memm.probability("a b c", "A B C") + memm.probability("a b e", "A D E") <= 1


def anchored(words, rule, i, k, j):
    return {(rule, words[k]): 1, (rule[0], j - i): 1, (rule[1], words[i], words[j - 1]): 0.5}


def every_tree(label, words, tags, i, j):
    """As text, with its features."""
    if not label and j == i + 1:
        yield f"({tags[i]} {words[i]})", Counter()
    for (parent, left, right), k in product(RULES, range(i + 1, j)):
        if parent == label:
            own = anchored(words, (parent, left or tags[i], right or tags[k]), i, k, j)
            sides = every_tree(left, words, tags, i, k), every_tree(right, words, tags, k, j)
            for (one, first), (other, second) in product(*sides):
                yield f"({label} {one} {other})", first + second + Counter(own)


@pytest.mark.parametrize("seed", range(3))
def test_cky_finds_the_tree_of_the_highest_score(seed):
    model, dice = workbench.train(TREES, anchored, seed=seed, report=None), random.Random(seed)
    for length in range(2, 9):
        words = dice.choices("abcde", k=length)
        trees = dict(every_tree("S", words, model.tagger.tag(words), 0, length))
        scores = {text: dot(model.parser.weights, features) for text, features in trees.items()}
        found = model.parse(words)
        assert (found is None) == (not scores)
        assert not found or scores[found.penn()] == approx(max(scores.values()), abs=1e-4)


def test_a_parser_update_is_gold_less_guess():
    updates = workbench.train(TREES, anchored, report=None).parser.updates
    assert updates
    for gold, guess, change in updates:
        tags = [node.label for node in gold.nodes() if node.is_tag]
        trees = dict(every_tree("S", gold.words(), tags, 0, len(tags)))
        difference = trees[gold.penn()].copy()
        difference.subtract(trees[guess.penn()])
        assert change == {name: value for name, value in difference.items() if value}


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: workbench.train_tagger(BIAS, lambda *_: "name"), "Return a list"),
        (lambda: workbench.train_tagger(BIAS, lambda *_: None), "Return a list"),
        (lambda: workbench.train_tagger(BIAS, lambda *_: [["a", "b"]]), "Return a list"),
        (lambda: workbench.train_tagger(BIAS, lambda *_: {"word": "a"}), "finite number"),
        (lambda: workbench.train(TREES, lambda *_: {"log": -math.inf}), "finite number"),
        (lambda: workbench.train_tagger([[]]), "list of pairs"),
        (lambda: workbench.evaluate(workbench.train_tagger(BIAS), TREES), "no treebank"),
        (lambda: workbench.evaluate("absent.mrg", TREES), "Cannot be read"),
        (lambda: workbench.train_tagger([["a", "b"]]), "list of pairs"),
        (lambda: workbench.train_tagger(BIAS * 20_000, word_and_pair), "limit is 3,000,000"),
        (lambda: workbench.train_tagger(BIAS).probability("a", "A"), "memm=True"),
        (lambda: workbench.train_tagger(BIAS, memm=True).probability("a", "Z"), "from: A B"),
        (lambda: workbench.train("(S a b)"), "<text>:1: .* no tag of its own"),
        (lambda: workbench.train(TREES, passes=0), "1 or more"),
        (lambda: workbench.train(TREES, anchored).save("never"), "holds no code"),
        (lambda: workbench.train(TREES).parse(["a"] * 301), "limit is 300"),
    ],
)
def test_slips_get_a_message(ask, cause):
    with pytest.raises(InputError, match=cause):
        ask()
