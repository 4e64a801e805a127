"""NLTK's notation, in and out, against NLTK itself."""

import math
import random
import shutil

import nltk
import pytest
from hypothesis import given, settings

import workbench
from tests.support import reference
from tests.support.builders import DATA, small_grammars
from workbench.export.nltk_writer import nltk_text
from workbench.grammar.nltk.reader import translate

CASE = DATA / "cases/nltk-advice"
SYMBOLS = {"START": "START", "NP[sg,3]": "NP_sg_3", "PRP$": "PRPS", "_Noun": "_Noun"}
WORDS = ["a", "'s", '"', "[0.5]", "|", "e", "café"]


def rules_of(pcfg):
    return {(str(p.lhs()), tuple(map(str, p.rhs()))): p.prob() for p in pcfg.productions()}


@pytest.mark.parametrize("seed", range(15))
def test_random_grammars_go_to_nltk_and_back(seed, cgw, tmp_path):
    rng, names = random.Random(seed), list(SYMBOLS)
    lines = [f"{rng.uniform(5, 9)} {symbol} {rng.choice(WORDS)}" for symbol in names]
    for _ in range(10):
        rhs = rng.choices(names + WORDS[:4], k=rng.randint(1, 3))
        lines.append(f"{10 ** rng.uniform(-7, 0.3)} {rng.choice(names)} {' '.join(rhs)}")
    lines += [f"3 START {rng.choice(names[1:])} {rng.choice(names[1:])}"]
    (tmp_path / "S1.gr").write_text("\n".join(lines), "utf-8")
    ours, file = workbench.load(tmp_path), tmp_path / "g.pcfg"
    expected = {
        (SYMBOLS[lhs], tuple(SYMBOLS.get(each, each) for each in rhs)): probability
        for (lhs, rhs), probability in reference.probabilities(ours.team.whole).items()
    }
    assert cgw("export", tmp_path, file, "--for", "nltk")[0] == 0
    theirs = nltk.PCFG.fromstring(file.read_text("utf-8"))
    assert rules_of(theirs) == pytest.approx(expected, rel=1e-12, abs=0)
    assert cgw("import", file, tmp_path / "back")[0] == 0
    back = workbench.load(tmp_path / "back")
    assert reference.probabilities(back.team.whole) == pytest.approx(expected, rel=1e-12, abs=0)

    sentences = {each.tree.words() for each in ours.sample(12, seed) if each.tree}
    for words in sorted(sentences, key=len)[:6]:
        (best,) = nltk.ViterbiParser(theirs).parse(words)
        first, *others = back.parse(words, best=2)
        assert first.probability == pytest.approx(best.prob(), rel=1e-9, abs=0)
        if not others or others[0].log2_prob < first.log2_prob - 1e-9:
            assert nltk.Tree.fromstring(first.tree.penn()) == nltk.Tree.convert(best)


@settings(max_examples=25)
@given(small_grammars())
def test_empty_rules_and_cycles_keep_every_sentences_probability(grammar):
    theirs = nltk.PCFG.fromstring(nltk_text(grammar)[0])
    rules = rules_of(theirs)
    assert all(rhs or lhs == str(theirs.start()) for lhs, rhs in rules)
    rules = {
        (lhs.replace("START", "T"), tuple(s.replace("START", "T") for s in rhs)): p
        for (lhs, rhs), p in rules.items()
    }
    rules["START", (str(theirs.start()).replace("START", "T"),)] = 1.0
    expected = reference.language(reference.probabilities(grammar))
    assert reference.language(rules) == pytest.approx(expected, rel=1e-8)


def test_a_team_keeps_its_scores_and_its_backoff(cgw, starter, tmp_path):
    assert cgw("export", starter, tmp_path / "out", "--for", "nltk")[0] == 0
    assert not (starter / "cgw.toml").exists() or "nltk" not in (starter / "cgw.toml").read_text()
    cgw("import", tmp_path / "out/grammar.pcfg", tmp_path / "back")
    before, after = (
        workbench.load(f).score(starter / "dev.sen") for f in (starter, tmp_path / "back")
    )
    assert after.s1_covered == 2
    assert after.cross_entropy == pytest.approx(before.cross_entropy)
    s1 = nltk.ViterbiParser(nltk.PCFG.fromstring((tmp_path / "out/S1.pcfg").read_text("utf-8")))
    assert [len(list(s1.parse(s.split()))) for s in ("Arthur is the king .", "the the")] == [1, 0]


