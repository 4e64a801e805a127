import json
import re

import pytest

from tests.support import flat
from tests.support.builders import add_rules, parsed, said, team_of
from workbench.analysis.problems.parameters import parameter_problems
from workbench.coach.blame import Blame
from workbench.coach.fault_report import find_fault
from workbench.coach.trial import Situation
from workbench.edit.brief_diff import brief_diff
from workbench.engine.sampler import sampler_of
from workbench.learn.finish import propose_finish
from workbench.learn.sample_weights import propose_sample_weights
from workbench.learn.tune import propose_tuning
from workbench.support.errors import InputError
from workbench.team.folder import load_team
from workbench.team.marks import read_marks


def samples(team, count=500):
    return [words for words in sampler_of(team.s1).draw(range(count), seed=3).sentences if words]


def share_of_english(team):
    drawn = samples(team, 1000)
    return sum(map(flat.is_english, drawn)) / len(drawn)


def says(team, *sentences):
    return parsed(team, [*map(said, sentences)]).tolist()


def fixes_for(team, sentence, marks=(), **given):
    return find_fault(Situation(team, dict(marks)), said(sentence), **given).with_fixes().fixes


def folder_with(root, rules, sentences="Arthur rides the king .", settings=""):
    for name, text in (("S1.gr", rules), ("dev.sen", sentences), ("cgw.toml", settings)):
        (root / name).write_text(text.replace("; ", "\n") + "\n")
    return root


def assert_mended(before, after, has_error):
    assert any(map(has_error, samples(before)))
    assert [*filter(has_error, samples(after))] == []
    good = [*filter(flat.is_english, samples(before, 2000))]
    assert len(good) > 100
    assert parsed(after, good).all()
    assert not parameter_problems(after)
    assert all(
        comment in after.texts["S1.gr"] for comment in re.findall("#.*", before.texts["S1.gr"])
    )


def mended(team, has_error):
    """A fix mends the lines where it has seen the fault, so a few may be needed."""
    for _ in range(4):
        if bad := sorted(filter(has_error, samples(team)), key=len):
            alone = (w for w in bad if sum(each(w) for each in flat.ERRORS) == 1)
            fix = next(fix for words in alone for fix in fixes_for(team, " ".join(words)))
            assert fix.trial.lines_added <= 12
            team = fix.trial.team
    return team


@pytest.mark.parametrize("sentence", flat.FAULTS)
@pytest.mark.parametrize("grammar", flat.FLAT)
def test_fixes_end_one_kind_of_error_in_a_flat_grammar(grammar, sentence):
    team = team_of(flat.FLAT[grammar])
    fixed = mended(fixes_for(team, sentence)[0].trial.team, flat.FAULTS[sentence])
    assert_mended(team, fixed, flat.FAULTS[sentence])
    assert_in_columns(fixed)
    assert not re.search(r"\d", " ".join(fixed.s1.by_lhs.keys() - team.s1.by_lhs.keys()))


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("grammar", flat.FLAT)
def test_the_three_fixes_build_on_each_other(grammar, step):
    before = team = team_of(flat.FLAT[grammar])
    for has_error in list(flat.FAULTS.values())[::step]:
        team = mended(team, has_error)
    for has_error in flat.FAULTS.values():
        assert_mended(before, team, has_error)


def test_agreement_is_written_as_a_person_would():
    fix = fixes_for(team_of(flat.SHORTHAND), "the king drink .")[0]
    text = " ".join(fix.changes["S1.gr"].split())
    assert fix.title == "Make NP and V agree in number"
    assert "?n = sg | pl # number" in text
    assert "S1 -> NP[?n] V[?n] (NP) (PP) . # a statement" in text
    assert "base" not in text


def test_a_brief_diff_shows_the_point_first_and_sums_up_the_renames():
    team = team_of(flat.ONE_TAG_EACH)
    agree = brief_diff(fixes_for(team, "the king drink .")[0].diff(), fold_renames=True)
    assert agree[1] == "+ ?n = sg | pl # number"
    assert "+ 1 S1 -> NP[?n] VP[?n] . # a statement" in agree[2:4]
    assert "Noun to Noun[…]" in agree[-1]
    split = fixes_for(team, "Arthur migrates the king .")[0]
    assert brief_diff(split.diff(), fold_renames=True)[1:] == [
        "+ 6 VerbT -> {drinks | drink | rides | ride | carries | carry}",
        "+ 2 VP VerbT NP",
    ]
    assert brief_diff("+++ S1.gr\n-1 NP Det\n-1 A b\n+0.1 NP Det\n+1  A b", fold_renames=True) == [
        "S1.gr:",
        "+ 0.1 NP Det",
        "- 1 NP Det",
    ]


SMALL = (
    "1 START S1; 1 S1 NP Verb NP .; 3 NP Det Noun; 2 NP Arthur; 1 NP Noun Det  # backwards; "
    "1 Det the; 1 Det a; 1 Noun king; 1 Noun horse; 1 Verb rides; 1 Verb carries"
)
BACKWARDS = "king the rides Arthur ."


