import math
import re
from itertools import product

import nltk
import pytest
from hypothesis import given, settings
from pytest import approx

from tests.support import reference
from tests.support.builders import DIALECTS, REAL_TEAMS, small_grammars, team_folder, team_of
from tests.support.reference_scores import expected_scores, whole_grammar
from workbench.analysis.scores import score_team
from workbench.engine.parser import parser_of
from workbench.export.folder import export_folder
from workbench.export.forms import Rewriter
from workbench.support.errors import InputError
from workbench.team.folder import load_team

FORMS = ["plain", "binary", "cnf"]


def strict_rules(folder, form, start):
    """Reads an export as the fussiest grader would, with none of our own reader."""
    lines = [
        line for path in folder.glob("*.gr") for line in path.read_text("utf-8").splitlines(True)
    ]
    weight = r"\d+(?:\.\d+)?" if form == "plain" else r"\d+"
    rules = {}
    for line in lines:
        number, lhs, rhs = re.fullmatch(
            rf"({weight})\t([^\s#]+)\t([^\s#]+(?: [^\s#]+)*)\n", line
        ).groups()
        rules[lhs, tuple(rhs.split(" "))] = float(number)
    assert len(rules) == len(lines)
    assert min(rules.values()) > 0
    symbols = {lhs for lhs, _ in rules}
    for lhs, rhs in rules:
        assert rhs != (lhs,)
        if form != "plain":
            assert len(rhs) == 1 or (len(rhs) == 2 and symbols.issuperset(rhs))
        if form == "cnf" and lhs != start:
            assert len(rhs) == 2 or rhs[0] not in symbols
    return rules


# The real folders add size, so each takes only the form that rewrites the most.
@pytest.mark.parametrize(
    ("name", "form"), [*product(DIALECTS, FORMS), *product(REAL_TEAMS, ["cnf"])]
)
def test_an_export_is_strict_and_keeps_the_scores(tmp_path, name, form):
    source = load_team(team_folder(name))
    export_folder(source, tmp_path, form)
    export = load_team(tmp_path)
    rules = strict_rules(tmp_path, form, source.start)
    assert source.vocabulary.isdisjoint(lhs for lhs, _ in rules)
    assert export.start == source.start
    assert bool(export.layout.s1_files) == bool(source.layout.s1_files)
    shift = math.log2(1 - 2 ** parser_of(source.whole).score(()).log2_prob)
    for old, new in zip(score_team(source).sentences, score_team(export).sentences, strict=True):
        assert new.s1 == old.s1
        assert new.log2_prob == approx(old.log2_prob - shift, abs=1e-4)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["five-files", "three-files", "arrows", "tabbed-stop"])
def test_nltk_gives_an_export_the_sources_scores(tmp_path, name, form):
    source = load_team(team_folder(name))
    export_folder(source, tmp_path, form)
    rules = strict_rules(tmp_path, form, source.start)
    totals = {
        lhs: sum(w for (a, _), w in rules.items() if a == lhs) for lhs in {a for a, _ in rules}
    }
    productions = [
        nltk.ProbabilisticProduction(
            nltk.Nonterminal(lhs),
            [nltk.Nonterminal(s) if s in totals else s for s in rhs],
            prob=w / totals[lhs],
        )
        for (lhs, rhs), w in rules.items()
    ]
    parser = nltk.InsideChartParser(nltk.PCFG(nltk.Nonterminal(source.start), productions))
    empty = reference.sentence_probability(whole_grammar(name), source.start, ())
    for sentence in expected_scores(name)["sentences"]:
        total = sum(tree.prob() for tree in parser.parse(sentence["text"].split()))
        assert total == approx(2 ** sentence["log2_prob"] / (1 - empty), rel=1e-5, abs=0)


