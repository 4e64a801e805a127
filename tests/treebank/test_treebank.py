"""Reading trees, and estimating a grammar from them."""

import json

import nltk
import pytest
from hypothesis import given, settings, strategies
from pytest import approx

from tests.support.builders import DIALECTS_FOLDER, parses, shared_data
from workbench.analysis.scores import score_team
from workbench.engine.pcfg import pcfg_of
from workbench.support.errors import InputError
from workbench.team.folder import load_team
from workbench.treebank.reader import read_trees


def test_trees_are_normalised():
    text = "( (S-1 (NP-SBJ (-NONE- *T*-1))\n (VP=2 (VB go) (-LRB- -LRB-))\n (. .)) )"
    assert read_trees("t", text)[0].penn() == "(S (VP (VB go) (-LRB- -LRB-)) (. .))"


@pytest.mark.parametrize(
    "text", ["(S a)\n(S (A b)\n(S c)", "(S a)\n(S b))\n(S c)", "( (S a))\n( (S b)\n( (S c))"]
)
def test_unbalanced_trees_name_their_line(text):
    with pytest.raises(InputError, match=r"^t:2: "):
        read_trees("t", text)


@pytest.mark.parametrize("whose", ["own", "real"])
def test_unsmoothed_induction_equals_nltk(cgw, tmp_path, whose):
    path = (
        DIALECTS_FOLDER / "river.trees" if whose == "own" else shared_data("treebank/devset.trees")
    )
    text = (
        path.read_text("utf-8").replace("(( ()", "(-LRB- -LRB-)").replace("() ))", "(-RRB- -RRB-)")
    )
    trees = [nltk.Tree("S1", [tree]) for tree in nltk.Tree.fromstring(f"(ALL {text})")]
    theirs = nltk.induce_pcfg(
        nltk.Nonterminal("S1"), [p for tree in trees for p in tree.productions()]
    )
    expected = {(str(p.lhs()), tuple(map(str, p.rhs()))): p.prob() for p in theirs.productions()}
    assert cgw("induce", path, tmp_path, "--unsmoothed")[0] == 0
    team = load_team(tmp_path)
    ours = {
        p: value
        for p, value in pcfg_of(team.s1).probability.items()
        if p[0] not in {"START", *team.backoff_symbols}
    }
    assert ours == approx(expected, rel=1e-12)


def test_an_induced_folder_copes_with_awkward_symbols(cgw, tmp_path):
    (tmp_path / "t").write_text("(S (A A) (DT A) (# #) (X ->) (. .))\n(S (NN dog) (. !))")
    assert cgw("induce", tmp_path / "t", tmp_path / "out")[0] == 0
    team = load_team(tmp_path / "out")
    assert score_team(team).covered == 2
    assert parses(team, "A !")


@given(strategies.text("() \nab-", max_size=40))
@settings(max_examples=300)
def test_any_text_is_trees_or_gets_a_message(text):
    try:
        trees = read_trees("t", text)
    except InputError as error:
        assert str(error).startswith("t")
    else:
        assert all(tree.words() for tree in trees)


def test_treebanks(case, cgw, tmp_path):
    (tree,) = read_trees("t", (case("escaped-bracket") / "t.trees").read_text())
    assert tree.words() == ("owls", "hunt", r":\)")
    assert cgw("induce", case("induce-long"), tmp_path / "out")[0] == 0
    scores = json.loads(cgw("score", tmp_path / "out", "--json")[1])
    assert scores["s1_covered"] == 1
    assert scores["words"] == 45
