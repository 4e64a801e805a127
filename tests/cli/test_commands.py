"""The commands, run as a user would."""

import io
import json
import os
import random
import subprocess
import sys
import tomllib

import pytest
from pytest import approx

from tests.support.builders import (
    DIALECTS,
    PROJECT,
    REAL_TEAMS,
    add_rules,
    shared_data,
    team_folder,
)
from tests.support.reference_scores import expected_scores
from workbench.engine.parser import parser_of
from workbench.team.folder import load_team


def check_scores(cgw, name, expected):
    code, out, _ = cgw("score", team_folder(name), "--json")
    found = json.loads(out)
    assert code == 0
    assert sorted(found["grammar_files"]) == expected["grammar_files"]
    for key in ("s1_covered", "words", "cross_entropy", "best_parse_cross_entropy"):
        assert found[key] == approx(expected[key], abs=1e-6)
    assert found["sentences"] == [approx(each, abs=1e-6) for each in expected["sentences"]]


@pytest.mark.parametrize("name", DIALECTS)
def test_every_dialect_scores_as_brute_force_does(cgw, name):
    check_scores(cgw, name, expected_scores(name))


@pytest.mark.parametrize("name", REAL_TEAMS)
def test_real_folders_score_as_the_course_grader_does(cgw, name):
    check_scores(cgw, name, json.loads(shared_data("teams/expected.json").read_bytes())[name])


def test_the_handouts_best_mix(cgw, copy_of):
    folder = copy_of("mit-starter")
    (folder / "Top.gr").write_text("7 START S1\n93 START S2\n")
    assert "8.79831 bits/word" in cgw("score", folder)[1]


def test_the_starter(cgw, starter):
    found = json.loads(cgw("score", starter, "--json")[1])
    assert [each["s1"] for each in found["sentences"]] == [True] * 2 + [False] * 25
    assert cgw("check", starter, "--json")[:2] == (0, "[]\n")
    team, dice = load_team(starter), random.Random(1)
    words = sorted(team.allowed_words)
    strings = [(word,) for word in words] + [tuple(dice.choices(words, k=6)) for _ in range(500)]
    assert all(parser_of(team.whole).parses(strings))


def test_the_starter_has_the_exercises_words(starter):
    assert load_team(starter).allowed_words == set(
        shared_data("exercise/words.txt").read_text("utf-8").split()
    )


def test_new_never_overwrites(cgw, starter, tmp_path):
    code, _, err = cgw("new", starter)
    assert code == 2
    assert "never overwrites" in err
    (tmp_path / "dev.sen").write_text("Zoot is Zoot .\n")
    assert cgw("new", tmp_path)[0] == 0
    assert (tmp_path / "dev.sen").read_text() == "Zoot is Zoot .\n"


def test_a_broken_line_is_never_skipped(cgw, starter):
    add_rules(starter, "NP Det")
    code, out, err = cgw("score", starter, "--json")
    assert code == 2
    assert out == ""
    assert err.startswith("S1.gr:30: Column 1")
    assert cgw("check", starter)[0] == 1


def test_parse_reads_stdin_and_prints_a_tree_a_line(cgw, starter, monkeypatch):
    lines = io.BytesIO(b"Zoot is Zoot .\r\nZoot is a dragon .\r\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(lines))
    _, out, err = cgw("parse", starter)
    tree = "(START (S1 (NP (Proper Zoot)) (VP (VerbT is) (NP (Proper Zoot))) .))"
    assert out.splitlines() == [tree, "failure"]
    assert "stdin:2: dragon" in err


def test_parse_options(cgw, starter):
    phrase = "a king of a land near Zoot"
    assert (
        len(set(cgw("parse", starter, phrase, "--start", "NP", "--best", 9)[1].splitlines())) == 2
    )
    assert "Det 0-1 + Nbar 1-2" in cgw("parse", starter, phrase, "--chart")[1]
    code, _, err = cgw("parse", starter, phrase, "--start", "Nbra")
    assert code == 2
    assert "Did you mean Nbar?" in err


def test_sample_is_seeded_and_stays_in_s1(cgw, starter):
    first, again, other = (cgw("sample", starter, "-n", 30, "--seed", k)[1] for k in (1, 1, 2))
    assert first == again != other
    sentences = [tuple(line.split()) for line in first.splitlines()]
    assert parser_of(load_team(starter).s1).parses(sentences) == [True] * 30
    assert cgw("sample", starter, "-n", 1, "--start", "PP", "--trees")[1].startswith("(PP (Prep ")


def test_sampling_a_runaway_grammar_ends_and_says_so(cgw, tmp_path):
    (tmp_path / "S1.gr").write_text("1 START NP\n3 NP NP NP\n1 NP ants")
    code, out, err = cgw("sample", tmp_path, "-n", 60)
    assert code == 0
    assert "66.7%" in err
    assert 30 <= out.count("ran away") <= 50


def test_sampling_names_the_symbol_that_never_finishes(cgw, tmp_path):
    (tmp_path / "S1.gr").write_text("1 START NP\n1 NP Adj NP\n1 Adj hot")
    code, _, err = cgw("sample", tmp_path)
    assert code == 2
    assert err.startswith("S1.gr:2: NP can never finish")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: "# heading\n\n" + text.replace("\n", " \n\n").rstrip(),
    ],
)
def test_files_as_people_save_them(cgw, starter, save):
    clean = cgw("score", starter, "--json")[1]
    for path in starter.iterdir():
        path.write_bytes(save(path.read_text()).encode())
    assert cgw("score", starter, "--json")[1] == clean


