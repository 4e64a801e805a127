"""Training on the command line, and a model's file."""

import io
import json
import random
import sys

import numpy as np
import pytest

import workbench
from tests.support.builders import DATA, DIALECTS_FOLDER, shared_data
from workbench.support.progress import Cancelled, watched
from workbench.treebank import span_parser

RIVER = DIALECTS_FOLDER / "river.trees"
STORED = DATA / "stored/model-1"
SENTENCE = " ".join(workbench.read_trees(RIVER)[0].words())


def test_training_is_repeatable_and_reports_each_pass(cgw, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        code, out, _ = cgw("train", RIVER, tmp_path / name, "--seed", seed, "--dev", RIVER)
        assert code == 0
    a, b, c = ((tmp_path / name).read_bytes() for name in "abc")
    assert a == b != c
    f1 = json.loads(cgw("evaluate", tmp_path / "c", RIVER, "--json")[1])["f1"]
    assert out.splitlines()[-2].startswith("Parser, pass 5: ")
    assert out.splitlines()[-2].endswith(f"held-out F1 {f1:.2%}")
    assert "never overwrites" in cgw("train", RIVER, tmp_path / "a")[2]


def test_training_can_be_cancelled():
    def cancel(step, *_):
        if step == "Training the parser, pass 2":
            raise Cancelled

    with watched(cancel), pytest.raises(Cancelled):
        workbench.train(RIVER)


@pytest.mark.parametrize(
    "trees",
    ["(UH yes)", "(@S (~ (N a) (N b)) (N c))", "(S (VP (V go)))", "(S (X a) (X b) (X c) (X d))"],
)
def test_the_smallest_treebanks(trees, tmp_path):
    workbench.train(trees).save(tmp_path / "m")
    assert workbench.evaluate(tmp_path / "m", trees).exact == 1


def test_a_tree_that_needs_a_rule_too_rare_to_keep(monkeypatch):
    monkeypatch.setattr(span_parser, "_RAREST_RULE", 0.2)
    common = "(S (A (N a) (N b)) (N c))"
    model = workbench.train([common] * 9 + ["(X (N a) (N b))", "(S (Y (N d) (N e)) (N c))"])
    assert "Y" not in model.parser.labels
    assert (model.parse("a b c").penn(), model.parse("a b")) == (common, None)


def test_a_stored_model_parses_as_it_did():
    model = workbench.load_model(STORED / "river.model")
    for tree in workbench.read_trees(STORED / "parses.trees"):
        assert model.parse(tree.words()).penn() == tree.penn()


@pytest.mark.parametrize("form", ["tree", "penn", "arcs", "svg", "latex", "conllu"])
def test_a_model_parses_as_a_folder_does(cgw, form):
    code, out, _ = cgw("parse", STORED / "river.model", SENTENCE, "--format", form)
    assert code == 0
    assert "nan" not in out
    assert SENTENCE.split()[1] in out


def test_a_model_gives_no_probability(cgw):
    (parse,) = json.loads(cgw("parse", STORED / "river.model", SENTENCE, "--json")[1])["parses"]
    assert (parse["probability"], parse["log2_prob"]) == (None, None)
    assert "one parse" in cgw("parse", STORED / "river.model", SENTENCE, "--best", 2)[2]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Mr. Lee didn't go.", "Mr. Lee did n't go ."),
        ('She said, "It’s $3.50 (5%)."', "She said , `` It 's $ 3.50 ( 5 % ) . ''"),
        ("“The owls' nest fell...”", "`` The owls ' nest fell ... ''"),
        ("Owls hunt , do n't they ?", "Owls hunt , do n't they ?"),
    ],
)
def test_typed_sentences_are_split_as_a_treebank_is(typed, read):
    assert workbench.load_model(STORED / "river.model").words(typed) == tuple(read.split())


def test_piped_lines_keep_their_words_and_joined_punctuation_is_named(cgw, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"owls hunt .\nowls hunt.\n")))
    _, out, err = cgw("parse", STORED / "river.model")
    assert [tree.words()[-1] for tree in workbench.read_trees(out)] == [".", "hunt."]
    (line,) = err.splitlines()
    assert line.startswith("stdin:2: ")
    assert line.endswith("would have: owls hunt .")


def test_a_parser_in_the_place_of_the_trees_is_named(cgw, starter):
    for parser in (STORED / "river.model", starter):
        code, _, err = cgw("evaluate", RIVER, parser)
        assert (code, "name the parser first" in err) == (2, True)


def rewritten(about=None, **arrays):
    with np.load(STORED / "river.model") as stored:
        text = json.dumps(json.loads(stored["about"].tobytes()) | (about or {})).encode()
        np.savez(data := io.BytesIO(), **{**stored, "about": np.frombuffer(text, "u1"), **arrays})
    return data.getvalue()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: b"(S (N owls))",
        lambda data: rewritten(parser=np.zeros(3, "f4")),
        lambda data: rewritten(tagger=np.full(10**5, np.nan, "f4")),
        lambda data: rewritten(parser=np.array([print])),
        lambda data: rewritten({"rules": [[["S"]]]}),
        lambda data: rewritten({"labels": []}),
        lambda data: rewritten({"tags": []}),
        lambda data: rewritten({"tags": [1]}),
    ],
)
def test_a_damaged_model_gets_a_message(cgw, tmp_path, damage):
    (tmp_path / "m").write_bytes(damage((STORED / "river.model").read_bytes()))
    code, out, err = cgw("parse", tmp_path / "m", SENTENCE)
    assert (code, out) == (2, "")
    assert "is damaged, or is not a model" in err


def test_a_changed_byte_is_noticed_or_harmless(tmp_path):
    data, dice = (STORED / "river.model").read_bytes(), random.Random(0)
    right, refused = workbench.load_model(STORED / "river.model").parser.vector, 0
    for at in [*dice.sample(range(len(data)), 40), *range(len(data) - 190, len(data), 3)]:
        (tmp_path / "m").write_bytes(data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :])
        try:
            assert (workbench.load_model(tmp_path / "m").parser.vector == right).all()
        except workbench.InputError:
            refused += 1
    assert refused > 40


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "m").write_bytes(rewritten({"format": 2}))
    with pytest.raises(workbench.InputError, match="later cgw"):
        workbench.load_model(tmp_path / "m")


def test_a_model_on_held_out_trees():
    penn = shared_data("treebank/penn")
    model = workbench.train(penn / "train.mrg", passes=3)
    found = workbench.evaluate(model, penn / "dev.mrg").up_to_40
    assert (found.f1 > 0.87, found.tagging > 0.965, found.failed) == (True, True, 0)
