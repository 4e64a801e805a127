from pytest import approx

from tests.support.builders import add_rules
from workbench.analysis.marks import Thumbs
from workbench.analysis.samples import Grammaticality, Sample, grammaticality
from workbench.grammar.tree import Tree
from workbench.team.folder import load_team


def test_marks_are_regression_tests(starter):
    add_rules(starter, "1 NP Det Proper")
    team = load_team(starter)
    bad = ["a Zoot is Patsy .", "Dingo has every Arthur .", "no Patsy rides a sun ."]
    marks = dict.fromkeys([*bad, "is is"], False) | dict.fromkeys(
        ["a sun is Zoot .", "ants ride ."], True
    )
    thumbs = Thumbs(team, marks)
    assert thumbs.still_generated == bad
    assert thumbs.lost == ["ants ride ."]


def test_grammaticality_covers_the_judged_start():
    sequence = [
        Sample.of(Tree("S", (text,)) if text else None) for text in ["a", "", "b", "a", "c", "a"]
    ]
    assert grammaticality(iter(sequence), {"a": True, "b": False}) == Grammaticality(2, 4)
    assert Grammaticality(12, 14).interval == approx((0.6006, 0.9599), abs=1e-4)
