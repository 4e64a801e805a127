"""The mix, EM, the trained S2 and pinned parses."""

import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx

from tests.support import reference
from tests.support.builders import (
    QUESTIONS,
    add_rules,
    grammar_of,
    parses,
    said,
    shared_data,
    small_grammars,
    team_folder,
    team_of,
)
from tests.support.reference_scores import whole_grammar
from workbench.analysis.problems.check import find_problems
from workbench.analysis.scores import score_team
from workbench.coach.forecast import forecast
from workbench.engine.counts import Corpus, Expectation
from workbench.engine.forest import Forest
from workbench.engine.parser import Parser, parser_of
from workbench.engine.termination import termination_of
from workbench.export.folder import export_folder
from workbench.grammar.model import Grammar
from workbench.grammar.sentences import Sentence
from workbench.learn.backoff import propose_backoff
from workbench.learn.bigram import Bigram, PairCounts, Smoothing, count_pairs
from workbench.learn.em import TiedWeights
from workbench.learn.finish import propose_finish
from workbench.learn.mix import propose_mix
from workbench.learn.pins import proper, propose_pinned
from workbench.learn.shares import backoff_share
from workbench.learn.tune import propose_tuning
from workbench.team.folder import load_team
from workbench.team.marks import store_mark

RIDES = "Arthur rides the horse near the castle ."


def accepted(team, proposal):
    assert proposal.changes, proposal.notes
    return team.edited(proposal.changes)


def test_the_best_mix_is_the_one_that_a_search_finds():
    rules = whole_grammar("five-files")
    # S1 parses only the first. If it parsed many, the mix would allow for flattery.
    sentences = ["a king carries the king .", "ants migrate .", "the king", "does a king ?", "ants"]
    s1, s2 = (
        np.array([reference.sentence_probability(rules, start, said(s)) for s in sentences])
        for start in ("S1", "S2")
    )
    best = max(np.arange(1, 100) / 100, key=lambda x: np.log((1 - x) * s1 + x * s2).sum())
    team = load_team(team_folder("five-files")).edited({"base-set.sen": "\n".join(sentences)})
    assert backoff_share(accepted(team, propose_mix(team))) == approx(best, abs=0.01)


def test_the_best_mix_is_the_handouts():
    team = load_team(team_folder("mit-starter"))
    mixed = accepted(team, propose_mix(team))
    assert round(100 * backoff_share(mixed)) == 93
    assert score_team(mixed).cross_entropy <= 8.79831


def test_a_flattering_dev_set_leaves_s2_a_real_share():
    team = load_team(team_folder("stale-grammar"))
    proposal = propose_mix(team)
    assert 0.2 < backoff_share(accepted(team, proposal)) < 0.5
    assert any("flatter" in note for note in proposal.notes)


def test_thumbs_up_samples_do_not_inflate_s1s_share(starter):
    for noun in ("king", "horse", "sun", "land", "husk"):
        for name in ("Zoot", "Patsy", "Dingo", "Arthur", "Guinevere"):
            store_mark(starter, f"{name} rides a {noun} .", True)
    team = load_team(starter)
    assert backoff_share(accepted(team, propose_mix(team))) > 0.85


def test_commands_write_only_when_told_to(cgw, starter):
    before = (starter / "S1.gr").read_text()
    out = cgw("tune", starter, "--only", "mix")[1]
    assert "-99  START S1" in out
    assert "Forecast: bits/word" in out
    assert (starter / "S1.gr").read_text() == before
    cgw("tune", starter, "--only", "mix", "--write")
    assert (starter / "S1.gr").read_text().splitlines()[:-2] == before.splitlines()[:-2]
    assert backoff_share(load_team(starter)) > 0.9


def likelihoods(grammar, sentences, steps):
    tied = TiedWeights(grammar)
    factors, corpus = tied.unchanged, Corpus(Parser(grammar), sentences)
    for _ in range(steps):
        expectation = Expectation(corpus, tied.weights(factors))
        yield expectation.log2_probs.sum()
        factors = tied.maximise(factors, expectation.counts(np.ones(len(sentences))))


@given(small_grammars())
@settings(max_examples=40)
def test_unsmoothed_em_never_lowers_the_likelihood(grammar):
    sentences = [
        w
        for w, ok in zip(reference.STRINGS, Parser(grammar).parses(reference.STRINGS), strict=True)
        if ok
    ]
    assert (np.diff(list(likelihoods(grammar, sentences, 6))) > -1e-9).all()


def test_em_with_tied_lines_climbs_too():
    grammar = grammar_of(
        "?n = x | y; 1 START -> N[?n] (N[?n]); 1 N[?n] -> {a | b N[?n2]}; 5 N[x] -> c; 1 N[?n] -> d"
    )
    steps = np.diff(
        list(likelihoods(grammar, [said(s) for s in ("a", "d d", "b c", "d", "d a")], 8))
    )
    assert steps[0] > 0.1
    assert (steps > -1e-9).all()


def test_tuning_changes_only_weights_and_ends_a_runaway(starter):
    add_rules(starter, "40  NP -> NP {and | or} NP   # too heavy")
    team = load_team(starter)
    tuned = accepted(team, propose_tuning(team))
    assert termination_of(team.s1).runs_away
    assert not termination_of(tuned.s1).runs_away

    def without_weights(text):
        return [line.split() for line in re.sub(r"(?m)^[\d.e-]+\s", "", text).split("\n")]

    for name, text in team.texts.items():
        assert without_weights(tuned.texts[name]) == without_weights(text)
    assert score_team(tuned).cross_entropy < score_team(team).cross_entropy


