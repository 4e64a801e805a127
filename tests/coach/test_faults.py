"""The kind of fault, and the line that lets it in."""

import json
import shutil

import pytest

from tests.support.builders import DATA, add_rules, folder_of, said, team_of
from workbench import load
from workbench.coach.fault_report import find_fault
from workbench.coach.referee import english_referee
from workbench.coach.trial import Situation
from workbench.engine.sampler import sampler_of
from workbench.support.errors import InputError
from workbench.team.folder import load_team

MISTAKES = [
    (folder, *row.split("\t"))
    for folder in (DATA / "mistakes/parameters", DATA / "mistakes/plain")
    for row in (folder / "mistakes.tsv").read_text("utf-8").splitlines()
]
GERMAN = (
    "?k = nom | akk  # Kasus; 1 S1 -> NP[nom] VI (heute) .; 1 S1 -> NP[nom] VT NP[akk] .; "
    "1 NP[?k] -> Art[?k] {König | Hund}; 1 Art[nom] -> der; 1 Art[akk] -> den; "
    "1 VI -> schläft; 1 VT -> sieht"
)


@pytest.mark.parametrize(("folder", "kind", "line"), MISTAKES, ids=[row[2] for row in MISTAKES])
def test_a_typical_mistake_is_named_with_its_line(folder, kind, line):
    sound = Situation(load_team(folder), {})
    text = f"{sound.team.texts['S1.gr']}{line}\n"
    team = sound.team.edited({"S1.gr": text})
    drawn = sampler_of(team.s1).draw(range(600), seed=9, most_words=8).sentences
    verdicts = zip(drawn, english_referee().judge(drawn), sound.parsed(drawn), strict=True)
    bad = [words for words, good, old in verdicts if words and not good and not old][:5]
    situation = Situation(team, dict.fromkeys(map(" ".join, bad), False))
    reports = [find_fault(situation, words) for words in bad]
    assert {each.place.rpartition(":")[2] for each in reports} == {f"{len(text.splitlines())})"}
    # "They are migrated" has the same line as "they are carried him", and another fault.
    assert {each.fault.kind for each in reports} - {"passive"} == {kind}


@pytest.mark.parametrize(
    ("lines", "sentence", "explanation"),
    [
        (
            ["1 VP VerbT"],
            "Arthur covers .",
            '"covers" needs an object. Line 30 of S1.gr lets any VerbT stand alone as VP.',
        ),
        (
            ["1 VP goes NP"],
            "Zoot goes the king .",
            '"goes" cannot take an object. Line 30 of S1.gr lets any NP follow "goes".',
        ),
        (
            ["1 S1 what does NP carry NP ?"],
            "what does Zoot carry the king ?",
            '"what" needs a gap to fill, such as a missing object, but what follows has none. '
            'Line 30 of S1.gr lets any NP follow "what".',
        ),
        (
            ["1 VP is had"],
            "Zoot is had .",
            '"had" has no passive. Line 30 of S1.gr lists "is had" under VP.',
        ),
        (
            ["1 VP Vrb"],
            "Zoot Vrb .",
            '"Vrb" is not an allowed word. Line 30 of S1.gr lists "Vrb" under VP.',
        ),
    ],
)
def test_a_fault_is_told_in_the_teams_terms(starter, lines, sentence, explanation):
    add_rules(starter, *lines)
    assert load(starter).fix(sentence).fault.explanation == explanation


def test_where_it_is_not_sure_it_shows_the_line_and_its_sentences_and_no_reason(starter, cgw):
    add_rules(starter, "1 VP Det Det Prep Det")
    found = json.loads(cgw("fix", starter, "Zoot the a near this .", "--json")[1])
    assert (found["fault"], found["fault_kind"], found["correction"]) == (None, None, None)
    assert found["place"] == "VP → Det Det Prep Det (S1.gr:30)"
    others = [*map(said, found["other_sentences"])]
    assert english_referee().judge(others) == [False] * 3
    assert load(starter).score(found["other_sentences"]).s1_covered == 3


def test_a_right_word_is_not_blamed_for_a_wrong_place():
    rules = "1 START NP VP .; 1 VP Verb; 1 VP Verb NP; 1 NP Zoot; 1 NP Arthur; 1 Verb suggests"
    team = team_of(f"{rules}; 1 Verb covers; 1 Verb rides; 1 Verb drinks")
    assert find_fault(Situation(team, {}), said("Zoot suggests .")).place == "VP → Verb (S1.gr:2)"


@pytest.fixture
def german(tmp_path):
    (tmp_path / "referee").mkdir()
    folder_of(tmp_path / "referee", S1_gr=GERMAN)
    rules = "1 START NP V .; 1 START NP sieht NP .; 1 NP Art König; 1 Art der; 1 Art den"
    return folder_of(
        tmp_path, S1_gr=f"{rules}; 1 V schläft; 1 V sieht", cgw_toml='referee = "referee"'
    )


def test_another_referee_names_the_two_values(german):
    fault = load(german).fix("den König schläft .").fault
    assert fault.kind == "Kasus"
    assert fault.explanation.startswith('"den" is akk, but in this place it has to be nom. Line ')
    assert fault.correction == said("der König schläft .")


def test_another_referee_may_list_faults_of_its_own(german):
    assert load(german).fix("der König sieht .").fault is None
    shutil.copytree(german / "referee", german / "second")
    (german / "cgw.toml").write_text('referee = "second"\n', "utf-8")
    listed = """[[fault]]
        kind = "Objekt"
        rule = "S1 -> NP[nom] *VT ."
        says = '"$phrase" braucht ein Objekt'"""
    (german / "second/faults.toml").write_text(listed, "utf-8")
    assert (
        load(german).fix("der König sieht .").fault.explanation[:26] == '"sieht" braucht ein Objekt'
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[fault]\n", "line 1"),
        ('[[fault]]\nkind = "a"\nsays = "b"\nrule = "S1 -> *Vx ."', "the referee has no Vx"),
        ('[[fault]]\nkind = "a"\nsays = "b"\nrule = "S1 -> VT ."', "no * marks"),
        ('[[fault]]\nkind = "a"\nrule = "S1 -> *VT ."', "says is missing"),
    ],
)
def test_a_broken_list_of_faults_is_named(german, text, cause):
    (german / "referee/faults.toml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=r"faults\.toml cannot be used") as raised:
        load(german).fix("den König schläft .")
    assert cause in str(raised.value)


def test_optional_parts_of_another_referees_line_are_said_to_be_optional(german):
    (german / "S1.gr").write_text("1 START der König sieht den König .\n", "utf-8")
    (construction,) = load(german).explain("der König schläft .", 0).constructions
    assert "NP VI (heute) . where ( ) is optional" in construction.explanation
