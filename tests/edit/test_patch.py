import pytest

from tests.support.builders import team_of
from workbench.analysis.problems.check import find_problems
from workbench.analysis.vocabulary import Vocabulary
from workbench.edit.patch import Patch
from workbench.support.errors import InputError
from workbench.team.folder import load_team


def test_tagging_words_keeps_s2_whole(starter):
    team = load_team(starter)
    rules = Vocabulary(team).tag_rules(
        {"Adj": [("hot",), ("tiny",)], "Proper": [("Holy", "Grail")]}
    )
    tagged = team.edited(Patch(team).add_rules(rules).changes())
    assert Vocabulary(tagged).tags["hot",] == ["Misc", "Adj"]
    assert "1   Proper      Zoot\n1   Proper      Holy Grail\n" in tagged.texts["Vocab.gr"]
    assert {problem.severity for problem in find_problems(tagged)} == {"info"}


def test_renaming_reaches_every_file_and_every_instance():
    team = team_of("?n = a | b; 1 START -> {N[?n]|NP} # N; 1 NP N[a]", Vocab="1 N[?n] -> x")
    assert Patch(team).rename_symbol("N[a]", "Noun").changes() == {
        "S1.gr": "?n = a | b\n1 START -> {Noun[?n]|NP} # N\n1 NP Noun[a]\n",
        "Vocab.gr": "1 Noun[?n] -> x\n",
    }
    assert Patch(team_of("1 START a .; 1 . .")).rename_symbol(".", "Stop").changes() == {
        "S1.gr": "1 START a Stop\n1 Stop .\n"
    }
    with pytest.raises(InputError, match="in use already"):
        Patch(team).rename_symbol("N[a]", "NP").changes()