def test_nothing_is_proposed_where_held_out_text_would_suffer():
    words = [f"w{n}" for n in range(20)]
    team = team_of("; ".join(f"1 START {word}" for word in words), "; ".join(words[:10]))
    assert propose_tuning(team).changes == {}


def test_the_backoffs_rules_are_its_model():
    classes = {"a": "X", "b": "X", "c": "Y"}
    pairs = count_pairs([said("a b"), said("a c c"), said("b")])
    counts = PairCounts(classes, pairs, count_pairs([said("c a")]))
    model = Bigram(counts, Smoothing(sample_words=0.1, sample_classes=0.1))
    grammar = Grammar(tuple(model.rules()), "S2")
    for words in map(said, ["a", "c c", "a b", "b a c c a"]):
        assert Parser(grammar).score(words).log2_prob == approx(model.log2_prob(words))
    assert termination_of(grammar).probability == 1


def test_a_trained_backoff_is_whole_small_and_exportable(starter, tmp_path):
    team = load_team(starter)
    trained = accepted(team, propose_backoff(team))
    words, dice = sorted(team.allowed_words), random.Random(0)
    assert all(
        parser_of(trained.whole).parses([tuple(dice.choices(words, k=5)) for _ in range(300)])
    )
    assert len(trained.whole.rules) < 4000
    assert {problem.severity for problem in find_problems(trained)} <= {"info"}
    assert "checked" in export_folder(trained, tmp_path / "out", "binary")[1]
    again = trained.edited(propose_backoff(trained).changes)
    assert again.texts["S2.gr"].count("\n") == trained.texts["S2.gr"].count("\n")


def test_backoff_then_tune_beats_a_small_folder_on_unseen_sentences():
    questions = [Sentence(said(text)) for text in QUESTIONS]
    team = load_team(team_folder("arrows"))
    before = score_team(team, questions[1::2]).cross_entropy
    for tool in (propose_backoff, propose_tuning):
        team = accepted(team, tool(team, questions[::2]))
    assert score_team(team, questions[1::2]).cross_entropy < before - 0.1
    assert score_team(team).covered == 5


@pytest.mark.parametrize(("given_half", "target"), [(True, 5.75), (False, 6.2)])
def test_backoff_then_tune_on_unseen_sentences(given_half, target):
    judged = [
        Sentence(said(s))
        for s in shared_data("judged/grammatical.sen").read_text("utf-8").splitlines()
    ]
    team = load_team(team_folder("mit-a"))
    for tool in (propose_backoff, propose_tuning):
        team = accepted(team, tool(team, judged[::2] if given_half else ()))
    assert score_team(team, judged[1::2]).cross_entropy <= target
    assert score_team(team).covered == 27


@pytest.mark.parametrize(
    "rule", ["1 VP VP PP", "0.001 VP VP PP", "0.01 VP -> VerbT NP {PP | Prep}"]
)
def test_pinning_the_less_likely_attachment_makes_it_win(starter, rule):
    add_rules(starter, rule)
    team = load_team(starter)
    _, second = parses(team, RIDES)
    learned = accepted(team, propose_pinned(team, {RIDES: second}))
    assert parses(learned, RIDES)[0].penn() == second.penn()
    assert not termination_of(learned.s1).runs_away


def test_a_tied_line_is_split_when_it_has_to_be():
    team = team_of("1 START -> {A | B}; 1 A x; 1 B x", "x")
    first, second = parses(team, "x")
    learned = accepted(team, propose_pinned(team, {"x": second}))
    assert "# Split" in learned.texts["S1.gr"]
    assert [tree.penn() for tree in parses(learned, "x")] == [second.penn(), first.penn()]


def test_pins_that_no_weights_can_satisfy(starter):
    team, sentence = load_team(starter), "Zoot is a king of a land near Zoot ."
    proposal = propose_pinned(team, {sentence: parses(team, sentence)[1]})
    assert proposal.changes == {}
    assert "no weights can separate these" in proposal.notes[0]
    team = team_of("1 START X; 1 START X y; 2 X A; 1 X B; 1 A x; 1 B x")
    proposal = propose_pinned(team, {"x": parses(team, "x")[0], "x y": parses(team, "x y")[1]})
    assert proposal.changes == {}
    assert proposal.notes[0].startswith("Not found")


def test_a_proper_grammar_ranks_parses_as_the_raw_weights_do():
    grammar = grammar_of("1 START S; 1 S S S; 1 S S S S; 6 S a")
    found = Parser(proper(grammar, [0, 5.0, 0, 0]))
    assert termination_of(found.pcfg.grammar).probability == 1
    scores = [parse.log2_prob for parse in Forest(found.chart(said("a a a"))).parses()]
    assert scores[0] - scores[2] == approx(2 * (5 - 3) + 3)


def test_finish_tunes_a_grammar_with_no_good_sample(starter):
    add_rules(starter, "10000 S1 VP VP NP .")
    team = load_team(starter)
    assert forecast(team, {}).grammaticality == 0
    assert forecast(propose_finish(team, {}).edit.after, {}).grammaticality > 0.9


def test_tuning_gives_no_rule_the_weight_0(starter, cgw):
    add_rules(starter, "1 NP Det Endless", "1 Endless Endless Noun", "9 S1 VP VP .")
    assert "Wrote" in cgw("tune", starter, "--only", "samples", "--write")[1]
    assert all(rule.weight for rule in load_team(starter).s1.rules)