def test_utf_16_without_its_mark_is_named(cgw, starter):
    (starter / "S1.gr").write_bytes("1 START a".encode("utf-16-le"))
    code, _, err = cgw("score", starter)
    assert code == 2
    assert "S1.gr:1: This is no text, or it is UTF-16 without" in err


def test_a_word_that_a_rule_names_needs_no_tag(cgw, tmp_path):
    (tmp_path / "g.gr").write_text("1 ROOT NP VP .\n1 NP Mira\n1 VP left\n")
    assert "Tags: Mira/NP  left/VP  Tom/no tag  .\n" in cgw("why", tmp_path, "Mira left Tom .")[1]


def test_a_slides_numbers_are_rescaled_with_a_note_or_taken_as_given(cgw, tmp_path, starter):
    rules = "1.0 S NP VP\n0.2 NP I\n0.8 NP Noun\n0.6 Noun pajamas\n1.0 VP Verb NP\n0.4 Verb shot\n"
    (tmp_path / "S1.gr").write_text(rules)
    command = "parse", tmp_path, "I shot pajamas", "--chart", "--json"
    _, out, err = cgw(*command)
    assert json.loads(out)["probability"] == pytest.approx(0.2 * 0.8)
    for said in (err, cgw("check", tmp_path)[1]):
        assert "Noun (0.6) and Verb (0.4). cgw rescales" in said
    _, out, err = cgw(*command, "--as-given")
    assert json.loads(out)["probability"] == pytest.approx(0.2 * 0.4 * 0.8 * 0.6)
    assert json.loads(out)["chart"][-1]["best"] == pytest.approx(0.2 * 0.4 * 0.8 * 0.6)
    assert "rescales" not in err
    assert "over 1" in cgw("parse", starter, "Zoot is Zoot .", "--as-given")[2]


def test_leaving_infinity_is_an_improvement(cgw, starter):
    (starter / "S2.gr").unlink()
    cgw("backoff", starter, "--repair", "--write")
    (row,) = (x for x in cgw("forecast", starter)[1].splitlines() if x.startswith("Bits/word"))
    assert row.endswith("(was ∞)")


def test_a_sentence_file_is_scored_as_written_with_a_hint(cgw, starter, tmp_path):
    (tmp_path / "x.sen").write_text("The king is Zoot.\nZoot is Zoot .\n")
    code, out, err = cgw("score", starter, tmp_path / "x.sen", "--json")
    assert code == 0
    assert json.loads(out)["cross_entropy"] is None
    assert json.loads(out)["failures"] == 1
    assert "Write: the" in err
    assert "Write: Zoot ." in err


def test_a_sentence_over_the_limit_is_refused(cgw, starter):
    add_rules(starter, "a " * 2001, file="dev.sen")
    code, _, err = cgw("score", starter)
    assert code == 2
    assert "dev.sen:28" in err
    assert "2,000" in err


def test_escape_characters_never_reach_the_terminal(cgw, starter):
    add_rules(starter, "1e9 NP \x1b[2J[bold]")
    for command in ("sample", "check"):
        out = cgw(command, starter)[1]
        assert "␛[2J[bold]" in out
        assert "\x1b" not in out


@pytest.mark.parametrize("arguments", [["--help"], ["new", "b"], ["sample", "team"]])
def test_quick_commands_do_not_load_numba(starter, arguments):
    program = (
        "import atexit, sys; atexit.register(lambda: print('numba' in sys.modules))\n"
        "from workbench.cli.main import main; main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments],
        cwd=starter.parent,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert done.stdout.endswith("False\n")


def test_the_package_runs_as_a_module_and_says_its_version():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))
    said = subprocess.check_output([sys.executable, "-m", "workbench", "--version"], text=True)
    assert said.split() == ["cgw", project["project"]["version"]]


def test_a_line_that_is_no_text_is_named(cgw, tmp_path, monkeypatch):
    (tmp_path / "S1.gr").write_text("1 START owls\n")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"owls\n\nni\0o\n")))
    code, out, err = cgw("parse", tmp_path)
    assert code == 2
    assert out == "(START owls)\n\n"
    assert err[:8] == "stdin:3:"


def test_parse_answers_every_line_of_stdin(starter):
    program = "from workbench.cli.main import main; main()"
    lines = "# note\n\nZoot is Zoot .\n\nxyz\n"
    done = subprocess.run(
        [sys.executable, "-c", program, "parse", starter],
        input=lines,
        capture_output=True,
        encoding="utf-8",
    )
    assert [line[:6] for line in done.stdout.splitlines()] == ["# note", "", "(START", "", "failur"]


def test_small_slips_on_the_command_line(starter, cgw, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Did you mean score?" in cgw("scoer")[2]
    assert cgw("backoff", starter, starter / "dev.sen", "--repair")[0] == 2
    (starter / "dev.sen").write_bytes(b"caf\0\n")
    assert [cgw(command, starter)[0] for command in ("sample", "score", "check", "tune")] == [
        0,
        2,
        1,
        2,
    ]


def test_a_full_disk_leaves_no_folder_and_names_no_hash(starter, cgw, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert cgw("new", tmp_path / "a/b")[0] == 2
    assert cgw("export", starter, tmp_path / "a/c")[0] == 2
    assert not (tmp_path / "a").exists()
    assert "The history could not be saved" in cgw("tune", starter, "--only", "mix", "--write")[2]


def test_a_command_may_follow_two_dashes(cgw, starter):
    assert cgw("--", "score", starter) == cgw("score", starter)