def test_a_rule_that_no_good_sentence_needs_is_removed():
    team = team_of(SMALL)
    fix = fixes_for(team, BACKWARDS)[0]
    assert fix.kind == "remove"
    assert "# 1 NP Noun Det  # backwards" in fix.changes["S1.gr"]
    assert says(team.edited(fix.changes), BACKWARDS, "the king rides Arthur .") == [False, True]


def test_a_class_is_split_under_a_name_that_says_what_it_is(starter):
    add_rules(starter, "1 VP VerbT")
    fixed = fixes_for(load_team(starter), "Arthur covers .")[0].trial.team
    assert ("VP", ("VerbI",)) in fixed.s1.sources
    assert says(fixed, "Zoot covers .", "Zoot rides .", "Zoot covers Patsy .") == [
        False,
        True,
        True,
    ]


def test_a_fix_of_over_twelve_lines_is_left_to_the_team():
    long = "; ".join(f"1 NP the {'tiny ' * n}Noun" for n in range(14))
    team = team_of(
        f"1 START NP rides NP .; {long}; 5 NP he; 5 NP him; 1 Noun king", "he rides him ."
    )
    report = find_fault(Situation(team, {}), said("he rides he .")).with_fixes()
    assert (report.fault.kind, report.fixes) == ("case", [])
    assert "over 12 lines" in report.no_fix


def test_a_word_loses_a_tag_that_it_should_not_have():
    team = team_of(SMALL.replace("1 NP Noun Det  # backwards", "1 Noun rode"))
    assert fixes_for(team, "the rode rides Arthur .")[0].title == "Take the tag Noun from rode"


@pytest.mark.parametrize("as_dev", [True, False])
def test_every_fix_keeps_the_dev_and_thumbs_up_sentences(as_dev):
    kept = "Arthur rides ."
    team = team_of(f"{SMALL}; 1 S1 NP Verb .", kept if as_dev else "")
    fixes = fixes_for(team, "Arthur carries .", {} if as_dev else {kept: True})
    assert fixes
    assert all(says(team.edited(fix.changes), kept) == [True] for fix in fixes)


def test_where_nothing_is_safe_the_team_is_shown_the_rule_and_no_fix():
    team = team_of(SMALL, "king the carries king the .; king the rides Arthur .")
    report = find_fault(Situation(team, {}), said("Arthur rides king the .")).with_fixes()
    assert report.place.startswith("NP → Noun Det")
    assert report.fixes == []
    assert "No safe fix" in report.no_fix


def test_a_dev_sentence_or_one_that_s1_never_says_gets_no_fix():
    situation = Situation(team_of(SMALL, BACKWARDS), {})
    for sentence, why in ((BACKWARDS, "dev sentences"), ("the the .", "does not say")):
        report = find_fault(situation, said(sentence)).with_fixes()
        assert report.fixes == []
        assert why in report.no_fix


@pytest.mark.parametrize("given", [{"correction": "the king rides Arthur ."}, {"span": (0, 2)}])
def test_with_no_referee_the_team_shows_the_fault(tmp_path, given):
    folder_with(tmp_path, SMALL, "Arthur carries a horse .", 'referee = "none"')
    team = load_team(tmp_path)
    report = find_fault(
        Situation(team, {}), said(BACKWARDS), said(given.get("correction", "")), given.get("span")
    )
    assert report.fault.begin == 0
    assert report.fault.end == 2
    fixed = team.edited(report.with_fixes().fixes[0].changes)
    assert says(fixed, BACKWARDS, "the king rides Arthur .") == [False, True]


def test_a_rule_is_not_blamed_for_being_common():
    team = team_of(SMALL.replace("1 NP Noun Det", "9 NP Noun Det"))
    assert Situation(team, {}).forecast.grammaticality < 0.25
    assert [*map(str, Blame(team, {}).suspects())] == ["NP → Noun Det"]


def test_cgw_fix_names_the_fault_and_writes_only_when_told_to(cgw, tmp_path):
    folder_with(tmp_path, flat.ONE_TAG_EACH)
    found = json.loads(cgw("fix", tmp_path, "the king drink .", "--json")[1])
    assert found["correction"] == "the king drinks ."
    assert found["fixes"][0]["kind"] == "agree"
    assert says(load_team(tmp_path), "the king drink .") == [True]
    assert cgw("fix", tmp_path, "the king drink .", "--as", "the king drinks .", "--write")[0] == 0
    assert says(load_team(tmp_path), "the king drink .", "the king drinks .") == [False, True]
    assert read_marks(tmp_path) == {"the king drink .": False, "the king drinks .": True}


