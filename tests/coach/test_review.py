"""The review of an edit."""

import json
import shutil

import pytest

from benchmarks.reviews import is_a_plain_yes, names_it, with_line
from tests.support.builders import DATA, add_rules, replace_in, said
from tests.support.reference import nltk_parses
from workbench import load, loads
from workbench.coach.trial import Situation
from workbench.team.folder import load_team
from workbench.team.marks import store_mark

FOLDERS = sorted((DATA / "mistakes").iterdir())
# Its first reading is of a fault in number, which is false, so no kind is named.
UNNAMED = "1 S1 -> why DP[?n,nom] DoAux[?n] Pred[bare] ?"


def rows(folder, name):
    return (folder / name).read_text("utf-8").splitlines() if (folder / name).exists() else []


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_typical_mistakes_are_named_and_sound_lines_get_a_yes(folder):
    sound = Situation(load_team(folder), {})
    mistakes = [row.split("\t") for row in rows(folder, "mistakes.tsv") if UNNAMED not in row]
    assert [line for kind, line in mistakes if not names_it(with_line(sound, line), kind)] == []
    assert [x for x in rows(folder, "sound.txt") if not is_a_plain_yes(with_line(sound, x))] == []


def test_a_doubtful_reason_is_left_out():
    (fault,) = with_line(Situation(load_team(DATA / "mistakes/own-names"), {}), UNNAMED).faults
    assert (fault.kind, fault.line) == (None, 39)


@pytest.fixture
def edited(starter):
    return shutil.copytree(starter, starter.with_name("edited"))


def test_compare_gives_sentences_that_only_one_side_says(starter, edited, cgw):
    replace_in(edited / "S1.gr", "1   NP    Proper", "1   NP    Noun")
    found = json.loads(cgw("compare", starter, edited, "--json")[1])
    old, new = (load_team(folder).s1 for folder in (starter, edited))
    for name, has, lacks in (("now_says", new, old), ("no_longer_says", old, new)):
        sentences = [said(text) for text in found[name][:5]]
        assert [(nltk_parses(has, s), nltk_parses(lacks, s)) for s in sentences] == [
            (True, False)
        ] * 5
    (fault,) = found["faults"]
    assert (fault["file"], fault["line"], fault["kind"]) == ("S1.gr", 16, "missing-determiner")
    assert fault["example"] == found["now_says"][0]
    assert found["no_longer_says"][0] == "Arthur is the king ."


@pytest.mark.parametrize(
    ("lines", "verdict", "words"),
    [
        (["# only a comment", "7 NP Proper"], "note", "the same sentences"),
        (["1 Question does NP"], "note", "does not use Question yet"),
        (["1 VP ___ NP"], "unsure", "Line 30 of S1.gr: ___ is a blank."),
        (["1 VP Verb"], "unsure", "Verb has no words yet"),
        (["?n = sg | pl", "1 S1 NP[?n] VP !"], "unsure", "->"),
        (["?n = sg | pl", "1 VP -> VerbT NP[?n]"], "unsure", "The rules for NP have no value"),
        (["30 NP NP near NP"], "wrong", "never end"),
    ],
)
def test_the_first_remark(starter, edited, lines, verdict, words):
    add_rules(edited, *lines)
    remarks = load(starter).compare(load(edited)).remarks
    assert remarks[0].verdict == verdict
    assert words in " ".join(each.text for each in remarks)


def test_a_sound_line_is_not_blamed_for_an_old_fault_or_for_its_neighbour(starter, edited):
    for folder in (starter, edited):
        add_rules(folder, "10 NP Noun")
    add_rules(edited, "1 S1 NP VP !", "1 VP goes NP")
    review = load(starter).compare(load(edited))
    assert [(each.line, each.kind) for each in review.faults] == [(32, "extra-object")]


