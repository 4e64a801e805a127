"""Ranks, what the instructor is told, and what feedback costs."""

import html
import math
import re
from types import SimpleNamespace

from tests.support.builders import add_rules
from tests.support.classroom import collected, files_of, plain_class, scored, vote_on_all, written
from workbench.contest.feedback.explanations import explain
from workbench.contest.judge.votes import count_votes
from workbench.contest.record import read_contest
from workbench.contest.score.options import ScoringOptions
from workbench.contest.score.reports import cells
from workbench.contest.score.standings import Standing, _placed
from workbench.support.files import file_stems
from workbench.team.marks import read_marks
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


def test_figures_that_rank_apart_look_different():
    scores = {"a": (761, 5.1561), "b": (759, 5.1564), "c": (500, 6.0), "d": (500, 6.0)}
    standings = [Standing(t, 1, 1, n, 1000, bits, "", {}, []) for t, (n, bits) in scores.items()]
    results = SimpleNamespace(table=_placed(standings, (1, 1, 1)), scoring=ScoringOptions())
    assert [cells(row, results)[3:5] for row in results.table] == [
        ["76.1% (1)", "5.1561 (1)"],
        ["75.9% (2)", "5.1564 (2)"],
        *[["50% (3.5)", "6.000 (3.5)"]] * 2,
    ]


def test_an_overruled_verdict_counts_and_can_be_undone(cgw, tmp_path):
    root, made, _ = collected(cgw, tmp_path, plain_class(4), "--samples", 1)
    vote_on_all(root, lambda _: False)
    (sentence,) = made.entries[2].sentences
    assert f'nearest is: "{sentence}"' in cgw("contest", "overrule", root, sentence[3:], "yes")[2]
    assert cgw("contest", "overrule", root, sentence.capitalize(), "yes")[0] == 0
    found = scored(cgw, root)
    assert (found["test_set"], found["winners"]["Grammaticality"]) == ([sentence], ["t2"])
    assert "The instructor decided 1." in (root / "results/standings.html").read_text("utf-8")
    assert "by the instructor" in (root / "results/feedback/t2/feedback.html").read_text("utf-8")
    assert read_marks(root / "results/feedback/t2") == {sentence: True}
    notes = written(root / "results/feedback/t2", {"my notes.txt": ""}) / "my notes.txt"
    cgw("contest", "overrule", root, sentence, "undo")
    assert scored(cgw, root, "--no-feedback")["test_set"] == []
    assert [*root.glob("results/feedback/**/*.*")] == [notes]


def test_the_instructors_sentences_alone_and_provisional_places(cgw, tmp_path):
    own = "el bato ve el beso ."
    written(tmp_path, {"t.sen": own, "r.csv": "student,team\nAl,t0\nBo,t1\n"})
    root, _, _ = collected(cgw, tmp_path, plain_class(2), "--roster", tmp_path / "r.csv")
    only = "--no-feedback", "--only-test-set", "--test-set", tmp_path / "t.sen"
    assert scored(cgw, root, *only, "--scores", "recall")["provisional"] is False
    assert scored(cgw, root, *only)["provisional"] is True
    heading, first, _ = (root / "results/students.csv").read_text("utf-8").splitlines()
    assert (heading.split(",")[-1], first.split(",")[-1]) == ("provisional", "True")
    vote_on_all(root, lambda _: True)
    found = scored(cgw, root, *only)
    assert found["test_set"] == [own]
    assert [(t["s1_covered"], t["test_sentences"]) for t in found["teams"]] == [(1, 1), (0, 1)]
    assert "--test-set FILE" in cgw("contest", "score", root, "--only-test-set")[2]


def test_feedback_shows_each_unjudged_sample_with_its_word_and_line(cgw, tmp_path):
    root, _, _ = collected(cgw, tmp_path, plain_class(3) | {"t0/More.gr": "\n1e9 S1 el Noun ."})
    scored(cgw, root)
    page = html.unescape((root / "results/feedback/t0/feedback.html").read_text("utf-8"))
    assert "el Noun ." in page
    assert '20 samples went to no judge. More.gr:2: "Noun" is not on the word list.' in page
    assert "Press Enter at the end of this line." in page


def test_an_outvoted_sentence_and_a_doubtful_one_get_no_rule(tmp_path):
    new_folder(team := tmp_path / "team")
    add_rules(team, "1 S1 Arthur Arthur Arthur .")
    marks = {"Arthur rides the horse .": False, "Arthur Arthur Arthur .": False}
    found = explain(team, marks, [], None).rejections
    assert "no rule is blamed" in found["Arthur rides the horse ."][0]
    assert "S1.gr" not in str(found)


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
    assert all(found[text][-1].endswith(": VP → VerbT (S1.gr:30)") for text in bad)
    assert found[bad[0]][0].startswith('"covers" needs an object.')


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
