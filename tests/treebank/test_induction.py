"""Reading trees, and estimating a grammar from them."""

import json

import nltk
import pytest
from pytest import approx

import workbench
from tests.support.builders import DIALECTS_FOLDER, shared_data
from workbench import read_trees
from workbench.analysis.scores import score_team
from workbench.engine.pcfg import pcfg_of
from workbench.team.folder import load_team

ANIMALS = """(S (NP (DT the) (NN cat)) (VP (VBD slept)))
(S (NP (DT the) (NN dog)) (VP (VBD barked)))
(S (NP (DT the) (NN fox)) (VP (VBD ran)))
"""
RIVER = DIALECTS_FOLDER / "river.trees"


@pytest.fixture
def animals(cgw, tmp_path):
    (tmp_path / "animals.mrg").write_text(ANIMALS)
    assert cgw("induce", tmp_path / "animals.mrg", tmp_path / "animals")[0] == 0
    return tmp_path / "animals"


@pytest.mark.parametrize("whose", ["own", "real"])
def test_unsmoothed_induction_equals_nltk(cgw, tmp_path, whose):
    path = RIVER if whose == "own" else shared_data("treebank/devset.trees")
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


@pytest.mark.parametrize("unsmoothed", [False, True])
@pytest.mark.parametrize("siblings", [None, 0, 1])
@pytest.mark.parametrize(
    "tree",
    [
        "(S (A A) (DT A) (# #) (X ->) (. .) (. !))",
        "(S (S1 (S2 START) (N S)) (A~B (%41 (N S1))) (@ @you) (^ Bob))",
        "(S (. (. .)) (NP (NP (NP (NN NP)))) (-LRB- -LRB-))",
        "(S (NP The old gate) was (VP opened))",
        "(UH yes)",
    ],
)
def test_a_parse_comes_back_as_the_treebank_has_it(tree, siblings, unsmoothed):
    grammar = workbench.induce(tree, parents=True, siblings=siblings, unsmoothed=unsmoothed)
    words = read_trees(tree)[0].words()
    assert tree in [each.tree.penn() for each in grammar.parse(words, best=50)]


def test_parents_and_siblings_give_the_rules_of_the_textbook():
    grammar = workbench.induce(
        "(S (NP (DT a) (JJ big) (JJ old) (NN dog)) (VP (VB go) (S (VP (VB home)))))",
        parents=True,
        siblings=1,
    )
    assert {" ".join([r.lhs, *r.rhs]) for r in grammar.team.s1.rules if r.file == "S1.gr"} == {
        "START S1",
        "S1 S",
        "S NP^S VP^S",
        "NP^S DT @NP^S/DT",
        "@NP^S/DT JJ @NP^S/JJ",
        "@NP^S/JJ JJ NN",
        "VP^S VB S~VP^VP",
        "S~VP^VP VB",
    }


@pytest.mark.parametrize("parents", [False, True])
def test_a_parse_may_start_at_any_label_of_the_trees(parents):
    tree = "(S (NP (N we)) (VP (V try) (S (VP (T to) (V go)))))"
    grammar = workbench.induce(tree, parents=parents)
    assert grammar.parse("we", start="NP")[0].tree.penn() == "(NP (N we))"
    for label in ("S", "VP"):
        assert "(VP (T to) (V go))" in grammar.parse("to go", start=label)[0].tree.penn()
    assert grammar.parse("go to", start="S2")[0].uses_backoff


def test_an_unseen_word_parses(cgw, animals):
    assert cgw("parse", animals, "the owl slept")[1:] == (
        "(S (NP (DT the) (NN owl)) (VP (VBD slept)))\n",
        "",
    )
    (animals / "dev.sen").write_text("the owl slept\n")
    _, out, err = cgw("score", animals, "--json")
    assert json.loads(out)["s1_covered"] == 1
    assert "Not in the grammar: 1 word" in err
    entry = workbench.load(animals).chart("the owl slept")[1, 2]["NN"]
    assert entry.backpointer[0].symbol == "owl"
    assert entry.tree.penn() == "(NN owl)"