def test_a_course_can_limit_cgw_fix(cgw, tmp_path):
    folder_with(tmp_path, flat.ONE_TAG_EACH, settings='help = "explain"')
    before = (tmp_path / "S1.gr").read_text()
    code, out, _ = cgw("fix", tmp_path, "the king drink .", "--write")
    assert code == 0
    assert '"drink" is plural' in out
    assert "[?n]" not in out
    assert (tmp_path / "S1.gr").read_text() == before
    folder_with(tmp_path, flat.ONE_TAG_EACH, settings='help = "off"')
    code, out, error = cgw("fix", tmp_path, "the king drink .")
    assert code != 0
    assert out == ""
    assert "turned this off" in error


def assert_in_columns(team):
    for paragraph in team.texts["S1.gr"].split("\n\n"):
        rules = [line for line in paragraph.split("\n") if line[:1].isdigit()]
        assert len({re.match(r"\S+ +", line).end() for line in rules}) <= 1
        starts = {("->" in line, re.match(r"\S+ +\S+ +", line).end()) for line in rules}
        assert len(starts) == len(dict(starts))


def test_tuning_for_samples_keeps_them_long_and_varied(cgw, tmp_path):
    before = load_team(folder_with(tmp_path, flat.TAGS_BY_NUMBER))
    out = cgw("tune", tmp_path, "--only", "samples", "--write")[1]
    after = load_team(tmp_path)
    assert re.search("Forecast: grammatical.*Forecast: bits/word", out, re.DOTALL)
    assert share_of_english(before) < 0.4 < 0.88 < share_of_english(after)
    assert after.s1.sources.keys() == before.s1.sources.keys()
    assert sum(map(len, samples(after))) > 0.8 * sum(map(len, samples(before)))
    assert len(set(samples(after))) > 250


def test_with_no_referee_tuning_for_samples_needs_marks(tmp_path):
    team = load_team(folder_with(tmp_path, flat.ONE_TAG_EACH, settings='referee = "none"'))
    with pytest.raises(InputError, match="thumbs-up"):
        propose_sample_weights(team, {})
    marks = {" ".join(words): flat.is_english(words) for words in samples(team, 100)}
    tuned = team.edited(propose_sample_weights(team, marks).changes)
    assert share_of_english(tuned) > share_of_english(team) + 0.05


def test_plain_tuning_costs_at_most_two_points_of_grammaticality():
    """The text is half plural, and the rare plurals are all that keeps these samples good."""
    rules = re.sub(
        r"(?m)^1(  \w+ +(ants|coconuts|strangers|them|they|drink|ride|carry|migrate|him|her))$",
        r"0.02\1",
        flat.ONE_TAG_EACH,
    )
    text = [f"the {n} {v} ." for n in ("ants", "strangers") for v in ("drink", "ride", "migrate")]
    text += [f"the {n} {v} ." for n in ("king", "horse") for v in ("drinks", "rides", "migrates")]
    team = team_of(rules, "; ".join(text))
    proposal = propose_tuning(team)
    assert "cross-validation" not in proposal.notes[0]
    assert share_of_english(team.edited(proposal.changes)) >= share_of_english(team) - 0.02


def test_finishing_trains_s2_and_makes_bad_samples_rare(starter):
    with (starter / "S1.gr").open("a") as stream:
        stream.write("10 NP Noun Det\n")
    team = load_team(starter)
    proposal = propose_finish(team, {})
    before, after = (Situation(each, {}).forecast for each in (team, team.edited(proposal.changes)))
    assert before.grammaticality < 0.6 < 0.88 < after.grammaticality
    assert after.figures()["cross_entropy"] < before.figures()["cross_entropy"] - 1
    assert proposal.notes[-1] == "The check finds no error."


@pytest.mark.parametrize(
    ("line", "bad"), [("VP Vrb", "Arthur Vrb ."), ("VP Verb", "Arthur ride .")]
)
def test_a_careless_line_is_removed_and_its_words_are_not_blamed(starter, line, bad):
    past = "1 VP Past\n1 Past rode\n1 Past spoke\n1 Verb ride\n1 Verb speak\n1 Verb Past"
    past += "\n0.1 S1 they Verb ."
    team = load_team(starter)
    team = team.edited({"S1.gr": f"{team.texts['S1.gr']}{past}\n2 {line}\n"})
    situation = Situation(team, {})
    first = find_fault(situation, said(bad)).with_fixes().fixes[0]
    assert first.title.startswith(f"Remove {line.replace(' ', ' → ')}")
    assert parsed(first.trial.team, [said(bad), said("Arthur rode .")]).tolist() == [False, True]
    assert str(next(iter(situation.blame.suspects()))) == line.replace(" ", " → ")


def test_a_fix_that_leaves_another_way_says_so(cgw, starter):
    add_rules(starter, "9 NP Noun Det\n1e-9 S1 Noun Det VP .")
    err = cgw("fix", starter, "king the has the horse .", "--write")[2]
    assert says(load_team(starter), "king the has the horse .") == [True]
    assert "S1 can still say the sentence in another way. Run this again" in err