def test_a_mend_is_told_what_it_stopped_and_what_is_left(starter, edited):
    add_rules(starter, "1 VP -> {goes | migrates} NP")
    add_rules(edited, "1 VP Motion NP", "1 Motion goes")
    first, second = load(starter).compare(load(edited)).remarks
    assert first.text.startswith("S1 still says")
    assert "migrates" in second.text
    assert second.verdict == "right"


def test_a_sound_phrase_in_the_wrong_place_is_blamed_on_the_line_that_puts_it_there(
    starter, edited
):
    add_rules(edited, "1 Wish -> NP {ride | carry} NP", "1 VP -> {knows | suggests} that Wish")
    (fault,) = load(starter).compare(load(edited)).faults
    assert (fault.line, fault.kind) == (31, None)
    assert "though it can in" in fault.explanation


def test_a_right_tag_in_a_wrong_use_names_both_lines(starter, edited):
    for folder in (starter, edited):
        add_rules(folder, "1 S1 they Plural NP .", "1 S1 do they Plural NP ?", "1 Plural ride")
    add_rules(edited, "1 Plural rode")
    (fault,) = load(starter).compare(load(edited)).faults
    assert (fault.line, fault.kind) == (33, "verb-form")
    assert "(S1.gr:31)" in fault.explanation


@pytest.mark.parametrize(
    ("words", "line", "kind"),
    [
        (["1 They they"], "2 NP They", {"number", "case"}),
        (["1 Do -> {do | does}", "1 Plain ride"], "1 S1 Do NP Plain ?", {"number"}),
        (
            ["1 En -> {carried | covered}", "1 Perfect En NP"],
            "1 VP -> is {NP | PP | weary | tiny | Perfect}",
            {"extra-object"},
        ),
    ],
)
def test_the_line_just_written_is_blamed_before_those_that_it_brings_into_use(
    starter, edited, words, line, kind
):
    for folder in (starter, edited):
        add_rules(folder, *words)
    add_rules(edited, line)
    first = load(starter).compare(load(edited)).faults[0]
    assert first.line == 30 + len(words)
    assert first.kind in kind


def test_a_symbol_with_the_right_value_is_not_blamed(starter, edited):
    rules = ["?n = sg | pl", "1 S1 -> Doer[?n] rode .", "1 N[sg] Noun"]
    for folder in (starter, edited):
        add_rules(folder, *rules, "1 Doer[?n] -> Det N[?n]", "1 Nouns -> {ants | snakes}")
    add_rules(edited, "1 N[pl] Nouns")
    (fault,) = load(starter).compare(load(edited)).faults
    assert (fault.line, fault.kind) == (33, "number")


def test_a_line_that_gives_no_rule_does_not_make_its_symbol_a_word(starter):
    replace_in(starter / "S1.gr", "1   VP    VerbT NP", "?n = sg | pl\n1 VP -> VT[?n] NP")
    assert [each.code for each in load(starter).check() if each.severity == "error"][:1] == [
        "parameter"
    ]
    assert not any("VP has no rules" in each.message for each in load(starter).check())


def test_with_no_referee_the_team_marks_the_sentences(starter, edited):
    for folder in (starter, edited):
        (folder / "cgw.toml").write_text('referee = "none"')
    add_rules(edited, "1 VP VerbT")
    review = load(starter).compare(load(edited))
    assert (review.faults, [each.verdict for each in review.remarks]) == ([], ["note"])
    store_mark(edited, " ".join(review.now_says[0]), False)
    assert load(starter).compare(load(edited)).faults[0][:3] == ("S1.gr", 30, None)


def test_new_names_alone_change_nothing():
    rules = "1 S1 {0} rides .\n1 {0} Arthur\n1 {0} the king\n"
    review = loads(rules.format("NP")).compare(loads(rules.format("Doer")))
    assert (review.now_says, review.no_longer_says, review.faults) == ([], [], [])


def test_a_broken_folder_is_named(starter, edited, cgw):
    add_rules(edited, "VP Verb")
    code, _, error = cgw("compare", starter, edited)
    assert code == 2
    assert f"In {edited}:\nS1.gr:30" in error