def test_shape_and_ending_choose_the_tag():
    tagged = {
        "VBG": "going eating seeing",
        "NNP": "Ann Bob Cy",
        "CD": "12 7 345",
        "NN": "ox elk emu gnu",
    }
    trees = [f"(X ({tag} {word}))" for tag, words in tagged.items() for word in words.split()]
    grammar = workbench.induce(trees)
    found = [
        grammar.parse([word])[0].tree.children[0].label for word in ("zing", "Zed", "9", "yak")
    ]
    assert found == list(tagged)


def test_an_unseen_word_is_rare_where_the_trees_have_that_word():
    grammar = workbench.induce(["(S (N _RARE_) (V ran))", "(S (N we) (V ran))"], unsmoothed=True)
    assert grammar.parse("owls ran")[0].probability == approx(0.5)


def test_classes_change_no_seen_probability_and_show_nowhere(cgw, animals, tmp_path):
    opened = workbench.load(animals).score().cross_entropy
    assert opened == approx(score_team(load_team(animals)).cross_entropy, rel=1e-12)
    words = {word for tree in read_trees(ANIMALS) for word in tree.words()}
    assert set(cgw("sample", animals, "-n", 500)[1].split()) == words
    assert cgw("export", animals, tmp_path / "out")[0] == 0
    assert set(load_team(tmp_path / "out").whole.words) == words


@pytest.mark.parametrize("options", [(), ("--for", "mit"), ("--form", "cnf"), ("--form", "strict")])
def test_chains_of_siblings_are_no_backoff_in_a_folder_or_its_export(cgw, tmp_path, options):
    (tmp_path / "t").write_text("(S (X a) (X b) (X c) (X d) (X e))")
    assert cgw("induce", tmp_path / "t", tmp_path / "g", "--siblings", 0)[0] == 0
    assert cgw("export", tmp_path / "g", tmp_path / "out", *options)[0] == 0
    for folder in ("g", "out"):
        assert workbench.load(tmp_path / folder).score(["e d c b a a"]).s1_covered == 1


COUNTS = """3 NONTERMINAL S
1 UNARYRULE NP Mira
2 UNARYRULE NP Tom
2 UNARYRULE VP left
1 UNARYRULE V said
2 BINARYRULE S NP VP
1 BINARYRULE VP V S
1 BINARYRULE Q NP VP
"""


def test_rule_counts_are_weights(cgw, tmp_path):
    (tmp_path / "c").write_text(COUNTS)
    assert "cgw import" in cgw("induce", tmp_path / "c", tmp_path / "g")[2]
    assert cgw("import", tmp_path / "c", tmp_path / "g")[0] == 0
    grammar = workbench.load(tmp_path / "g")
    assert grammar.parse("Mira left", start="S").probability == approx(1 / 3 * 2 / 3)
    assert {r.rhs: r.weight for r in grammar.team.s1.by_lhs["S1"]} == {("S",): 1, ("Q",): 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [(COUNTS + "1 BINARYRULE S NP\n", "c:9: This is no count"), ("5 WORDTAG N owl\n", "tagger's")],
)
def test_bad_counts_name_their_line(cgw, tmp_path, text, cause):
    (tmp_path / "c").write_text(text)
    code, _, err = cgw("import", tmp_path / "c", tmp_path / "g")
    assert (code, cause in err, (tmp_path / "g").exists()) == (2, True, False)


def test_a_treebank_of_long_sentences_has_dev_sentences(case, cgw, tmp_path):
    assert cgw("induce", case("induce-long"), tmp_path / "out")[0] == 0
    scores = json.loads(cgw("score", tmp_path / "out", "--json")[1])
    assert scores["s1_covered"] == 1
    assert scores["words"] == 45
