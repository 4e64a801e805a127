"""Small folders that once gave a wrong figure or a false alarm, and others of their kinds."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.driving import opened
from tests.support import add_rules, team_of
from workbench.analysis.problems.check import find_problems
from workbench.analysis.scores import score_team
from workbench.grammar.writing import edited_texts
from workbench.team.folder import load_team, open_team
from workbench.treebank.reader import read_trees

WORDS = "1 W owls; 1 W hunt; 1 W mice; 1 W sleep"


@pytest.fixture
def case(tmp_path):
    return lambda name: shutil.copytree(Path(__file__).parent / "cases" / name, tmp_path / name)


def found(team, severity="error"):
    return [(p.code, p.place) for p in find_problems(team) if p.severity == severity]


def test_s1_that_uses_s2(case):
    team = load_team(case("s1-uses-s2"))
    assert (score_team(team).covered, found(team)) == (1, [("backoff-leak", "S1.gr:4")])


def test_a_renamed_backoff(case):
    team = load_team(case("renamed-backoff"))
    assert (score_team(team).covered, found(team)) == (1, [])


@pytest.mark.parametrize(
    "rules",
    ["1e-6 S1 S2", "1 VP S2", "1 NP Way; 1 Way S2", "1 S1 _Misc", "1 S1 -> {NP VP ! | S2}"],
)
def test_no_path_into_the_backoff_counts(starter, rules):
    add_rules(starter, *rules.split("; "))
    team = load_team(starter)
    assert (score_team(team).covered, found(team)) == (2, [("backoff-leak", "S1.gr:30")])


@pytest.mark.parametrize(
    ("way_in", "errors"),
    [("1 START Any", []), ("1 START S2; 1 S2 Any; 1 S1 Any", ["backoff-leak"])],
)
def test_a_backoff_is_known_by_its_shape_in_any_file(way_in, errors):
    team = team_of(
        f"9 START S1; 1 S1 owls hunt; {way_in}; 1 Any W Any; 1 Any W; {WORDS}",
        "owls hunt; hunt owls",
    )
    assert (score_team(team).covered, [code for code, _ in found(team)]) == (1, errors)


def test_a_loop_that_is_the_whole_grammar_is_no_backoff():
    assert score_team(team_of(f"1 START L; 1 L W L; 1 L W; {WORDS}", "hunt owls")).covered == 1


def test_a_binarised_loop_that_adds_whole_clauses_is_no_backoff():
    rules = "1 START S1; 1 S1 S; 1 S Clause; 1 S Clause X; 1 X And S; 1 And and; 1 Clause NP VP"
    rules += "; 1 NP Det N; 1 VP V NP; 1 Det the; 1 N owls; 1 N mice; 1 V hunt"
    assert score_team(team_of(rules, "the owls hunt the mice")).covered == 1
    assert team_of(rules.replace("1 S1 S;", "1 S1 S; 1 S1 N;")).backoff.symbols == {"S2"}


def test_a_backup_counts_and_blocks_the_export(case, cgw, tmp_path):
    folder = case("backup-file")
    assert score_team(load_team(folder)).covered == 2
    assert found(load_team(folder), "warning") == [("stray-file", "S1 old.gr")]
    code, _, err = cgw("export", folder, tmp_path / "out")
    assert (code, "S1 old.gr" in err, (tmp_path / "out").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("name", "is_backup"),
    [
        *(
            (n, True)
            for n in ("Vocab_backup.gr", "S1 (1).gr", "S1 - Copy.gr", "S1old.gr", "S1 2.gr")
        ),
        *((n, False) for n in ("Copula.gr", "Bold.gr", "S3.gr", "Part 2.gr", "Originality.gr")),
    ],
)
def test_names_of_backups(starter, name, is_backup):
    add_rules(starter, "1 S1 speak !", file=name)
    assert load_team(starter).layout.backups == ([name] if is_backup else [])


async def test_a_backup_that_a_sentence_needs_is_set_aside_only_on_request(case):
    async with opened(folder := case("backup-file")) as app:
        await app.press("f6", "m")
        assert "S1 would lose 1 dev" in app.screen
        await app.press("enter")
        assert "S1 2/2" in app.figures
        await app.press("m", "right", "enter")
        assert "S1 1/2" in app.figures
    assert (folder / "S1 old.gr.bak").read_text() == "1 S1 hunt owls\n"


@pytest.mark.parametrize("name", ["dev.sen.txt", "Dev.sen"])
def test_misnamed_sentences_are_used(case, cgw, name):
    folder = case("misnamed-files")
    (folder / "dev.sen.txt").replace(folder / name)
    _, out, err = cgw("score", folder)
    assert ("1 of 2" in out, f"Sentences: {name}" in err) == (True, True)


async def test_a_misnamed_grammar_file_is_named_first_and_renamed_by_one_key(case, cgw):
    folder = case("misnamed-files")
    (folder / "S1.gr").rename(folder / "S1.gr.txt")
    code, _, err = cgw("score", folder)
    assert (code, err.startswith("S1.gr.txt:"), err.strip().endswith("to S1.gr")) == (2, True, True)
    async with opened(folder) as app:
        await app.press("f6", "m")
        assert "S1 1/2" in app.figures


def test_other_words_are_never_scored_on_the_built_in_sentences(case, cgw):
    folder = case("score-header")
    code, _, err = cgw("score", folder)
    assert (code, "dev.sen" in err) == (2, True)
    assert f"Sentences: {folder / 'other.txt'}" in cgw("score", folder, folder / "other.txt")[2]


@pytest.mark.parametrize("mark", ["\u2028", "\x0c", "\x85"])
def test_a_false_line_break_starts_no_rule(starter, mark):
    add_rules(starter, f"# not{mark}1 S1 do coconuts speak ?")
    assert score_team(load_team(starter)).covered == 2
    add_rules(starter, f"1 NP he{mark}1 NP she")
    assert "some editors show as a line break" in open_team(starter).errors[0].message


def test_a_grammar_that_starts_at_root(case, cgw):
    folder = case("root-start")
    for options in ([], ["--start", "ROOT"]):
        code, out, _ = cgw("parse", folder, "otters dive", *options)
        assert (code, out) == (0, "(ROOT (S (NP otters) (VP dive)))\n")
        assert cgw("sample", folder, "-n", "1", *options)[1].endswith(" dive\n")
    assert "ROOT" in cgw("sample", folder)[2]


@pytest.mark.parametrize(
    ("rules", "starts"),
    [
        ("1 NP a; 1 S NP VP; 1 VP v S; 1 VP v; 1 Spare NP", ["S"]),
        ("1 NP a; 1 S NP VP; 1 VP v S; 1 VP v; 1 Tag t", ["S"]),
        ("1 Expr Term; 1 Term ( Expr ); 1 Term n", ["Expr"]),
        ("1 N n; 1 Ask N ?; 1 Tell N .", ["Ask", "Tell"]),
    ],
)
def test_the_evident_start_symbol(rules, starts):
    assert team_of(rules).possible_starts == starts


async def test_an_ambiguous_start_is_asked_for(tmp_path, cgw):
    (tmp_path / "g.gr").write_text("1 N n\n1 Ask N ?\n1 Tell N .\n")
    assert "Ask and Tell" in cgw("sample", tmp_path)[2]
    assert cgw("sample", tmp_path, "--start", "Tell", "-n", "1")[1] == "n .\n"
    async with opened(tmp_path) as app:
        await app.press("f6", "m", "down", "enter")
        assert "n ." in app.screen
    assert load_team(tmp_path).start == "Tell"


def test_braces_as_words(case):
    assert [p.code for p in find_problems(load_team(case("brace-word")))] == ["backoff-gap"]


def test_ordinary_words_without_a_word_list(case):
    assert find_problems(load_team(case("false-unknown-word"))) == []


def test_without_a_word_list_a_slip_is_a_warning():
    team = team_of("1 START S1; 1 S1 Noun Vreb; 1 Noun owls; 1 Verb hunt", "owls hunt")
    assert ("unknown-word", "S1.gr:2") in found(team, "warning")


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("7 NP Det  Nuon # c", "7 NP Det  Noun # c"),
        ("7 NP Det (Noun) PP # c", "7 NP -> Det (Noun) PP # c"),
        ("NP Proper PP", "1 NP Proper PP"),
        ("1 S1 S2", "# 1 S1 S2"),
    ],
)
def test_mends(starter, line, mended):
    add_rules(starter, line)
    team = open_team(starter)
    texts = edited_texts(team.texts, find_problems(team)[0].mend.lines)
    assert (texts["S1.gr"].splitlines()[-1], found(team.edited(texts))) == (mended, [])


def test_joining_duplicates_keeps_the_score(starter):
    add_rules(starter, "7 NP Proper", "0.25 NP Proper")
    team = load_team(starter)
    joined = team.edited(edited_texts(team.texts, find_problems(team)[0].mend.lines))
    assert find_problems(joined) == []
    assert score_team(joined).cross_entropy == pytest.approx(score_team(team).cross_entropy)


def test_treebanks(case, cgw, tmp_path):
    (tree,) = read_trees("t", (case("escaped-bracket") / "t.trees").read_text())
    assert tree.words() == ("owls", "hunt", r":\)")
    assert cgw("induce", case("induce-long"), tmp_path / "out")[0] == 0
    scores = json.loads(cgw("score", tmp_path / "out", "--json")[1])
    assert (scores["s1_covered"], scores["words"]) == (1, 45)


def test_limits_on_a_tree_and_on_a_rule(case, cgw, starter):
    code, _, err = cgw("parse", case("empty-doubling"), "a")
    assert (code, "limit of 100,000" in err) == (2, True)
    add_rules(starter, "1 NP" + " the" * 50_000)
    assert "limit of 2,000" in cgw("check", starter)[1]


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
    assert (cgw("new", tmp_path / "a/b")[0], cgw("export", starter, tmp_path / "a/c")[0]) == (2, 2)
    assert not (tmp_path / "a").exists()
    assert "The history could not be saved" in cgw("tune", starter, "--only", "mix", "--write")[2]


def test_scoring_with_nowhere_to_cache_the_parser(starter):
    program = (
        "import numba.core.caching as c; c.CacheImpl._locator_classes = []\n"
        "from workbench.cli.main import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", program, "score", starter], capture_output=True)
    assert (done.returncode, b"2 of 27" in done.stdout) == (0, True)
