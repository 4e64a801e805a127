"""Parses against gold trees."""

import json

import pytest
from pytest import approx

import workbench
from tests.support.builders import shared_data

GOLD = """(S (NP-SBJ (DT The) (NN owl)) (VP (VBD flew) (PRT (RP off))) (. .))
(S (NP (PRP We)) (, ,) (VP (VBD saw) (NP (NP (NNS bats)) (PP (IN with) (NP (NNS wings))))) (. .))
(TOP (S (NP (-NONE- *)) (VP (VB Go) (NP (NP (NN home))))))
(S (NP (NP (NNS owls) (POS ')) (NNS eyes)) (VP (VBP shine)))
(S (`` ``) (NP (NNP Al)) (VP (VBD left)) (PRN (: --) ('' '')))
"""
PARSES = """(S (NP (DT The) (NN owl)) (VP (VBD flew) (ADVP (RB off)) (. .)))
(S (NP (PRP We) (, ,)) (VP (VBD saw) (NP (NNS bats)) (PP (IN with) (NP (NNS wings)))) (. .))
(S (VP (VB Go) (NP (NP (NP (NN home))))))
(S (NP (NNS owls) ('' ') (NNS eyes)) (VP (VBP shine)))
(SINV (`` ``) (NP (NNP Al)) (VP (VBN left)) (: --) ('' ''))
"""
OWLS = "(S (NP (N owls)) (VP (V hunt)))"


def test_the_figures_are_those_that_evalb_printed(cgw, tmp_path):
    """With COLLINS.prm it matches 16 brackets, of 18 gold and 18 found, and drops line 4."""
    (tmp_path / "gold").write_text(GOLD)
    (tmp_path / "parses").write_text(PARSES)
    code, out, _ = cgw("evaluate", tmp_path / "parses", tmp_path / "gold", "--json")
    found = json.loads(out)
    assert code == 0
    assert [found[key] for key in ("precision", "recall", "f1")] == approx([16 / 18] * 3)
    assert [found[key] for key in ("exact", "sentences", "failed", "left_out")] == [0.25, 5, 0, 1]
    assert found["tagging"] == approx(20 / 23)
    assert found["labels"][0] == {"label": "NP", "gold": 8, "missed": 1, "extra": 1}
    assert "parses:4" in cgw("evaluate", tmp_path / "parses", tmp_path / "gold")[1]


@pytest.mark.parametrize("nothing", ["failure", "", "()", "(())"])
@pytest.mark.parametrize("form", ["{0}\n{1}\n", "{1}\n{0}\n"])
def test_no_parse_counts_against_recall(tmp_path, nothing, form):
    (tmp_path / "parses").write_text(form.format(nothing, OWLS))
    found = workbench.evaluate(tmp_path / "parses", [OWLS, OWLS])
    assert (found.precision, found.recall, found.exact, found.tagging) == (1, 0.5, 0.5, 0.5)
    assert found.failed == 1


def test_our_annotations_and_wrappers_are_undone():
    parse = "(START (S1 (S~VP (V go) (@S~VP/V (NP^VP (N home)) (ADVP^VP (R now))))))"
    assert workbench.evaluate([parse], "( (S (VP (V go) (NP (N home)) (ADVP (R now)))))").exact == 1


def test_fragments_on_one_line_are_one_sentence():
    found = workbench.evaluate("(NP (N owls)) (VP (V hunt))", OWLS)
    assert (found.precision, found.recall) == approx((1, 2 / 3))


def test_long_sentences_are_also_counted_apart():
    long = "(S " + "(N owls) " * 40 + "(. .))"
    found = workbench.evaluate([OWLS, None], [OWLS, long])
    assert (found.recall, found.up_to_40.recall, found.up_to_40.sentences) == (0.75, 1, 1)


@pytest.mark.parametrize(
    ("parses", "message"),
    [
        ([OWLS, OWLS.replace("owls", "_RARE_")], r'parses:3: Word 1 is "_RARE_" here, but "owls"'),
        ([OWLS, "(S (N owls))"], r'parses:3: Word 2 is missing here, but "hunt" in .*gold:2'),
        ([OWLS], "gold:2: .* 1 parse for 2 gold trees"),
        ([OWLS] * 3, "parses:5: .* 3 parses for 2 gold trees"),
    ],
)
def test_files_that_disagree_get_the_line_and_the_cause(tmp_path, parses, message):
    (tmp_path / "gold").write_text(f"{OWLS}\n{OWLS}\n")
    (tmp_path / "parses").write_text("\n\n".join(parses))
    with pytest.raises(workbench.InputError, match=message):
        workbench.evaluate(tmp_path / "parses", tmp_path / "gold")


def test_what_only_the_backoff_parses_has_no_parse(starter):
    gold = "(S (NP (Proper Arthur)) (VP (VerbT is) (NP (Det the) (Nbar (Noun king)))) (. .))"
    found = workbench.evaluate(starter, [gold, "(S (Det the) (Det the))"])
    assert (found.failed, found.left_out, found.precision) == (1, 0, 1)


def test_gold_trees_need_tags():
    with pytest.raises(workbench.InputError, match="no tag of its own"):
        workbench.evaluate(OWLS, "(S (NP owls) hunt)")


def test_json_parses_with_parent_labels_and_failures():
    gold = '["S", ["NP+N", "owls"], ["SQ+VP", ["V", "eat"], ["N", "mice"]]]\n'
    parse = gold.replace("NP+", "NP^<S>+").replace("SQ+", "SQ^<S>+")
    found = workbench.evaluate(f"failure\n{parse}failure", gold * 3)
    assert (found.failed, found.precision, found.exact, found.tagging) == (2, 1, 1 / 3, 1 / 3)


@pytest.mark.parametrize(
    ("options", "least"), [({}, 0.71), ({"parents": True, "siblings": 1}, 0.76)]
)
def test_induced_grammars_on_held_out_trees(options, least):
    penn = shared_data("treebank/penn")
    dev = [tree for tree in workbench.read_trees(penn / "dev.mrg") if len(tree.words()) <= 40]
    found = workbench.evaluate(workbench.induce(penn / "train.mrg", **options), dev)
    assert found.f1 >= least
    assert found.failed <= 0.01 * found.sentences
