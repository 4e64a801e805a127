"""The agenda's order, against a search that really keeps one."""

import heapq
import json
import math
import random
from itertools import product

import pytest
from pytest import approx

import workbench
from tests.support.builders import folder_of
from tests.support.reference import probabilities


def search(rules, words, *, a_star):
    """Knuth's algorithm, for rules of one or two symbols."""
    best_rule = [max(p for (_, rhs), p in rules.items() if rhs == (word,)) for word in words]
    agenda, done = [], {}

    def push(symbol, i, j, chance):
        priority = chance * (math.prod(best_rule[:i] + best_rule[j:]) if a_star else 1)
        heapq.heappush(agenda, (-round(math.log2(priority), 9), j - i, i, symbol, j, chance))

    for ((lhs, rhs), p), (i, word) in product(rules.items(), enumerate(words)):
        if rhs == (word,):
            push(lhs, i, i + 1, p)
    while agenda and ("START", 0, len(words)) not in done:
        _, _, i, symbol, j, chance = heapq.heappop(agenda)
        if done.setdefault((symbol, i, j), chance) is not chance:
            continue
        for (lhs, rhs), p in rules.items():
            if rhs == (symbol,):
                push(lhs, i, j, p * chance)
            for (other, a, b), theirs in done.items():
                if rhs == (symbol, other) and a == j:
                    push(lhs, i, b, p * chance * theirs)
                if rhs == (other, symbol) and b == i:
                    push(lhs, a, j, p * chance * theirs)
    return done


@pytest.mark.parametrize("seed", range(25))
def test_the_order_is_that_of_a_real_search(seed):
    dice, symbols = random.Random(seed), ["START", "A", "B"]
    sides = [*symbols, *map(" ".join, product(symbols, repeat=2))]
    rules = [(lhs, rhs) for lhs in symbols for rhs in dice.sample(sides, 3)]
    rules += [("A", "a"), ("B", "b"), (dice.choice(symbols), "a")]
    grammar = workbench.loads("\n".join(f"{dice.uniform(1, 9)} {a} {b}" for a, b in rules))
    words = dice.choices("ab", k=5)
    found, parses = grammar.agenda(words), grammar.parse(words)
    for order, a_star in ((found.best_first, False), (found.a_star, True)):
        done = search(probabilities(grammar.team.s1), words, a_star=a_star)
        assert [item[:3] for item in order] == list(done)
        assert [2**item.log2_best for item in order] == approx(list(done.values()))
        assert not parses or done["START", 0, 5] == approx(parses[0].probability)
    assert len(found.a_star) <= len(found.best_first) <= found.cky == len([*grammar.chart(words)])


def test_the_command(cgw, tmp_path):
    rules = "1 START N V\n9 N owls\n1 N hunt\n1 V hunt\n99 V sleep\n1 X owls\n19 X x\n"
    folder = folder_of(tmp_path, S1_gr=rules)
    found = json.loads(cgw("agenda", folder, "owls hunt", "--json")[1])
    assert [item["symbol"] for item in found["best_first"]] == ["N", "N", "X", "V", "START"]
    assert [item["symbol"] for item in found["a_star"]] == ["N", "N", "V", "START"]
    assert "Phrases: best-first 5, A* 4, CKY 5" in cgw("agenda", folder, "owls hunt")[1]
