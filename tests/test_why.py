import json
from dataclasses import replace
from itertools import product

from hypothesis import assume, given, settings
from pytest import approx
from workbench.analysis.why.suggestions import Adviser

from tests import reference
from tests.support import add_rules, said, small_grammars, team_of
from workbench.analysis.inspection import inspect
from workbench.analysis.samples import Grammaticality, Sample, grammaticality
from workbench.analysis.scores import score_team
from workbench.analysis.thumbs import Thumbs
from workbench.analysis.why.diagnosis import diagnose, first_dead_word
from workbench.coach.hints.holes import HoleIndex, Holes
from workbench.engine.parser import Parser, parser_of
from workbench.engine.termination import termination_of
from workbench.grammar.model import Grammar, Rule
from workbench.grammar.tree import Tree
from workbench.team.folder import load_team


def test_the_diagnosis(starter):
    found = diagnose(load_team(starter), said("the king rides near Sir Lancelot again ."))
    assert (found.stuck_at, found.expected, found.unproducible) == (3, ["Det", "Proper"], ["again"])
    assert found.tags[3:7] == [["Prep"], ["Proper"], ["Proper"], ["Misc"]]
    labels = [piece if isinstance(piece, str) else piece.label for piece in found.pieces]
    assert labels == ["NP", "VerbT", "PP", "again", "."]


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
    gains = HoleIndex([Holes(Parser(grammar), words) for words in strings]).gains_a_parse(new)
    nudged = reference.language(rules | {new: rules.get(new, 0) + 1e-30j})
    assert gains.tolist() == [abs(complex(nudged.get(words, 0)).imag) > 1e-45 for words in strings]


def test_each_suggestion_parses_and_says_what_else_it_does(starter):
    add_rules(starter, "Zoot drinks .", file="dev.sen")
    team, words = load_team(starter), said("the king rides .")
    advice = Adviser(team, {"a sun has .": False}).advise(words)
    assert (len(advice), advice[0].title) == (5, "VP → VerbT")
    assert (advice[0].gains, advice[0].lets_back) == (["Zoot drinks ."], ["a sun has ."])
    assert "1   VP    VerbT NP\n1   VP    VerbT\n" in advice[0].changes(team)["S1.gr"]
    for suggestion in advice:
        sentences = [words, *map(said, suggestion.examples)]
        assert parser_of(team.edited(suggestion.changes(team)).s1).parses(sentences) == [True] * 4
        assert not any(parser_of(team.s1).parses(sentences))


def test_a_rule_that_is_needed_twice_is_found():
    team = team_of("1 START NP V NP; 1 START NP V; 1 NP he; 1 V sees; 1 D a; 1 N dog", "a dog sees")
    assert Adviser(team, {}).completing_rules(said("a dog sees a dog"))[0] == ("NP", ("D", "N"))


def test_following_the_first_hint_gets_the_starter_to_fourteen(starter):
    team = load_team(starter)
    for sentence in sorted(team.sentences, key=lambda each: len(each.words))[:15]:
        for _ in range(6):
            for first in Adviser(team, {}).advise(sentence.words)[:1]:
                team = team.edited(first.changes(team))
    assert score_team(team).covered >= 14
    assert not termination_of(team.s1).runs_away


def test_from_a_course_starter_the_next_step_is_tagging(cgw, shared):
    found = json.loads(cgw("why", shared / "teams/mit-starter", "do coconuts speak ?", "--json")[1])
    assert "coconuts as PluralNouns" in found["next_steps"][0]["title"]
    assert found["suggestions"] == []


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


def test_marks_are_regression_tests_and_accuse_a_rule(starter):
    add_rules(starter, "1 NP Det Proper")
    team = load_team(starter)
    bad = ["a Zoot is Patsy .", "Dingo has every Arthur .", "no Patsy rides a sun ."]
    marks = dict.fromkeys([*bad, "is is"], False) | dict.fromkeys(
        ["a sun is Zoot .", "ants ride ."], True
    )
    thumbs = Thumbs(team, marks)
    assert (thumbs.still_generated, thumbs.lost) == (bad, ["ants ride ."])
    assert str(thumbs.suspects[0]) == "NP → Det Proper (S1.gr:30)"
    assert inspect(team, said(bad[1]), 0, marks).suspect_nodes[0].words() == ("every", "Arthur")


def test_a_pair_of_rules_is_accused_where_neither_is_wrong_alone():
    team = team_of("1 START N runs; 1 START see N; 1 N he; 1 N him")
    marks = {"he runs": True, "see him": True, "him runs": False}
    assert [rule.rhs for rule in Thumbs(team, marks).suspects[0].rules] == [("N", "runs"), ("him",)]


def test_two_parses_show_the_rules_in_which_they_differ(starter):
    add_rules(starter, "1 VP VP PP")
    second = inspect(load_team(starter), said("Zoot rides a horse near Zoot ."), 2, {})
    assert second.headline.startswith("Parse 2 of 2")
    assert second.difference == ["Only here: Nbar → Nbar PP", "Only in parse 1: VP → VP PP"]


def test_grammaticality_covers_the_judged_start():
    sequence = [
        Sample.of(Tree("S", (text,)) if text else None) for text in ["a", "", "b", "a", "c", "a"]
    ]
    assert grammaticality(iter(sequence), {"a": True, "b": False}) == Grammaticality(2, 4)
    assert Grammaticality(12, 14).interval == approx((0.6006, 0.9599), abs=1e-4)
