"""Which files count, and where a sentence starts."""

import pytest

from tests.support.builders import add_rules, codes_and_places, team_of
from tests.support.driving import opened
from workbench.analysis.scores import score_team
from workbench.support.errors import InputError
from workbench.team.folder import load_team


def test_a_backup_counts_and_blocks_the_export(case, cgw, tmp_path):
    folder = case("backup-file")
    assert score_team(load_team(folder)).covered == 2
    assert codes_and_places(load_team(folder), "warning") == [("stray-file", "S1 old.gr")]
    code, _, err = cgw("export", folder, tmp_path / "out")
    assert code == 2
    assert "S1 old.gr" in err
    assert not (tmp_path / "out").exists()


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
    assert "1 of 2" in out
    assert f"Sentences: {name}" in err


async def test_a_misnamed_grammar_file_is_named_first_and_renamed_by_one_key(case, cgw):
    folder = case("misnamed-files")
    (folder / "S1.gr").rename(folder / "S1.gr.txt")
    code, _, err = cgw("score", folder)
    assert code == 2
    assert err.startswith("S1.gr.txt:")
    assert err.strip().endswith("to S1.gr")
    async with opened(folder) as app:
        await app.press("f6", "m")
        assert "S1 1/2" in app.figures


def test_other_words_are_never_scored_on_the_built_in_sentences(case, cgw):
    folder = case("score-header")
    code, _, err = cgw("score", folder)
    assert code == 2
    assert "dev.sen" in err
    assert f"Sentences: {folder / 'other.txt'}" in cgw("score", folder, folder / "other.txt")[2]


def test_a_grammar_that_starts_at_root(case, cgw):
    folder = case("root-start")
    for options in ([], ["--start", "ROOT"]):
        code, out, _ = cgw("parse", folder, "otters dive", *options)
        assert code == 0
        assert out == "(ROOT (S (NP otters) (VP dive)))\n"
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


def test_settings_override_the_layout(starter):
    (starter / "other.txt").write_text("Zoot is Zoot .\n")
    (starter / "cgw.toml").write_text(
        'grammar = ["S1.gr", "Vocab.gr"]\nstart = "S1"\nsentences = "other.txt"'
    )
    team = load_team(starter)
    assert team.start == "S1"
    assert len(team.sentences) == 1
    assert team.layout.left_out[0][0] == "S2.gr"
    (starter / "cgw.toml").write_text('strat = "S1"')
    with pytest.raises(InputError, match="Did you mean start"):
        load_team(starter)


@pytest.mark.parametrize(
    ("name", "wanted"), [("grammar2", "grammar2.gr"), ("rules.txt", "rules.gr"), ("s1", "S1.gr")]
)
def test_a_grammar_without_its_ending_is_told_so(cgw, tmp_path, name, wanted):
    (tmp_path / name).write_text("1\tROOT\tNP left .\n1\tNP\tMira\n")
    (tmp_path / "README").write_text("1 is the weight.\nRun it like this.\n")
    (line,) = cgw("check", tmp_path)[2].splitlines()
    assert line.startswith(f"{name}: This looks like a grammar")
    assert line.endswith(f"Rename it to {wanted}")
