"""The strict normal form, against a textbook CKY."""

from collections import defaultdict

import pytest
from hypothesis import given, settings

import workbench
from tests.support import reference
from tests.support.builders import small_grammars


def textbook_cky(rules, words):
    """(begin, end, symbol) -> best probability and backpointer; and the inside probabilities."""
    best, inside = {}, defaultdict(float)
    for end, word in enumerate(words, 1):
        for (lhs, rhs), p in rules.items():
            if rhs == (word,):
                best[end - 1, end, lhs], inside[end - 1, end, lhs] = (p, [(end - 1, end, word)]), p
        for begin in range(end - 2, -1, -1):
            for split in range(begin + 1, end):
                for (lhs, rhs), p in rules.items():
                    left, right = (begin, split, rhs[0]), (split, end, rhs[-1])
                    if len(rhs) == 2 and left in best and right in best:
                        inside[begin, end, lhs] += p * inside[left] * inside[right]
                        score = p * best[left][0] * best[right][0]
                        if score > best.get((begin, end, lhs), (0,))[0]:
                            best[begin, end, lhs] = score, [left, right]
    return best, inside


def strict_rules(folder):
    lines = [line.split() for line in (folder / "grammar.gr").read_text("utf-8").splitlines()]
    rules = {(lhs, tuple(rhs)): float(p) for p, lhs, *rhs in lines}
    symbols = {lhs for lhs, _ in rules}
    assert all([s in symbols for s in rhs] in ([True, True], [False]) for _, rhs in rules)
    return rules


def test_a_homework_parser_takes_the_strict_form(cgw, starter, tmp_path):
    code, out, _ = cgw("export", starter, tmp_path / "out", "--form", "strict")
    assert code == 0
    assert "gives up the line between S1 and S2" in out
    _, inside = textbook_cky(strict_rules(tmp_path / "out"), ["Arthur", "is", "the", "king", "."])
    expected = workbench.load(starter).parse("Arthur is the king .").probability
    assert inside[0, 5, "START"] == pytest.approx(expected, rel=1e-9, abs=0)


@settings(max_examples=20)
@given(grammar=small_grammars())
def test_the_strict_form_of_any_grammar(grammar, tmp_path_factory):
    from workbench.export.folder import export_folder

    text = "\n".join(f"{rule.weight} {rule.lhs} {' '.join(rule.rhs)}" for rule in grammar.rules)
    out = tmp_path_factory.mktemp("strict")
    export_folder(workbench.loads(text).team, out, "strict")
    rules, source = strict_rules(out), reference.language(reference.probabilities(grammar))
    for words in reference.STRINGS[1:]:
        expected = source.get(words, 0) / (1 - source.get((), 0))
        assert textbook_cky(rules, words)[1][0, len(words), "START"] == pytest.approx(expected)
