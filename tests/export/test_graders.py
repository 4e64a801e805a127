"""Exports for a course, read as its commands read them and with none of our reader or parser."""

import math
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache

import pytest
from pytest import approx

from tests.support.builders import QUESTIONS, add_rules, team_folder, team_of
from workbench.analysis.scores import score_team
from workbench.export.folder import export_for
from workbench.export.graders import GRADERS
from workbench.support.errors import InputError
from workbench.team import settings
from workbench.team.folder import load_team
from workbench.team.new_folders import new_folder

THREE = ["S1.gr", "S2.gr", "Vocab.gr"]
FIVE = ["Top.gr", "S1.gr", "S1_Vocab.gr", "S2.gr", "S2_Vocab.gr"]
SCORED_FROM = {"mit": "START", "stanford": "START", "jar": "START", "sfu": "TOP"}
S1_FROM = {
    "mit": (["S1.gr", "S1_Vocab.gr"], "S1"),
    "stanford": (THREE, "S1"),
    "jar": (THREE, "S1"),
    "sfu": (["S1.gr", "Vocab.gr"], "TOP"),
}
FILES = {
    "mit": [*FIVE, "base-set.sen", "allowed_words"],
    "stanford": [*THREE, "dev.sen", "allowed_words"],
    "jar": [*THREE, "dev.sen", "allowed_words"],
    "sfu": [*THREE, "example_sentences.txt", "allowed_words.txt"],
}
AFTER_ARROW = r"(?!e\b)[^\s(){}|]+"
BINARY_LINE = r"(\d+)\t(\S+)\t(\S+(?: \S+)?)\n"
LINES = {
    "mit": r"([\d.]+)\t(\S+)\t(\S+(?: \S+)*)\n",
    "stanford": rf"([\d.]+)\t(\S+)\t-> ({AFTER_ARROW}(?: {AFTER_ARROW})*)\n",
    "jar": BINARY_LINE,
    "sfu": BINARY_LINE,
}
BACKOFF = "1 S2 W; 1 S2 W S2; 1 W ants; 1 W ride; 1 W Holy Grail"
MIX = "3 START S1; 1 START S2; "

every_course = pytest.mark.parametrize("course", list(FILES))


def read(folder, course, files=None):
    """Probabilities by left side and right side."""
    weights = defaultdict(dict)
    for path in [folder / name for name in files] if files else folder.glob("*.gr"):
        for line in path.read_text("utf-8").splitlines(True):
            weight, lhs, rhs = re.fullmatch(LINES[course], line).groups()
            assert tuple(rhs.split()) not in weights[lhs]
            weights[lhs][tuple(rhs.split())] = float(weight)
    if LINES[course] == BINARY_LINE:
        pairs = (rhs for options in weights.values() for rhs in options if rhs[1:])
        assert all(symbol in weights for rhs in pairs for symbol in rhs)
    return {
        lhs: {rhs: weight / sum(options.values()) for rhs, weight in options.items()}
        for lhs, options in weights.items()
    }


def probability(rules, start, words, combine=sum):
    @cache
    def spans(symbols, low, high):
        first, rest = symbols[0], symbols[1:]
        if rest:
            heads = ((cut, spans((first,), low, cut)) for cut in range(low + 1, high))
            return combine([0, *(head * spans(rest, cut, high) for cut, head in heads if head)])
        if first not in rules:
            return high == low + 1 and words[low] == first
        return combine([p * spans(rhs, low, high) for rhs, p in rules[first].items()])

    return spans((start,), 0, len(words))


def sampled_words(rules, start):
    seen, pending = {start}, [start]
    while pending:
        new = {symbol for rhs in rules.get(pending.pop(), ()) for symbol in rhs} - seen
        seen |= new
        pending += new
    return seen - rules.keys()


def stated_figure(report):
    return float(re.search(r"will print a cross-entropy of (\S+)", "\n".join(report))[1])


def check_export(team, out, course):
    """Returns the report, and the words of the course's S1 samples."""
    report = export_for(team, out, course)
    rules, best = read(out, course), course in ("jar", "sfu")
    sentences = [line.split() for line in (out / FILES[course][-2]).read_text().splitlines()]
    log2_probs = [
        math.log2(probability(rules, SCORED_FROM[course], words, max if best else sum))
        for words in sentences
    ]
    figure, ours = -sum(log2_probs) / sum(map(len, sentences)), score_team(team)
    assert figure == approx(ours.best_parse_cross_entropy if best else ours.cross_entropy, abs=0.01)
    assert stated_figure(report) == approx(-figure if course == "sfu" else figure, abs=6e-4)
    files, start = S1_FROM[course]
    s1 = read(out, course, files)
    assert [probability(s1, start, words) > 0 for words in sentences] == [
        each.s1 for each in ours.sentences
    ]
    return "\n".join(report), sampled_words(s1, start)


def with_few_sentences(team):
    few = "".join(sentence.text + "\n" for sentence in team.sentences[:12:3])
    return team.edited({team.layout.sentence_file: few})


def written(folder, **texts):
    folder.mkdir()
    for name, text in texts.items():
        file = folder / (name if "." in name else f"{name}.gr")
        file.write_text(text.replace("; ", "\n") + "\n")
    return load_team(folder)


