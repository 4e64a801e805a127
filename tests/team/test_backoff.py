"""What counts as the backoff, and so not as S1's."""

import pytest

from tests.support.builders import add_rules, codes_and_places, replace_in, said, team_of
from workbench import load
from workbench.analysis.scores import score_team
from workbench.coach.trial import Situation
from workbench.team.folder import load_team

WORDS = "1 W owls; 1 W hunt; 1 W mice; 1 W sleep"
NBAR = ("20  Nbar  Noun", "1   Nbar  Nbar PP")


def test_s1_that_uses_s2(case):
    team = load_team(case("s1-uses-s2"))
    assert score_team(team).covered == 1
    assert codes_and_places(team) == [("backoff-leak", "S1.gr:4")]


def test_a_renamed_backoff(case):
    team = load_team(case("renamed-backoff"))
    assert score_team(team).covered == 1
    assert codes_and_places(team) == []


@pytest.mark.parametrize(
    "rules",
    ["1e-6 S1 S2", "1 VP S2", "1 NP Way; 1 Way S2", "1 S1 _Misc", "1 S1 -> {NP VP ! | S2}"],
)
def test_no_path_into_the_backoff_counts(starter, rules):
    add_rules(starter, *rules.split("; "))
    team = load_team(starter)
    assert score_team(team).covered == 2
    assert codes_and_places(team) == [("backoff-leak", "S1.gr:30")]


@pytest.mark.parametrize(
    ("way_in", "errors"),
    [("1 START Any", []), ("1 START S2; 1 S2 Any; 1 S1 Any", ["backoff-leak"])],
)
def test_a_backoff_is_known_by_its_shape_in_any_file(way_in, errors):
    team = team_of(
        f"9 START S1; 1 S1 owls hunt; {way_in}; 1 Any W Any; 1 Any W; {WORDS}",
        "owls hunt; hunt owls",
    )
    assert score_team(team).covered == 1
    assert [code for code, _ in codes_and_places(team)] == errors


def test_a_loop_that_is_the_whole_grammar_is_no_backoff():
    assert score_team(team_of(f"1 START L; 1 L W L; 1 L W; {WORDS}", "hunt owls")).covered == 1


def test_a_binarised_loop_that_adds_whole_clauses_is_no_backoff():
    rules = "1 START S1; 1 S1 S; 1 S Clause; 1 S Clause X; 1 X And S; 1 And and; 1 Clause NP VP"
    rules += "; 1 NP Det N; 1 VP V NP; 1 Det the; 1 N owls; 1 N mice; 1 V hunt"
    assert score_team(team_of(rules, "the owls hunt the mice")).covered == 1
    assert team_of(rules.replace("1 S1 S;", "1 S1 S; 1 S1 N;")).backoff.symbols == {"S2"}


def test_phrase_rules_in_s2s_file_stay_s1s(starter, cgw):
    samples = cgw("sample", starter)[1]
    for line in NBAR:
        replace_in(starter / "S1.gr", line + "\n", "")
    add_rules(starter, *NBAR, file="S2.gr")
    assert load(starter).score().s1_covered == 2
    assert load(starter).check() == []
    assert "Wrote" in cgw("backoff", starter, "--write")[1]
    assert cgw("sample", starter)[1] == samples
    assert cgw("export", starter, starter.with_name("out"), "--for", "sfu")[0] == 0


def test_a_start_rule_in_s2s_file_is_s1s_if_it_is_grammar(starter):
    add_rules(starter, "1 START Question", "1 Question do coconuts speak ?", file="S2.gr")
    assert load(starter).score().s1_covered == 3


@pytest.mark.parametrize(
    "backoff",
    [
        "1 START Any; 1 Any Any Any; 1 Any W",
        "1 START Any; 1 Any W; 1 Any W Any; 1 Any W W W",
        "1 START Any; 1 Any W Rest; 1 Rest; 1 Rest Any",
        "1 START W START; 1 START W",
        "1 START Any; 1 Any W; 1 Any W Loop; 1 Loop W; 1 Loop W Loop",
        "1 START S2; 1 S2 Step; 1 Step W; 1 Step W S2",
    ],
)
def test_a_backoff_of_any_form_is_known_by_what_it_generates(backoff):
    team = team_of(f"9 START S1; 1 S1 owls hunt; {backoff}; {WORDS}")
    assert not team.backoff.leaks
    assert Situation(team, {}).parsed([said("owls hunt"), said("hunt owls")]).tolist() == [
        True,
        False,
    ]


def test_phrases_that_s2_borrows_stay_s1s(starter):
    add_rules(starter, "1 S2 NP", "1 S2 NP S2", file="S2.gr")
    assert load(starter).score().s1_covered == 2
