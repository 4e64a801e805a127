"""Copies, and who did the work."""

import csv
import json
import random
import shutil

import pytest

from tests.support.builders import DATA, add_rules, team_folder
from tests.support.classroom import collected, files_of, scored, under, vote_on_all, written
from tests.support.disguises import disguised, shipped_s1, trimmed
from workbench.coach.hints.hinter import find_hints
from workbench.coach.trial import Situation
from workbench.contest.record import read_contest
from workbench.export.folder import export_for
from workbench.team import shipped
from workbench.team.folder import load_team, team_of_texts
from workbench.team.history import save_changes
from workbench.team.new_folders import new_folder

WORDS = {"allowed_words.txt": "\n".join(shipped.exercise_words())}


def copies_in(contest):
    return {e.name: " ".join(e.flags) for e in contest.entries if "copy" in " ".join(e.flags)}


def take_hints(folder, sentences):
    """Gives their number."""
    taken = 0
    for words in sentences:
        while hints := find_hints(Situation(team := load_team(folder), {}), words, 1):
            save_changes(team, hints[0].changes, "a hint", "hint")
            taken += 1
    return taken


@pytest.fixture(scope="module")
def hint_takers(tmp_path_factory):
    root = tmp_path_factory.mktemp("hints")
    for seed in range(4):
        new_folder(folder := root / f"hints{seed}")
        dev = [each.words for each in load_team(folder).sentences]
        take_hints(folder, random.Random(seed).sample(dev, len(dev) - 4 * seed))
    return root


@pytest.mark.parametrize("real", [(), ("mit-a", "mit-b", "stanford-a", "michigan-a", "tabbed-b")])
def test_every_copy_is_flagged_and_nobody_else(cgw, tmp_path, hint_takers, real):
    teams = shutil.copytree(hint_takers, tmp_path / "teams")
    for name in real:
        shutil.copytree(team_folder(name), teams / name)
    english, book = shipped_s1("english"), shipped_s1("textbook")
    files = under("renamed/", disguised(english, 1, ["Arthur rides ."]))
    files |= under("cut/", disguised(trimmed(english, 0.2), 2))
    files |= under("book/", disguised(trimmed(book, 0.15), 3))
    if real:
        files |= under("twin/", disguised(trimmed(load_team(teams / "mit-a").s1, 0.2), 4))
    written(teams, files | WORDS)
    new_folder(teams / "idle")
    new_folder(teams / "tagger")
    add_rules(teams / "tagger", "9 Noun ants", "9 Proper Camelot")
    new_folder(teams / "verbatim", "english")
    export_for(load_team(teams / "verbatim"), teams / "exported", "jar")
    export_for(load_team(teams / "hints0"), teams / "hints exported", "sfu")
    made = collected(cgw, tmp_path, {}, "--samples", 3)[1]
    expected = dict.fromkeys(["renamed", "cut", "verbatim", "exported"], "cgw's English")
    expected |= {"book": "cgw's textbook"} | ({"twin": "mit-a", "mit-a": "twin"} if real else {})
    found = copies_in(made)
    assert found.keys() == expected.keys()
    assert all(source in found[name] for name, source in expected.items())
    assert [e.name for e in made.entries if "untouched starter" in str(e.flags)] == ["idle"]


def test_hints_on_record_do_not_cover_a_paste(cgw, tmp_path, hint_takers):
    teams = shutil.copytree(hint_takers, tmp_path / "teams")
    pasted = disguised(trimmed(shipped_s1("textbook"), 0.25))["S1.gr"].split("\n")[2:]
    add_rules(teams / "hints0", *pasted)
    assert [*copies_in(collected(cgw, tmp_path, {}, "--samples", 1)[1])] == ["hints0"]


def odd_grammar(seed):
    """Twenty rules that nobody would hit on by chance."""
    dice, symbols = random.Random(seed), ["Det", "Noun", "Prep", "Proper", "VerbT"]
    rules = [f"1 S1 {' '.join(dice.choices([*symbols, 'X'], k=4))} .\n" for _ in range(10)]
    rules += [f"1 X {' '.join(dice.choices(symbols, k=2))}\n" for _ in range(10)]
    return shipped.grammar_texts("starter") | {"S1.gr": "9 START S1\n1 START S2\n" + "".join(rules)}