def test_a_gr_file_in_nltks_notation_is_told_how_to_come_in(cgw, tmp_path):
    code, out, _ = cgw("check", CASE)
    assert code == 1
    assert out.count("NLTK's notation") == 1
    assert "cgw import g.gr" in out
    cgw("import", CASE / "g.gr", tmp_path / "in")
    assert workbench.load(tmp_path / "in").parse("owls hunt").probability == pytest.approx(0.75)
    (problem,) = workbench.loads("1 S N\n1 N -> 'owls' [0.75]").check()
    assert problem.line == 2
    assert problem.code == "nltk-notation"
    assert workbench.loads("1 S -> 'to' NP[1]\n1 'to' to\n1 NP[1] me").parse("to me")
    shutil.copy(CASE / "g.gr", tmp_path / "g.pcfg")
    assert all("cgw import" in cgw("score", path)[2] for path in (tmp_path, tmp_path / "g.pcfg"))


def test_the_notation_as_people_save_it(cgw, tmp_path):
    text = (
        "\ufeff# ours\r\nN->‘owls’ | 'New York' \\\r\n | I  # pronoun\r\n\r\n% start S\r\n"
        "I → \"I\"\r\nS -> N S2 | N S2 | N Later\r\nS2 -> 'hunt' |"
    )
    (tmp_path / "g.cfg").write_bytes(text.encode())
    code, out, _ = cgw("import", tmp_path / "g.cfg", tmp_path / "in")
    assert code == 0
    assert "g.cfg:7: Later has no rules" in out
    grammar = workbench.load(tmp_path / "in")
    scores = grammar.score(["owls hunt", "New York", "I hunt", "I Later"]).sentences
    assert [each.s1 for each in scores] == [True, True, True, False]
    assert [each.log2_prob for each in scores[:3]] == pytest.approx([math.log2(1 / 12)] * 3)
    assert "# pronoun" in (tmp_path / "in/S1.gr").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("S -> NP[NUM=?n] VP[NUM=?n]", "feature grammar"),
        ("VP[+AUX] -> V", "feature grammar"),
        ("N -> 'owls [1.0]", "never closed"),
        ("N -> 'owls' [0,5]", "number from 0 to 1"),
        ("N -> 'owls' [-0.5]", "number from 0 to 1"),
        ("N -> 'owls' [0.5] 'bats' [0.5]", "comes last"),
        ("N -> 'owls'", "no probability"),
        ("N 'owls' [1.0]", "and then ->"),
        ("N", "and then ->"),
        ("N -> A V -> B", "second arrow"),
        ("  | 'bats' [0.5]", "cannot begin with |"),
        ("1 N owls", "needs no import"),
        ("N -> PRP$ [1.0]", "allows no $"),
        ("N -> '#' [1.0]", "cannot be a word"),
        ("%start T", "no rule has T"),
        ("%begin S", "%start S"),
    ],
)
def test_a_fault_is_placed_and_nothing_is_written(line, cause, cgw, tmp_path):
    (tmp_path / "g.pcfg").write_text(f"S -> N [1.0]\n{line}")
    code, _, err = cgw("import", tmp_path / "g.pcfg", tmp_path / "in")
    assert code == 2, err
    assert "g.pcfg:2: " in err, err
    assert cause in err, err
    assert not (tmp_path / "in").exists()


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("S -> A \\\n  B$", 2, 4, "allows no $"),
        ("S -> A \\\n  -> B", 2, 3, "second arrow"),
        ("\ufeff'a' -> B", 1, 2, "begins with a symbol"),
        ("S -> A\n%start", 2, 7, "%start S"),
    ],
)
def test_a_fault_is_named_from_the_parsers_state(text, line, column, cause):
    with pytest.raises(workbench.InputError) as refusal:
        translate(text, "g.cfg")
    (problem,) = refusal.value.problems
    assert problem.line == line
    assert problem.column == column
    assert cause in problem.message


def test_too_many_rules_are_refused():
    with pytest.raises(workbench.InputError, match="limit"):
        translate("S -> " + "'a' | " * 500_001, "g.cfg")
