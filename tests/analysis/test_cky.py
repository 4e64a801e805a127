"""The CKY table, against a textbook CKY and against enumeration."""

import json
from collections import Counter

import nltk
import pytest

import workbench
from tests.support import reference
from tests.support.builders import shared_data
from workbench import InputError, load
from workbench.analysis import parses

LECTURE = """
S -> NP VP [1.0]
PP -> P NP [1.0]
NP -> Det N [0.5] | NP PP [0.2] | 'I' [0.3]
VP -> V NP [0.6] | VP PP [0.4]
Det -> 'an' [0.6] | 'my' [0.4]
N -> 'elephant' [0.5] | 'pajamas' [0.3] | 'shot' [0.2]
V -> 'shot' [1.0]
P -> 'in' [1.0]
"""
SENTENCE = "I shot an elephant in my pajamas"
RULES = {
    (str(p.lhs()), tuple(map(str, p.rhs()))): p.prob()
    for p in nltk.PCFG.fromstring(LECTURE).productions()
}


def phrases_of(derivation):
    """The (begin, end, symbol) of each node in a leftmost derivation."""
    steps, found = iter(derivation), []
    symbols = {lhs for lhs, _ in derivation}

    def expand(begin):
        lhs, rhs = next(steps)
        end = begin
        for symbol in rhs:
            end = expand(end) if symbol in symbols else end + 1
        found.append((begin, end, lhs))
        return end

    expand(0)
    return found


def test_every_cell_is_the_textbooks(cgw, tmp_path):
    (tmp_path / "g.pcfg").write_text(LECTURE)
    cgw("import", tmp_path / "g.pcfg", tmp_path / "g")
    chart = json.loads(cgw("parse", tmp_path / "g", SENTENCE, "--chart", "--json")[1])["chart"]
    best, inside = reference.textbook_cky(RULES, SENTENCE.split())
    ours = {(e["begin"], e["end"], e["symbol"]): e for e in chart}
    assert ours.keys() == best.keys()
    for key, entry in ours.items():
        assert entry["best"] == pytest.approx(best[key][0])
        assert entry["inside"] == pytest.approx(inside[key])
        assert [(c["begin"], c["end"], c["symbol"]) for c in entry["backpointer"]] == best[key][1]

    parses = reference.derivations(RULES | {("START", ("S",)): 1.0}, tuple(SENTENCE.split()), 1e-9)
    assert len(parses) == 2
    for key, entry in ours.items():
        holding = sum(p for p, derivation in parses if key in phrases_of(derivation))
        assert entry["inside"] * entry["outside"] == pytest.approx(holding)
        assert entry["chance"] == pytest.approx(holding / inside[0, 7, "S"])
        assert entry["in_best_parse"] == (key in phrases_of(parses[0][1]))

    lines = cgw("parse", tmp_path / "g", SENTENCE, "--chart")[1].splitlines()
    assert lines[2].index("S* 0.000648") == lines[0].index("7 pajamas")
    assert any(
        line.split()[:6] == ["0-7", "S*", "0.000648", "0.000972", "1", "100%"] for line in lines
    )


def test_outside_and_chance_with_cycles_and_empty_rules():
    text = "4 START A B\n1 START B\n1 A B\n1 A START E\n9 A a\n1 B A\n9 B a\n1 B A A\n1 E"
    grammar = workbench.loads(text)
    rules = reference.probabilities(grammar.team.whole)
    parses = reference.derivations(rules, ("a", "a"), 1e-10)
    total, times, holding = sum(p for p, _ in parses), Counter(), Counter()
    for p, derivation in parses:
        for key, count in Counter(phrases_of(derivation)).items():
            times[key] += p * count
            holding[key] += p
    entries = list(grammar.chart("a a"))
    assert len(entries) == 9
    for entry in entries:
        key = entry.begin, entry.end, entry.symbol
        assert entry.inside * entry.outside == pytest.approx(times[key], rel=1e-4)
        assert entry.chance == pytest.approx(holding[key] / total, rel=1e-4)


def test_a_sentence_without_a_parse_still_has_its_phrases():
    grammar = workbench.loads(LECTURE)
    entry = grammar.chart("an elephant")[0, 2]["NP"]
    assert entry.best == pytest.approx(0.15)
    assert entry.outside == 0
    assert entry.chance is None
    assert grammar.chart("an elephant", start="NP")[0, 2]["NP"].chance == 1
    with pytest.raises(workbench.InputError, match="limited to 60"):
        grammar.chart(["I"] * 61)


def test_a_chart_past_the_limit_is_refused(cgw):
    sentence = shared_data("cases/chart-memory/long.sen").read_text()
    code, _, err = cgw("parse", shared_data("teams/edinburgh-big"), sentence, "--chart")
    assert code == 2
    assert "500,000 at most" in err


def test_the_limit_counts_the_entries_of_the_table(starter, monkeypatch):
    size = len(list(load(starter).chart("Arthur is the king .")))
    monkeypatch.setattr(parses, "MAX_TABLE_ENTRIES", size - 1)
    with pytest.raises(InputError, match=f"finds {size} phrases"):
        load(starter).chart("Arthur is the king .")
