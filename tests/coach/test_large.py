"""An S1 of over 10,000 rules, where the coach does less."""

import gc
import weakref

import pytest

import workbench
from tests.support.builders import add_rules, grammar_of
from workbench.engine.pcfg import pcfg_of


@pytest.fixture
def large(starter):
    add_rules(starter, "0.001 VP VerbT X", *(f"1 X Y{n}\n1 Y{n} Det Noun" for n in range(5_000)))
    return starter


def test_its_hints_make_the_sentence_parse(large):
    sentence = "Arthur rides the tiny horse ."
    hints = workbench.load(large).explain(sentence).hints
    assert hints[0].kind == "hint"
    hints[0].trial.edit.write("A hint")
    assert workbench.load(large).score([sentence]).s1_covered == 1


def test_the_referee_still_doubts_what_is_not_english(large):
    found = workbench.load(large).explain("Arthur the the .")
    assert "may not be English" in found.no_hint
    assert found.hints == []


def test_its_forecast_is_near_that_of_the_same_grammar_written_small(large, cgw, tmp_path):
    cgw("new", tmp_path / "small")
    few, many = (workbench.load(folder).forecast() for folder in (large, tmp_path / "small"))
    assert few.cross_entropy != many.cross_entropy
    assert few.cross_entropy == pytest.approx(many.cross_entropy, abs=0.3)


def test_few_large_grammars_are_kept_in_memory():
    rules = "; ".join(f"1 START w{n}" for n in range(12_000))
    kept = [weakref.ref(pcfg_of(grammar_of(rules))) for _ in range(4)]
    gc.collect()
    assert [each() is not None for each in kept] == [False, False, True, True]