def test_earlier_entries_a_late_copy_and_its_replacement(cgw, tmp_path):
    last_year = written(tmp_path / "2026", under("old/", odd_grammar(1)) | {"bad/S1.gr": "x"})
    files = under("a/", disguised(team_of_texts(odd_grammar(1)).s1)) | under("b/", odd_grammar(2))
    root, made, report = collected(cgw, tmp_path, files | WORDS, "--earlier", last_year)
    assert [*copies_in(made)] == ["a"]
    assert "the earlier entry old" in copies_in(made)["a"]
    assert "Not compared" in report
    shutil.rmtree(last_year)
    for seed, options, expected in (
        (2, (), "abc"),
        (3, ["--replace"], "a"),
        (1, ["--replace"], "ac"),
    ):
        late = written(tmp_path / str(seed) / "c", odd_grammar(seed))
        assert cgw("contest", "add", root, late, *options)[0] == 0
        assert "".join(copies_in(read_contest(root))) == expected


@pytest.mark.parametrize("is_named", [False, True])
def test_the_courses_starter_is_no_evidence_and_its_referee_is_a_source(cgw, tmp_path, is_named):
    course = odd_grammar(1) | WORDS | {"cgw.toml": 'referee = "../winner"'}
    written(tmp_path, under("course/", course) | under("winner/", odd_grammar(2)))
    for name in "abc":
        cgw("new", tmp_path / "teams" / name, "--from", tmp_path / "course")
    written(tmp_path / "teams/c", odd_grammar(2))
    made = collected(cgw, tmp_path, {}, *["--starter", tmp_path / "course"] * is_named)[1]
    assert [*copies_in(made)] == ["c"]
    assert "the course's referee" in copies_in(made)["c"]
    assert "untouched starter" in made.entries[0].flags[0]


def test_scramblers_and_one_heavy_line_are_reported_and_are_no_copies(cgw, tmp_path):
    starter = shipped.grammar_texts("starter")
    salad = "1 START W START\n1 START W\n" + "".join(f"1 W {w}\n" for w in shipped.exercise_words())
    heavy = starter | {"More.gr": "1e9 S1 Arthur rides .\n"}
    files = under("heavy/", heavy) | {"salad/S1.gr": salad} | under("plain/", starter) | WORDS
    made = collected(cgw, tmp_path, files)[1]
    assert "only 1 sentence" in made.entries[0].flags[-1]
    assert "scrambled" in made.entries[2].flags[0]
    assert copies_in(made) == {}


def test_the_grade_book_says_who_did_the_work(cgw, tmp_path):
    teams = tmp_path / "teams"
    for name in ("hinted", "strict", "torn"):
        new_folder(teams / name)
    taken = take_hints(teams / "hinted", [("do", "coconuts", "speak", "?")])
    add_rules(teams / "hinted", "1 VP VerbT NP PP")
    written(teams, {"strict/cgw.toml": 'help = "explain"'} | under("bare/", files_of(0)))
    add_rules(teams / "torn", "{half a line", file="record.jsonl")
    shutil.copytree(DATA / "dialects/five-files", teams / "newer")
    written(teams, {"newer/record.jsonl": '{"v": 99}'})
    root, _, report = collected(cgw, tmp_path, {}, "--samples", 2)
    vote_on_all(root, lambda _: True)
    scored(cgw, root, "--no-feedback")
    with (root / "results/grades.csv").open(encoding="utf-8-sig") as stream:
        rows = {row["team"]: row for row in csv.DictReader(stream)}
    assert {name: (row["record"], row["help_changed"]) for name, row in rows.items()} == {
        "hinted": ("whole", "False"),
        "strict": ("whole", "True"),
        "torn": ("damaged", "False"),
        "bare": ("missing", ""),
        "newer": ("missing", ""),
    }
    own = json.loads(cgw("report", teams / "hinted", "--json")[1])["lines"]
    assert {origin: int(rows["hinted"][f"lines_{origin}"]) for origin in own} == own
    assert (own["outside"], int(rows["hinted"]["hints_taken"])) == (1, taken)
    assert f"It took {taken} hint" in report
    assert "changed: suggest, then explain" in report
    assert json.loads(cgw("report", root / "teams/hinted", "--json")[1])["lines"] == own
