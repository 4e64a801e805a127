import json

import pytest

from tests.support.builders import add_rules, parsed, said, team_of
from workbench.coach.forecast import forecast
from workbench.coach.policy import SAMPLES
from workbench.coach.practice import checklist
from workbench.coach.referee import english_referee, referee_of, writer_of
from workbench.team.folder import load_team
from workbench.team.history import save_changes


def forecast_json(cgw, folder):
    return json.loads(cgw("forecast", folder, "--json")[1])


def test_the_referee_knows_the_long_word_list():
    verdicts = {
        "I am an emperor .": True,
        "you did not see me .": True,
        "I 'm happy .": True,
        "I are happy .": False,
        "you am a king .": False,
        "he is an king .": False,
        "the king zorps .": None,
    }
    assert english_referee().judge([*map(said, verdicts)]) == list(verdicts.values())


def test_the_referee_writes_only_allowed_words_and_never_shows_its_test_set(starter):
    team = load_team(starter)
    writer = writer_of(team, referee_of(team))
    practice = {words for each in checklist(team) for words in each.missed}
    assert min(len(writer.test_set), len(practice)) > 500
    assert set().union(*writer.test_set, *practice) <= team.allowed_words
    assert set(writer.test_set).isdisjoint([*practice, *writer.examples])


def test_a_good_rule_raises_recall_and_a_bad_one_lowers_grammaticality(starter):
    before = forecast(load_team(starter), {})
    add_rules(starter, "1 VP VerbI", "1 VerbI speaks", "1 VerbI spoke", "1 VerbI drank")
    better = forecast(load_team(starter), {})
    add_rules(starter, "2 VP Prep")
    worse = forecast(load_team(starter), {})
    assert better.recall > before.recall
    assert better.cross_entropy < before.cross_entropy
    assert better.grammaticality == pytest.approx(1, abs=0.02)
    assert better.since(before).drop is None
    assert worse.grammaticality == pytest.approx(0.5, abs=0.08)


def test_a_sharp_drop_names_the_line_that_did_it(cgw, starter):
    team = load_team(starter)
    text = team.texts["S1.gr"] + "1 VP VerbT NP PP\n2 VP Det\n"
    save_changes(team, {"S1.gr": text}, "Two rules")
    drop = forecast_json(cgw, starter)["drop"]
    assert f"S1.gr:{len(text.splitlines())} (VP Det) did it" in drop
    proof = said(drop.split('"')[1])
    assert parsed(load_team(starter), [proof]).all()
    assert english_referee().judge([proof]) == [False]


def test_marks_overrule_the_referee_and_unknown_words_go_unjudged():
    team = team_of(
        "1 START Arthur rides .; 1 START Arthur ride .; 1 START Arthur zorps .",
        Vocab="1 Misc the; 1 Misc king; 1 Misc horse",
    )
    found = forecast(team, {})
    assert found.grammaticality == pytest.approx(1 / 2, abs=0.08)
    assert found.unjudged / SAMPLES == pytest.approx(1 / 3, abs=0.08)
    marked = forecast(team, {"Arthur ride .": True, "Arthur zorps .": True})
    assert marked.grammaticality == 1
    assert marked.unjudged == 0


def test_the_checklist_counts_what_is_covered_and_what_is_let_in(starter):
    def agreement():
        return next(c for c in checklist(load_team(starter)) if c.name == "Subject-verb agreement")

    before = agreement()
    add_rules(starter, "1 VP VerbI", "1 VerbI rides", "1 VerbI ride", "1 VerbI speak")
    after = agreement()
    assert before.let_in == []
    assert before.covered + len(before.missed) == before.total
    assert after.covered > before.covered
    assert after.let_in
    assert not any(english_referee().judge(after.let_in))


def test_practice_starts_with_the_construction_that_gains_most(cgw, starter):
    found, team = forecast_json(cgw, starter), load_team(starter)
    gains = [each["recall_to_gain"] for each in found["constructions"]]
    assert gains[0] == max(gains) > 0.1
    assert said(found["practice"][0]) == checklist(team)[0].missed[0]
    assert not parsed(team, [*map(said, found["practice"])]).any()
    assert found["caveat"] is None
    assert found["before"] is None


def test_the_forecast_means_nothing_when_s1_is_the_referee(cgw, tmp_path):
    cgw("new", tmp_path / "english", "--from", "english")
    assert "S1 is the referee" in cgw("forecast", tmp_path / "english")[1]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('referee = "none"', "cgw.toml turns it off"),
        ('referee = "../absent"', 'the referee "../absent" cannot be used'),
        ('help = "off"', 'help = "off"'),
    ],
)
def test_having_no_forecast_is_explained(cgw, starter, setting, message):
    (starter / "cgw.toml").write_text(setting + "\n")
    code, out, error = cgw("forecast", starter)
    assert code == 2
    assert out == ""
    assert message in error


def test_a_course_that_only_explains_keeps_the_forecast(cgw, starter):
    expected = forecast_json(cgw, starter)
    (starter / "cgw.toml").write_text('help = "explain"\n')
    assert forecast_json(cgw, starter) == expected
    assert "These are estimates" in cgw("forecast", starter)[1]
