"""Ranks, what the instructor is told, and what feedback costs."""

import math
import re

from tests.support.builders import add_rules
from tests.support.classroom import collected, files_of, plain_class, under, written
from workbench.contest.feedback.explanations import explain
from workbench.contest.judge.votes import count_votes
from workbench.contest.record import read_contest
from workbench.contest.score.standings import Standing, _placed
from workbench.support.files import file_stems
from workbench.team.new_folders import new_folder


def test_no_ballot_is_named_like_a_windows_device():
    assert list(file_stems(["Con", "Connie", "LPT1"]).values()) == ["con_", "connie", "lpt1_"]


def test_ties_share_the_mean_rank_and_the_better_place():
    scores = {"a": (9, 5, 3.0), "b": (9, 5, 3.0), "c": (9, 1, math.inf), "d": (2, 7, math.inf)}
    standings = [
        Standing(name, good, 10, covered, 10, bits, "", {}, [])
        for name, (good, covered, bits) in scores.items()
    ]
    assert [(row.standing.team, row.place, row.ranks) for row in _placed(standings, (1, 1, 1))] == [
        ("a", 1, (2, 2.5, 1.5)),
        ("b", 1, (2, 2.5, 1.5)),
        ("d", 3, (4, 1, 3.5)),
        ("c", 4, (2, 4, 3.5)),
    ]


def test_students_names_do_not_reach_the_projector_unannounced(cgw, tmp_path):
    files = under("Jane Doe_1_assignsubmission_file_/", files_of(0)) | under("owls/", files_of(1))
    files |= under("libo_2_3_", files_of(2))
    report = collected(cgw, tmp_path / "bare", files)[2]
    assert "may be students' own: Jane Doe and libo." in report
    roster = written(tmp_path, {"r.csv": "Jane Doe,ants\nAl Wu,owls\nBo Li,bats\n"}) / "r.csv"
    assert "WARNING" not in collected(cgw, tmp_path / "listed", files, "--roster", roster)[2]


def test_a_late_team_and_its_ballots(cgw, tmp_path):
    root, _, _ = collected(cgw, tmp_path, plain_class(4), "--samples", 2)
    report = cgw("contest", "add", root, written(tmp_path / "late", files_of(4)))[1]
    assert "late gets no ballot" in report
    first = min(root.glob("ballots/late/*")).name
    missing = count_votes(root, read_contest(root)).missing
    assert f"and ballots/late/{first}: 0 of" in missing[first.removesuffix("-late.csv")]


def test_a_late_starter_is_no_copy_of_the_other_starters(cgw, tmp_path):
    for folder in ("teams/a", "teams/b", "late"):
        new_folder(tmp_path / folder)
    root, made, _ = collected(cgw, tmp_path, {}, "--judges", "x,y,z")
    assert cgw("contest", "add", root, tmp_path / "late")[0] == 0
    assert read_contest(root).entries[-1].flags == made.entries[0].flags != []


def test_feedback_blames_one_rule_for_one_fault_and_gives_the_reason(tmp_path):
    new_folder(team := tmp_path / "team")
    add_rules(team, "1 VP VerbT")
    bad = [f"Arthur {verb} ." for verb in ("covers", "carries")]
    found = explain(team, dict.fromkeys(bad, False), [], None).rejections
    assert [found[text].rule for text in bad] == ["VP → VerbT (S1.gr:30)"] * 2
    assert found[bad[0]].explanation.startswith('"covers" needs an object.')


def test_feedback_names_a_missing_word_as_a_missing_word(tmp_path, cgw):
    cgw("new", team := tmp_path / "team", "--from", "english")
    gone = re.compile(r"(?m)^.* -> (the|his|they|could|coconuts)\n")
    (team / "Vocab.gr").write_text(gone.sub("", (team / "Vocab.gr").read_text("utf-8")), "utf-8")
    missed = ["they ride because he could speak .", "do coconuts carry his horse ?"]
    assert explain(team, {}, missed, None).misses == {
        "Missing words": [
            (missed[1], 'the word "coconuts"; a tag for "his"'),
            (missed[0], 'the word "could"; a tag for "they"'),
        ]
    }
