from workbench import read_trees
from workbench.grammar.tree import Tree
from workbench.render.text import fitted, outline, top_down


def test_drawings():
    (tree,) = read_trees("(S (NP (Det the) (N king)) (V rides))")
    assert top_down(tree).lines() == [
        "   ┌────S────┐",
        " ┌─NP─┐      │",
        "Det   N      V",
        "the  king  rides",
    ]
    assert outline(tree).lines() == ["S", "├ NP", "│ ├ Det › the", "│ └ N › king", "└ V › rides"]


def test_a_very_deep_tree_needs_no_recursion():
    tree = Tree("S", ())
    for _ in range(2000):
        tree = Tree("S", ("(", tree))
    assert tree.penn() == "(S -LRB- " * 2000 + "(S)" + ")" * 2000
    assert len(fitted(tree, 80).rows) > 2000
