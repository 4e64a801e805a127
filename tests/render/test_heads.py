"""Heads, dependencies, and trees for reports."""

import io
import json
import re
import sys
from xml.etree import ElementTree

import conllu
import pytest

import workbench
from tests.support.builders import DATA, PROJECT, team_folder

GOLD = [
    (text.split(), heads.split())
    for line in (DATA / "dev_heads.tsv").read_text("utf-8").splitlines()
    if not line.startswith("#")
    for text, heads in [line.split("\t")]
]
HORSE = "Arthur rides the horse ."
ODD = "1 START NP[sg] _Noun $ Gap\n1 NP[sg] a&b <i> 50%\n1 _Noun {\\x} ] --\n1 Gap"
ODD_WORDS = ["a&b", "<i>", "50%", "{\\x}", "]", "--", "$"]


def misses(parse, gold):
    pairs = zip(parse.dependencies, gold, strict=True)
    return [own.word for own, heads in pairs if str(own.head) not in heads.split("|")]


def heads_in(folder):
    return [each.head for each in workbench.load(folder).parse(HORSE)[0].dependencies]


def test_the_dev_sentences_under_english():
    english = workbench.load(PROJECT / "grammars/english")
    parsed = [(english.parse(words, 5, "S1"), gold) for words, gold in GOLD]
    # Its best parse has him knowing with that story, and a later one has the meant reading.
    assert [word for parses, gold in parsed for word in misses(parses[0], gold)] in ([], ["with"])
    assert all(any(not misses(each, gold) for each in parses) for parses, gold in parsed)


def test_the_dev_sentences_under_a_students_grammar():
    grammar = workbench.load(team_folder("mit-a"))
    wrong = sum(len(misses(grammar.parse(words, 1, "S1")[0], gold)) for words, gold in GOLD)
    assert wrong <= 0.1 * sum(len(words) for words, _ in GOLD)


def test_a_conllu_library_reads_the_output(cgw, starter, monkeypatch):
    lines = f"# ours\n{HORSE}\n\nArthur is a dragon .\nthe the\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    horse, failed, backed_off = conllu.parse(cgw("parse", starter, "--format", "conllu")[1])
    assert [(t["form"], t["head"]) for t in horse] == [
        *zip(HORSE.split(), [2, 0, 4, 2, 2], strict=True)
    ]
    assert horse.to_tree().token["form"] == "rides"
    assert horse[2]["xpos"] == "Det"
    assert [t["head"] for t in failed] == [None] * 5
    assert len(backed_off.to_tree().children) == 1


def test_arcs_and_heavy_lines(cgw, starter):
    assert cgw("parse", starter, HORSE, "--format", "arcs")[1].splitlines()[1:-1] == [
        "        root",
        "         │┌────────────┐",
        "         │├────────┐   │",
        "  ┌─────┐││   ┌───┐│   │",
        "  ▼     │▼│   ▼   │▼   ▼",
        "Arthur rides the horse .",
    ]
    drawn = cgw("parse", starter, HORSE, "--heads")[1].splitlines()
    assert "┎" in next(line for line in drawn if "VP" in line).partition("VP")[0]


@pytest.mark.parametrize(
    ("setting", "heads"),
    [
        ('NP = "Det"', [2, 0, 2, 3, 2]),
        ('VP = ["Modal", "NP"]', [4, 4, 4, 0, 4]),
        ('S1 = "NP"\n"S1 -> NP VP ." = 3', [5, 5, 4, 2, 0]),
    ],
)
def test_settings_overrule_a_guess(starter, setting, heads):
    (starter / "cgw.toml").write_text(f"[heads]\n{setting}")
    assert heads_in(starter) == heads


def test_a_mistaken_head_setting_is_reported(cgw, starter):
    (starter / "cgw.toml").write_text('[heads]\nNP = "Dte"')
    assert "Did you mean Det?" in cgw("check", starter)[1]
    for setting, cause in (
        ("[heads]\nNP = 0", "counted from 1"),
        ('[heads]\nhelp = "off"', "Move it"),
    ):
        (starter / "cgw.toml").write_text(setting)
        code, _, err = cgw("parse", starter, HORSE)
        assert code == 2
        assert cause in err


def test_every_sample_gives_one_tree_without_crossing_arcs():
    english = workbench.load(PROJECT / "grammars/english")
    for sample in english.sample(300):
        heads = [each.head for each in english.team.head_rules.heads(sample.tree).dependencies]
        arcs = [sorted(arc) for arc in enumerate(heads, 1)]
        assert heads.count(0) == 1
        assert not any(a < c < b < d for a, b in arcs for c, d in arcs), sample.text


def test_symbols_stay_text_in_svg():
    (parse,) = workbench.loads(ODD).parse(ODD_WORDS)
    texts = ElementTree.fromstring(parse.tree._repr_svg_()).findall(".//{*}text")
    assert sorted(t.text for t in texts) == sorted(
        [*ODD_WORDS, "START", "NP[sg]", "_Noun", "Gap", "∅"]
    )
    lowest = max(float(t.get("y")) for t in texts)
    bottom = sorted(
        (t for t in texts if float(t.get("y")) == lowest), key=lambda t: float(t.get("x"))
    )
    assert [t.text for t in bottom] == [*ODD_WORDS, "∅"]


def test_symbols_stay_text_in_latex():
    text = workbench.loads(ODD).parse(ODD_WORDS)[0].latex()
    for label in (
        "NP[sg]",
        r"\_Noun",
        r"\$",
        r"a\&b",
        r"50\%",
        r"\{\textbackslash{}x\}",
        "]",
        "-{}-{}",
    ):
        assert f"[{{{label}}}" in text
    while (bare := re.sub(r"\\[{}]|\{[^{}]*\}", "", text)) != text:
        text = bare
    assert text.count("[") == 13
    assert text.count("]") == 13


def test_a_very_deep_tree_has_every_format(cgw, tmp_path):
    (tmp_path / "S1.gr").write_text("1 START a START\n1 START b")
    (parse,) = workbench.load(tmp_path).parse(["a"] * 1200 + ["b"])
    assert parse.svg().count("<text") == 2402
    assert parse.latex().count("START") == 1201
    assert len(conllu.parse(parse.conllu())[0]) == 1201
    with pytest.raises(workbench.InputError, match="up to 60"):
        parse.arcs()


def test_parse_as_json_and_its_refusals(cgw, starter):
    found = json.loads(cgw("parse", starter, HORSE, "--json", "--best", 3)[1])
    assert [each["uses_backoff"] for each in found["parses"]][:2] == [False, True]
    assert sum(each["probability"] for each in found["parses"]) <= found["probability"] * (1 + 1e-9)
    assert json.loads(cgw("parse", starter, "dragon", "--json")[1])["parses"] == []
    assert cgw("parse", starter, "dragon", "--format", "svg")[:2] == (2, "")
    assert cgw("parse", starter, HORSE, "--format", "svg", "--json")[0] == 2
