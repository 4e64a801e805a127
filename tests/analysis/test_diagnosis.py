from dataclasses import replace
from itertools import product

import numpy as np
from hypothesis import assume, given, settings

from tests.support import reference
from tests.support.builders import add_rules, said, small_grammars, team_of
from workbench.analysis.diagnosis import diagnose, first_dead_word
from workbench.analysis.parses import inspect
from workbench.coach.hints.candidates import inside_and_outside
from workbench.engine.parser import Parser
from workbench.grammar.model import Grammar, Rule
from workbench.team.folder import load_team


def test_the_diagnosis(starter):
    found = diagnose(load_team(starter), said("the king rides near Sir Lancelot again ."))
    assert found.stuck_at == 3
    assert found.expected == ["Det", "Proper"]
    assert found.unproducible == ["again"]
    assert found.tags[3:7] == [["Prep"], ["Proper"], ["Proper"], ["Misc"]]
    labels = [piece if isinstance(piece, str) else piece.label for piece in found.pieces]
    assert labels == ["NP", "VerbT", "PP", "again", "."]


def fills_a_hole(parser, words, rule):
    (inside, outside), ids = inside_and_outside(parser, words), parser.pcfg.nonterminal_ids
    spans = np.eye(len(words) + 1)
    for symbol in rule[1]:
        is_here = np.diag([word == symbol for word in words], 1)
        spans = spans @ (inside[:, :, ids[symbol]] if symbol in ids else is_here)
    return bool((spans * outside[:, :, ids[rule[0]]]).any())


def can_begin(rules, words):
    """Whether a sentence begins so: `A>` is a start of A, and every symbol here can finish."""
    symbols = {lhs for lhs, _ in rules}
    starts = [
        Rule(f"{lhs}>", (*rhs[:at], rhs[at] + ">" * (rhs[at] in symbols)), 1)
        for lhs, rhs in rules
        for at in range(len(rhs))
    ]
    grammar = Grammar((*starts, *(Rule(*rule, 1) for rule in rules)), "START>")
    return Parser(grammar).score(words).parses


@given(small_grammars())
@settings(max_examples=40)
def test_the_first_dead_word_agrees_with_a_grammar_of_prefixes(grammar):
    rules = reference.probabilities(grammar)
    for words in list(product("ab", repeat=4))[::3]:
        expected = next((at for at in range(4) if not can_begin(rules, words[: at + 1])), 4)
        assert first_dead_word(Parser(grammar).chart(words, every_phrase=True))[0] == expected


@given(small_grammars())
@settings(max_examples=30)
def test_a_rule_that_fills_a_hole_raises_the_sentences_probability(grammar):
    rules, new = reference.probabilities(grammar), ("A", ("B", "b"))
    assume(not Parser(replace(grammar, start="B")).score(()).parses)  # Tiles are never empty.
    strings = reference.STRINGS[1:]
    gains = [fills_a_hole(Parser(grammar), words, new) for words in strings]
    nudged = reference.language(rules | {new: rules.get(new, 0) + 1e-30j})
    assert gains == [abs(complex(nudged.get(words, 0)).imag) > 1e-45 for words in strings]


AGREEMENT = (
    "?n = sg | pl; 1 START -> NP[?n,subj] VP[?n]; 1 NP[sg,subj] -> he; 1 NP[sg,obj] -> him; "
    "1 NP[pl,subj] -> they; 1 VP[sg] -> rides; 1 VP[pl] -> ride"
)


def test_a_rule_that_fails_only_on_a_parameter():
    team = team_of(AGREEMENT)
    agreement, case = (diagnose(team, said(s)).mismatch for s in ("they rides", "him rides"))
    assert all(part in agreement for part in ("S1.gr:2", '"they" (NP) is pl', '"rides" (VP) is sg'))
    assert '"him" (NP) is obj, but the rule needs subj' in case
    assert diagnose(team, said("rides he")).mismatch == ""


def test_two_parses_show_the_rules_in_which_they_differ(starter):
    add_rules(starter, "1 VP VP PP")
    second = inspect(load_team(starter), said("Zoot rides a horse near Zoot ."), 2, {})
    assert second.headline.startswith("Parse 2 of 2")
    assert second.difference == ["Only here: Nbar → Nbar PP", "Only in parse 1: VP → VP PP"]
