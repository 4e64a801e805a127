"""What `fix` says and writes where it has little to go on."""

import json

import pytest

from tests.support.builders import add_rules, contents, folder_of
from tests.support.driving import opened
from workbench import load
from workbench.team.marks import read_marks, store_mark

LONG = "the the king" + " and the horse" * 20 + " rides ."


@pytest.mark.parametrize("options", [[], ["--write"]])
def test_a_good_sentence_gets_no_blame_and_no_mark(starter, cgw, options):
    before = contents(starter)
    code, out, _ = cgw("fix", starter, "the king rides the horse .", *options)
    assert code == 0
    assert "no objection" in out
    assert "→" not in out
    assert contents(starter) == before


def test_a_team_that_insists_is_told_of_every_mark(starter, cgw):
    add_rules(starter, "1 S1 Zoot speaks !")
    _, out, err = cgw("fix", starter, "Zoot speaks !", "--anyway", "--write")
    assert "no objection" in out
    assert 'a thumbs-down for "Zoot speaks !" into marks.jsonl' in err
    assert read_marks(starter) == {"Zoot speaks !": False}
    assert not load(starter).score(["Zoot speaks !"]).s1_covered


def test_no_fix_means_no_mark(starter, cgw):
    before = contents(starter)
    _, out, err = cgw("fix", starter, "the king rides the horse .", "--anyway", "--write")
    assert "No safe fix" in out
    assert "Nothing was written" in err
    assert contents(starter) == before


async def test_the_app_blames_no_rule_until_the_team_insists(starter):
    add_rules(starter, "900 S1 Zoot speaks !")
    async with opened(starter) as app:
        await app.press("f3", "n", "enter")
        assert "no objection" in app.screen
        assert "rule:" not in app.screen
        await app.press("enter")
        assert "likeliest rule: S1 → Zoot speaks !" in app.screen


def test_with_nothing_to_check_against_only_the_narrowest_fix_is_offered(tmp_path, cgw):
    rules = "3 ROOT NP VP .; 1 ROOT Aux NP VP ?; 1 NP the N; 1 N cat; 1 N dog; 1 VP Past"
    rules += "; 1 VP Base NP; 1 Past slept; 1 Past barked; 1 Base sleep; 1 Base chase; 1 Aux did"
    command = (
        "fix",
        folder_of(tmp_path, g_gr=rules),
        "did the cat slept ?",
        "--as",
        "did the cat sleep ?",
    )
    found = json.loads(cgw(*command, "--json")[1])
    assert [each["kind"] for each in found["fixes"]] == ["split"]
    assert "unchecked" in cgw(*command, "--write")[1]
    assert load(tmp_path).parse("the cat slept .")
    assert load(tmp_path).parse("did the cat chase the dog ?")
    assert not load(tmp_path).parse("did the cat slept ?")


@pytest.mark.parametrize("kept_in", ["dev.sen", "marks"])
def test_a_fix_keeps_a_sentence_of_any_length(tmp_path, cgw, kept_in):
    rules = (
        "1 S1 NP VP .; 9 NP the N; 1 NP NP and NP; 1 NP the the N; 1 VP rides; 1 N king; 1 N horse"
    )
    folder_of(tmp_path, S1_gr=rules, dev_sen="the king rides .", cgw_toml='referee = "none"')
    if kept_in == "marks":
        store_mark(tmp_path, LONG, True)
    else:
        add_rules(tmp_path, LONG, file=kept_in)
    _, out, _ = cgw(
        "fix", tmp_path, "the the horse rides .", "--as", "the horse rides .", "--write"
    )
    assert "needs this rule" not in out
    assert load(tmp_path).score([LONG, "the king rides ."]).s1_covered == 2