@every_course
@pytest.mark.parametrize("name", ["starter", "english"])
def test_the_shipped_grammars(tmp_path, name, course):
    new_folder(tmp_path / "team", name)
    team = with_few_sentences(load_team(tmp_path / "team"))
    report, words = check_export(team, tmp_path / "out", course)
    assert {path.name for path in (tmp_path / "out").iterdir()} == set(FILES[course])
    assert words <= team.allowed_words
    assert "Warning" not in report


OWN_STRANGERS = {
    "arrows": set(),
    "teammates": set(),
    "tabbed-parts": set(),
    "three-files": set(),
    "stale-grammar": {"Count", "HAS_done", "W"},
    "new-tags": {"dives", "young"},
}


@pytest.mark.parametrize(
    ("name", "strangers", "course"),
    [
        *((name, words, course) for name, words in OWN_STRANGERS.items() for course in FILES),
        # Real teams add size, so each goes only to a course that must change its layout.
        ("stanford-a", set(), "mit"),
        ("mit-a", {"PHAVE_inf", "P", "VerbT_pl_bar"}, "sfu"),
        ("mit-a", {"PHAVE_inf", "P", "VerbT_pl_bar"}, "stanford"),
        ("michigan-a", {"doing", "done"}, "jar"),
    ],
)
def test_teams_from_other_courses(tmp_path, name, strangers, course):
    team = load_team(team_folder(name))
    team = team if name in OWN_STRANGERS else with_few_sentences(team)
    report, words = check_export(team, tmp_path, course)
    assert words - team.allowed_words == strangers
    assert set(re.findall(r"(\S+) \(\w+\.gr:\d+\)", report)) == strangers


def test_a_trained_and_tuned_team(cgw, copy_of, tmp_path):
    folder = copy_of("arrows")
    add_rules(folder, *QUESTIONS, file="dev.sen")
    for command, file in (("backoff", folder / "S2.gr"), ("tune", folder / "S1.gr")):
        before = file.read_bytes()
        assert cgw(command, folder, "--write")[0] == 0
        assert file.read_bytes() != before
    team = with_few_sentences(load_team(folder))
    for course in FILES:
        assert check_export(team, tmp_path / course, course)[1] <= team.allowed_words


@every_course
@pytest.mark.parametrize(
    ("rules", "backoff"),
    [
        (MIX + "1 S1 -> {ants | Holy Grail} ride (ants); 1 S1 N ride; 1 N ants", BACKOFF),
        ("3 START S1; 1 START Net; 1 S1 ants ride; 1 S1 Holy Grail", BACKOFF.replace("S2", "Net")),
        ("3 TOP N ride; 1 TOP S2; 1 N ants; 1 N Holy Grail; 1 S2 ride", BACKOFF),
        (MIX + "1 S1 N|(x) e; 1 N|(x) e-N; 1 e-N ants; 1 e-N Holy Grail; 1 e ride", BACKOFF),
        (MIX + "1 S1 ants ride; 1 S1 Holy Grail; 0 S1 S2; 1 Unused S2", BACKOFF),
    ],
    ids=["ambiguous", "renamed backoff", "no S1", "names like shorthand", "harmless leaks"],
)
def test_small_grammars(tmp_path, rules, backoff, course):
    team = team_of(rules, "ants ride; ride Holy Grail ants", S2=backoff)
    assert check_export(team, tmp_path, course)[1] == {"ants", "ride", "Holy", "Grail"}


@every_course
def test_tags_that_s1_and_s2_pool_stay_apart_for_sampling(tmp_path, course):
    team = written(
        tmp_path / "team",
        Top=MIX,
        S1="1 S1 N ride",
        S1_Vocab="3 N ants; 1 N kings",
        S2="1 S2 N; 1 S2 N S2",
        S2_Vocab="4 N ants; 1 N ride; 1 N snakes",
        **{"dev.sen": "ants ride; ride snakes"},
    )
    report, words = check_export(team, tmp_path / "out", course)
    assert words == {"ants", "kings", "ride"}
    files, start = S1_FROM[course]
    s1 = read(tmp_path / "out", course, files)
    assert probability(s1, start, ["ants", "ride"]) == approx(0.75)
    assert ("both define N." in report) == (course in ("stanford", "jar"))


@every_course
def test_no_sentences_and_a_start_symbol_of_another_name(tmp_path, course):
    export_for(team_of("1 ROOT N dive; 1 N otters; 3 N herons"), tmp_path, course)
    assert {path.name for path in tmp_path.iterdir()} == set(FILES[course][:-2])
    for files, start in [(None, SCORED_FROM[course]), S1_FROM[course]]:
        assert probability(read(tmp_path, course, files), start, ["otters", "dive"]) == approx(0.25)


