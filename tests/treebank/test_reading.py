"""Trees in Penn brackets and in JSON."""

import nltk
import pytest
from hypothesis import given, settings, strategies

from workbench import InputError, read_trees
from workbench.treebank.reader import read_entries


def penn(trees):
    return [tree.penn() for tree in read_trees(trees)]


def test_trees_are_normalised():
    text = "( (S-1 (NP-SBJ (-NONE- *T*-1))\n (VP=2 (VB go) (-LRB- -LRB-))\n (. .)) )"
    assert penn(text) == ["(S (VP (VB go) (-LRB- -LRB-)) (. .))"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("( (S (NP-SBJ-1 The gate) (VP was (VP opened (NP *-1))) .))", "The gate was opened ."),
        ("(S (NP Mira) (VP said (SBAR 0 (S (NP it) (VP rained)))))", "Mira said it rained"),
        ("(NP (NP gate) (SBAR (WHNP-1 0) (S (NP *) (VP to shut (NP *T*-1)))))", "gate to shut"),
        ("(S (NP $ 5 *U*) (VP *?* fell (PP to (NP 0))))", "$ 5 fell to 0"),
        ("(S (CD 0) (SYM *) (UH *sigh*))", "0 * *sigh*"),
    ],
)
def test_no_trace_is_a_word_and_no_word_a_trace(text, said):
    assert " ".join(read_trees(text)[0].words()) == said


@pytest.mark.parametrize("between", ["{}\n{}\n", "[{},\n {}]", "\n{} {}"])
def test_json_trees(between):
    text = between.format('["S", ["NP+NOUN", "Mira"],\n ["VP+VERB", "left"]]', '["X", "\\u00e9"]')
    assert penn(text) == ["(S (NP+NOUN Mira) (VP+VERB left))", "(X é)"]


def test_lists_of_trees():
    text = "(S (NP owls) (VP hunt))"
    assert penn([text, nltk.Tree.fromstring(text), *read_trees(text)]) == [text] * 3
    smiley = nltk.Tree("S", [nltk.Tree("X", ["("]), nltk.Tree("X", [":)"])])
    assert penn(smiley) == penn([["S", ["X", "("], ["X", ":)"]]]) == ["(S (X -LRB-) (X :-RRB-))"]


@pytest.mark.parametrize(
    "text",
    [
        "(S a)\n(S (A b)\n(S c)",
        "(S a)\n(S b))\n(S c)",
        "( (S a))\n( (S b)\n( (S c))",
        '["S", "a"]\n["S", ["A", "b"]\n["S", "c"]',
        '["S", "a"]\n["S", 5]',
        "[\"S\", \"a\"]\n['S', 'b']",
        '["S", "a"]\n["S", "two words"]',
        '["S", "a"]\n' + '["S", ' * 9_000,
    ],
    ids=lambda text: text[:30],
)
def test_a_broken_tree_names_its_line(text):
    with pytest.raises(InputError, match=r"^t:2: "):
        read_entries("t", text)


@given(strategies.text("() \nab-", max_size=40) | strategies.text('[], "a1', max_size=20))
@settings(max_examples=400)
def test_any_text_is_trees_or_gets_a_message(text):
    try:
        trees = read_trees([text])
    except InputError as error:
        assert str(error).startswith("<text>")
    else:
        assert all(tree.words() for tree in trees)


def test_an_escaped_bracket_is_in_its_word(case):
    (tree,) = read_trees(case("escaped-bracket") / "t.trees")
    assert tree.words() == ("owls", "hunt", r":\)")
