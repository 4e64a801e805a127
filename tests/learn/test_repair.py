import random

import pytest

from tests.support.builders import DIALECTS, team_folder, team_of
from workbench.analysis.scores import score_team
from workbench.engine.parser import parser_of
from workbench.learn.backoff import repair_changes
from workbench.team.folder import load_team


@pytest.mark.parametrize("name", [*DIALECTS, "mit-a", "michigan-a", "stanford-c"])
def test_the_repair_makes_any_string_parse_and_leaves_s1_alone(name):
    team, dice = load_team(team_folder(name)), random.Random(0)
    repaired = team.edited(repair_changes(team))
    words = sorted(team.allowed_words or team.vocabulary - {"S0"})
    strings = [tuple(dice.choices(words, k=dice.randint(1, 8))) for _ in range(1000)]
    assert all(parser_of(repaired.whole).parses(strings))
    assert score_team(repaired).covered == score_team(team).covered
    assert repair_changes(repaired) == {}


def test_a_repair_puts_s2_beside_a_start_symbol_called_s1():
    team = team_of("1 S1 a\n", "a", "a b")
    repaired = team.edited(repair_changes(team))
    assert repaired.start == "START"
    assert repaired.whole.by_lhs["S1"] == team.whole.by_lhs["S1"]
    assert parser_of(repaired.whole).score(("b", "a")).parses