@pytest.mark.parametrize(
    ("course", "expected"),
    [
        ("stanford", "25% of its samples will come from S2"),
        # The jar raises e, and not 2, to the power log2(p).
        ("jar", f"{100 / (1 + math.exp(math.log2(3))):.3g}% of its samples will come from S2"),
        ("mit", "All of its samples will come from S1"),
        ("sfu", "All of its samples will come from S1"),
    ],
)
def test_the_backoffs_share_of_the_samples(tmp_path, course, expected):
    team = team_of(MIX + "1 S1 ants ride", S2=BACKOFF)
    assert expected in "\n".join(export_for(team, tmp_path, course))


def test_a_word_that_is_not_allowed_is_reported_with_its_share(tmp_path):
    team = team_of("1 START N N; 9 N ants; 1 N Nuon", "ants ants", "ants")
    report = "\n".join(export_for(team, tmp_path, "mit"))
    assert "19% of S1's samples will hold a word that is not allowed: Nuon (S1.gr:3)" in report


def test_a_runaway_is_judged_by_the_samplers_own_weights(tmp_path):
    team = team_of("1 START S1; 4 S1 S1 S1; 2 S1 ants; 2 S1 ride; 1 S1 king")
    assert "never end" not in "\n".join(export_for(team, tmp_path / "mit", "mit"))
    assert "never end" in "\n".join(export_for(team, tmp_path / "jar", "jar"))


def test_each_graders_way_with_sentences_that_it_cannot_score(tmp_path):
    rules = "1 START ants ride; 3 START ants ate"
    skipped = export_for(team_of(rules, "ants ride; ants ate"), tmp_path / "a", "jar")
    assert stated_figure(skipped) == 1
    failed = export_for(team_of(rules, "ants ride; ride ants"), tmp_path / "b", "sfu")
    assert stated_figure(failed) == approx(-(2 + 1073) / 4)
    unknown = export_for(team_of(rules, "ants ride; ants fly"), tmp_path / "c", "sfu")
    assert "stop with an error at dev.sen:2" in "\n".join(unknown)


@pytest.mark.parametrize(
    ("rules", "course", "message"),
    [
        ("1 START a; 1 START { a }", "stanford", "S1.gr:2: .* { is a word"),
        ("1 START a; 1 START e-mail", "stanford", "S1.gr:2: .* e-mail is a word"),
        ("1 START a; 1 START TOP", "sfu", "S1.gr:2: .* TOP is a word"),
        ("1 START S1; 1 S1 a S1", "mit", "S1.gr:2: S1 can never finish"),
        ("1 START a", "yale", "no grader yale"),
    ],
)
def test_what_a_grader_cannot_hold_is_refused(tmp_path, rules, course, message):
    with pytest.raises(InputError, match=message):
        export_for(team_of(rules), tmp_path / "out", course)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("options", [(), ("--for", "jar")])
@pytest.mark.parametrize("rule", ["0.000001 S1 S2", "1 NP START"])
def test_a_rule_from_s1_into_the_backoff_is_refused(cgw, starter, tmp_path, rule, options):
    add_rules(starter, rule)
    line = len((starter / "S1.gr").read_text().splitlines())
    code, _, error = cgw("export", starter, tmp_path / "out", *options)
    assert code == 2
    assert re.search(f"S1.gr:{line}: .* into the backoff", error)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("options", [(), ("--for", "jar")])
def test_a_backup_file_stops_the_export_until_it_is_renamed(cgw, starter, tmp_path, options):
    add_rules(starter, "1 S1 NP NP", file="S1 old.gr")
    code, _, error = cgw("export", starter, tmp_path / "out", *options)
    assert code == 2
    assert re.search(r"S1 old\.gr: .*\.bak", error)
    (starter / "S1 old.gr").rename(starter / "S1 old.gr.bak")
    assert cgw("export", starter, tmp_path / "out", *options)[0] == 0


def test_the_course_is_remembered_and_the_other_options_override_it(cgw, starter, tmp_path):
    assert cgw("export", starter, tmp_path / "a", "--for", "sfu")[0] == 0
    assert load_team(starter).layout.grader == "sfu"
    cgw("export", starter, tmp_path / "b")
    assert {path.name for path in (tmp_path / "b").iterdir()} == set(FILES["sfu"])
    cgw("export", starter, tmp_path / "c", "--form", "plain")
    assert load_team(tmp_path / "c").start == "START"


def test_a_source_that_cannot_be_written_is_still_exported(cgw, starter, tmp_path, monkeypatch):
    def refuse(*_):
        raise InputError("cgw.toml could not be saved")

    monkeypatch.setattr("workbench.team.settings.save_texts", refuse)
    code, _, error = cgw("export", starter, tmp_path / "out", "--for", "jar")
    assert code == 0
    assert "give --for jar again" in error
    assert (tmp_path / "out/S1.gr").exists()


@pytest.mark.parametrize("option", [("--form", "plain"), ("--layout", "five"), ("--start", "TOP")])
def test_a_course_cannot_go_with_the_other_options(cgw, starter, tmp_path, option):
    code, _, error = cgw("export", starter, tmp_path / "out", "--for", "mit", *option)
    assert code == 2
    assert f"cannot go with {option[0]}" in error


def test_the_settings_accept_exactly_these_graders():
    assert tuple(GRADERS) == settings.GRADERS


def test_the_list_of_graders_loads_without_numpy():
    code = "import sys, workbench.export.graders; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
