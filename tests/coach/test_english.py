"""The English grammar that comes with cgw, against its regression sentences."""

import math
import random

import pytest

from workbench.engine.parser import parser_of
from workbench.engine.termination import termination_of
from workbench.grammar.sentences import read_sentences
from workbench.team.folder import load_team
from workbench.team.shipped import DATA, exercise_words

# Words that can replace one another wherever they stand in the dev sentences.
CLASSES = [
    "castle chalice coconut corner defeater fruit home horse husk king land master pound quest "
    "servant sovereign story sun swallow weight winter",
    "ants areas coconuts halves inches mountains nights snakes snows strangers",
    "Arthur Dingo Guinevere Patsy Sir_Bedevere Sir_Lancelot Uther_Pendragon Zoot",
    "Camelot England",
    "Holy_Grail Round_Table",
    "a another any each every no the this",
    "her his its their",
    "he she",
    "5,000 5.5 eight five sixty",
    "angolian bloody comparable further hard hot indigenous lucky plodding sacred sensational "
    "simple temperate tiny tropical trusty unable weary yellow",
    "again already currently frequently precisely south successfully unfortunately",
    "above across at below by for from into near of on over through to with",
    "can could may might must shall should will would",
    "drink grow ride",
    "drinks grows rides",
    "drank grew rode spoke",
    "drinking growing riding",
    "because if when while",
]


@pytest.fixture(scope="module")
def english():
    team = load_team(DATA / "grammars" / "english")
    team.require_readable()
    return team


def sentences(name):
    text = (DATA / "sample_sentences" / name).read_text(encoding="utf-8")
    return [sentence.words for sentence in read_sentences(name, text)]


def with_verdict(grammar, said, verdict):
    verdicts = parser_of(grammar).parses(said)
    return [" ".join(words) for words, each in zip(said, verdicts, strict=True) if each == verdict]


def substituted(words, chance):
    classes = {word: members.split() for members in CLASSES for word in members.split()}
    text = " ".join(words)
    for name in classes:
        text = text.replace(name.replace("_", " "), name)
    picked = [chance.choice(classes.get(word, [word])) for word in text.split()]
    return tuple(" ".join(picked).replace("_", " ").split())


@pytest.mark.parametrize("name", ["dev.sen", "grammatical.sen"])
def test_s1_accepts_the_grammatical_sentences(english, name):
    assert with_verdict(english.s1, sentences(name), False) == []


def test_s1_rejects_the_ungrammatical_sentences(english):
    bad = sentences("ungrammatical.sen")
    assert {word for words in bad for word in words} <= set(exercise_words())
    assert with_verdict(english.s1, bad, True) == []


def test_s1_accepts_the_dev_sentences_with_other_words_of_the_same_class(english):
    chance = random.Random(1)
    variants = [substituted(words, chance) for words in sentences("dev.sen") for _ in range(40)]
    assert with_verdict(english.s1, variants, False) == []


def test_s1_uses_every_word_of_the_exercise_and_no_other(english):
    used = {
        word
        for symbol in english.s1.reachable()
        for rule in english.s1.by_lhs[symbol]
        for word in english.s1.words_in(rule.production)
    }
    assert used == set(english.whole.words) == set(exercise_words())


def test_s1_ends_and_its_sentences_are_not_short(english):
    ending = termination_of(english.s1)
    assert not ending.runs_away
    assert 7 <= ending.expected_length < 12


def test_the_backoff_accepts_any_string_of_allowed_words(english):
    chance, words = random.Random(2), exercise_words()
    strings = [(word,) for word in words]
    strings += [tuple(chance.choices(words, k=chance.randint(2, 20))) for _ in range(200)]
    assert (parser_of(english.whole).score_table(strings)[:, 0] > -math.inf).all()
