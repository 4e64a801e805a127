"""Ranks, what the instructor is told, and what feedback costs."""

import math

from tests.support.classroom import collected, files_of, plain_class, under, written
from workbench.coach.fixes.fixer import Fixer
from workbench.contest.feedback.blame import explain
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


def test_samples_with_one_fault_share_one_search(tmp_path, monkeypatch):
    new_folder(team := tmp_path / "team")
    with (team / "S1.gr").open("a") as stream:
        stream.write("1e9 S1 Arthur Arthur VP .\n")
    searched, culprit = set(), Fixer.culprit
    monkeypatch.setattr(Fixer, "culprit", lambda self: searched.add(self.words) or culprit(self))
    bad = [f"Arthur Arthur {verb} the horse ." for verb in ("rides", "has", "carries")]
    blames = explain(team, dict.fromkeys(bad, False), [], [], None).blames
    assert [(blames[text].rule.partition(" (")[0], blames[text].is_tested) for text in bad] == [
        ("S1 → Arthur Arthur VP .", True)
    ] * 3
    assert len(searched) == 1