@given(small_grammars())
@settings(max_examples=40)
def test_normal_forms_keep_every_strings_probability(grammar):
    expected = reference.language(reference.probabilities(grammar))
    empty = expected.pop((), 0)
    for form in FORMS:
        rewriter = Rewriter(grammar, set())
        rewriter.normalise(form)
        found = reference.language(reference.probabilities(rewriter.grammar()))
        assert found == approx({words: p / (1 - empty) for words, p in expected.items()})


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "rules",
    [
        "1 START a; 1 START Dead; 1 Dead Dead; 1 START Zero a; 0 Zero a",
        "1 START " + "O " * 30 + "a; 1 O; 1 O a",
        "1 START a E; 1 E; 1 START . a; 1 . .",
        "1 S1 a; 1 S1 a S1",
    ],
)
def test_awkward_grammars(tmp_path, rules, form):
    team = team_of(rules, "a; a a; . a")
    export_folder(team, tmp_path, form)
    strict_rules(tmp_path, form, team.start)
    scores = [
        [s.log2_prob for s in score_team(each).sentences] for each in (team, load_team(tmp_path))
    ]
    assert scores[1] == approx(scores[0], abs=1e-5)


@pytest.mark.parametrize(
    ("name", "layout", "start"),
    [("teammates", "five", None), ("five-files", "three", "TOP"), ("three-files", None, "ROOT")],
)
def test_another_layout_or_start_symbol(tmp_path, name, layout, start):
    source = load_team(team_folder(name))
    export_folder(source, tmp_path, "plain", layout, start)
    export = load_team(tmp_path)
    assert export.start == (start or "START")
    assert bool(export.layout.s1_files) == (layout == "five")
    assert score_team(export).covered == score_team(source).covered


def test_the_shift_from_an_empty_start_symbol_is_reported(cgw, tmp_path):
    empty = 1 / 20 * 2 / 8  # START takes S2, and S2 takes its empty rule.
    assert f"divided by {1 - empty:.6g}" in cgw("export", team_folder("five-files"), tmp_path)[1]


def test_an_export_never_overwrites(cgw, starter):
    assert cgw("export", starter, starter)[0] == 2


@pytest.mark.parametrize("options", [(), ("--for", "mit"), ("--for", "sfu")])
def test_a_wrong_export_is_caught_and_leaves_nothing(cgw, starter, tmp_path, monkeypatch, options):
    monkeypatch.setattr("workbench.export.layouts._weights", lambda rules, *_: ["1"] * len(rules))
    code, _, error = cgw("export", starter, tmp_path / "new/out", *options)
    assert code == 2
    assert "Nothing was exported" in error
    assert not (tmp_path / "new").exists()
    assert not (starter / "cgw.toml").exists()


@pytest.mark.parametrize("form", FORMS)
def test_s1_needs_nothing_from_s2s_file(tmp_path, form):
    team = team_of(
        "9 START S1; 1 START S2; 1 S1 Name runs",
        S2="1 S2 Sir Kay; 1 S2 Sir Kay S2; 1 Name Zoot",
        Vocab="1 Name Sir Kay; 1 Name Zoot",
    )
    export_folder(team, tmp_path, form)
    (tmp_path / "S2.gr").unlink()
    alone = load_team(tmp_path).s1
    assert set(alone.words) == {"Sir", "Kay", "Zoot", "runs"}


@pytest.mark.parametrize("layout", [None, "three", "five"])
def test_no_sentences_and_another_start_symbol(tmp_path, layout):
    team = team_of("1 ROOT NP dive; 1 NP otters; 3 NP herons")
    report = export_folder(team, tmp_path, "binary", layout)
    assert "no dev sentences" in report[1]
    score = parser_of(load_team(tmp_path).whole).score(("otters", "dive"))
    assert score.log2_prob == approx(-2)


def test_pooling_two_vocabularies_is_refused_where_it_would_change_s1(tmp_path):
    with pytest.raises(InputError, match="S1 would treat"):
        export_folder(load_team(team_folder("stale-grammar")), tmp_path, layout="three")
