"""Reading rules."""

import re
import subprocess
import sys

import pytest
from hypothesis import given, settings, strategies
from lark import Lark
from pytest import approx

from tests.support.builders import add_rules, team_of
from workbench.analysis.problems.check import find_problems
from workbench.analysis.scores import score_team
from workbench.grammar.model import Rule, RuleLine
from workbench.grammar.notation import terminal
from workbench.grammar.read import file_cache
from workbench.grammar.read.lines import parse_line
from workbench.grammar.read.reader import read_grammar
from workbench.support.files import normalised
from workbench.team.folder import load_team, open_team

EDITS = ["\n", "1 A b\n", "2 A -> (b)\n", "?n = a\n", "1", " c", "#", " => ", "\f", "\ufeff", ""]
PIECES = [
    *[
        "1",
        "0",
        ".5",
        "1e-9",
        "START",
        "S1",
        "S2",
        "A",
        "B",
        "a",
        ".",
        "->",
        "(",
        ")",
        "{",
        "}",
        "|",
        "e",
        "#",
        "?n",
        "=",
        "A[?n]",
        "A[x]",
        "[",
        "]",
        ",",
        "\t",
        "\x1b",
        "\ufeff",
    ],
    "\n",
    "\n1 ",
    "\f",
]


def rules(text):
    team = team_of(text)
    assert team.reading.errors == ()
    return [(" ".join([r.lhs, *r.rhs]), approx(r.weight)) for r in team.whole.rules]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12 S -> {A | B (C)}", [("S A", 4), ("S B C", 4), ("S B", 4)]),
        ("2 S → {A|e} # note", [("S A", 1), ("S", 1)]),
        ("4 S -> (A) (A)", [("S A A", 1), ("S A", 1), ("S A", 1), ("S", 1)]),
        ("6 S -> x (A | B)", [("S x A", 2), ("S x B", 2), ("S x", 2)]),
        ("1 S ( e | {", [("S ( e | {", 1)]),
        (".5\tN'\xa05,000 NP|<DT--RRB-> ?", [("N' 5,000 NP|<DT--RRB-> ?", 0.5)]),
        ("1 A a; \ufeff1e-3 B", [("A a", 1), ("B", 0.001)]),
        ("1 S -> X[sg] ?", [("S X[sg] ?", 1)]),
        ("2 ( -> a->b (->)", [("( a->b ->", 1), ("( a->b", 1)]),
        ("1 NP|<DT--RRB-> -> 'a'", [("NP|<DT--RRB-> 'a'", 1)]),
        ("1 NP|<DT> -> a [1]", [("NP|<DT> a [1]", 1)]),
        ("2 S -> {|a}", [("S", 1), ("S a", 1)]),
        ("?é=a|a|->; 1 S[?é] → x", [("S[a] x", 1), ("S[->] x", 1)]),
    ],
)
def test_lines(text, expected):
    assert rules(text) == expected


def test_variables_on_the_left_copy_and_on_the_right_split():
    found = rules("?n = sg | pl; 3 VP[?n] -> V[?n] N[?n2]; 1 V[?n] -> v; 1 N[?n] -> n")
    assert found[:4] == [
        (f"VP[{a}] V[{a}] N[{b}]", 1.5) for a in ("sg", "pl") for b in ("sg", "pl")
    ]


def test_instances_without_rules_are_dropped_until_none_is_left():
    found = rules("6 S -> NP[?n] (x); 1 NP[?n] -> N[?n]; 1 N[sg] king; ?n = sg | pl")
    assert found == [("S NP[sg] x", 3), ("S NP[sg]", 3), ("NP[sg] N[sg]", 1), ("N[sg] king", 1)]


@pytest.mark.parametrize(
    ("line", "column", "cause"),
    [
        ("NP Det Noun", 1, "weight is missing"),
        ("NP -> Det Noun", 1, "weight is missing"),
        ("  -2 NP N", 3, "negative"),
        ("inf NP N", 1, "finite"),
        ("nan NP N", 1, "finite"),
        ("1e999 NP N", 1, "out of range"),
        ("1e-999 NP N", 1, "out of range"),
        ("0,5 NP N", 1, "comma"),
        ("1NP N", 1, "space after the weight"),
        ("7", 1, "needs a rule"),
        ("1 NP Det -> N", 6, "only one symbol stands before the arrow"),
        ("1 -> N", 3, "a symbol belongs before the arrow"),
        ("1 NP->N", 3, "a space on each side"),
        ("1 NP ->N", 6, "a space on each side"),
        ("1 NP => N", 6, "an arrow is written ->"),
        ("1 NP -> A -> B", 11, "once"),
        ("1 NP -> (A → B)", 12, "once"),
        ("1 NP -> (A {B | C)", 12, "this { needs a closing }"),
        ("1 NP -> (A {B | C} D", 9, "this ( needs a closing )"),
        ("1 NP -> {A | (B)", 9, "this { needs a closing }"),
        ("1 NP -> A ( # )", 11, "this ( needs a closing )"),
        ("1 NP -> A)", 10, "this ) closes nothing"),
        ("1 ( -> {A}}", 11, "this } closes nothing"),
        ("1 NP -> A | B", 11, "inside { }"),
        ("1 NP -> (A) | B", 13, "inside { }"),
        ("1 NP -> N[sg, obj]", 10, "spaces inside [ ]"),
        ("1 NP[sg, obj] -> N", 5, "spaces inside [ ]"),
        ("1 NP -> N[?m]", 11, "?m is not declared"),
        ("? n = sg", 1, "a variable is a ? and then a name"),
        ("?n", 1, "?n needs an ="),
        ("?n sg pl", 4, "?n needs an = and then its values, as in: ?n = sg | pl"),
        ("?n -> sg | pl", 4, "?n needs an ="),
        ("?n =", 4, "a value belongs after this ="),
        ("?n = sg | | pl", 9, "a value belongs after this |"),
        ("?n = sg pl", 9, "put a | between"),
        ("?n = sg, pl", 8, "put a | between"),
        ("?n = {sg | pl}", 6, "without brackets"),
        ("N -> 'owls' | 'bats'", 1, "NLTK's notation"),
        ("NP -> Det N [0.6]", 1, "NLTK's notation"),
        (" 1 N -> owls [0.6]", 2, "NLTK's notation"),
        ("%start S", 1, "NLTK's notation"),
        ("Quote -> ''", 1, "weight is missing"),
        ("1 NP A\u2028B", 7, "U+2028"),
        ("<<<<<<< HEAD", 1, "git merge"),
        pytest.param("1 NP -> " + "(" * 1_000_000, 59, "50 deep", id="nesting"),
        pytest.param("1 NP -> " + "(a) " * 250_000, 9, "500,000 rules", id="rules"),
        pytest.param("1 NP -> " + "(a) " * 15 + "b " * 200, 9, "5,000,000 symbols", id="symbols"),
        pytest.param("1 NP -> (a) " + "b " * 2_000, 9, "2,000 symbols", id="arrow length"),
        pytest.param("1 NP " + "b " * 2_001, 6, "2,000 symbols", id="plain length"),
    ],
)
def test_malformed_lines(line, column, cause):
    (error,) = team_of(f"1 START a; {line}").errors
    assert error.file == "S1.gr"
    assert error.line == 2
    assert error.column == column
    assert cause in error.message


def test_variables_count_toward_the_rule_limit():
    many = " ".join(f"X[?v{n}]" for n in range(30))
    assert "500,000" in team_of(f"?v = a | b; 1 START -> {many}").errors[0].message


def test_plain_lines_do_not_load_lark():
    text = "1 S ( a|b # ->\n1 NP|<DT--RRB-> é a->b\nNP Det\nN -> 'owls'"
    script = (
        "import sys; from workbench.grammar.read.reader import read_grammar;"
        f"reading = read_grammar({{'S1.gr': {text!a}}});"
        "print(len(reading.rules['S1.gr']), len(reading.errors), 'lark' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"2", b"2", b"False"]


@pytest.mark.parametrize(
    ("file", "start"), [("read/shorthand.lark", "arrow_line"), ("nltk/nltk.lark", "start")]
)
def test_terminals_read_without_lark_match_what_larks_do(file, start):
    parser = Lark.open_from_package("workbench.grammar", file, start=start, parser="lalr")
    text = "% start S\n+1.5e3 NP|<A-> -> → {N[?n,sg] | a->b} 'it' ‘s’ VP/NP [ .5 ] # note"
    named = [t for t in parser.terminals if re.search(rf"(?m)^{t.name}\b", parser.source_grammar)]
    assert len(named) >= 4
    for each in named:
        ours, larks = (
            [found.span() for found in re.finditer(pattern, text)]
            for pattern in (terminal(each.name, file), each.pattern.to_regexp())
        )
        assert ours == larks != [], each.name


@given(
    strategies.lists(
        strategies.tuples(
            strategies.integers(0, 40), strategies.integers(0, 8), strategies.sampled_from(EDITS)
        ),
        max_size=12,
    )
)
@settings(max_examples=300)
def test_an_edited_file_says_what_its_lines_say_one_by_one(edits):
    text = "1 A b\n1 A b\n3 B -> c\n1 C d"
    for at, removed, added in edits:
        text = text[:at] + added + text[at + removed :]
        plain, others = [], []
        for number, line in enumerate(text.split("\n"), 1):
            parsed = parse_line(line)
            if isinstance(parsed, RuleLine) and not parsed.arrow:
                plain.append(Rule(parsed.lhs, *parsed.expansions, parsed.weight, "S1.gr", number))
            elif parsed:
                others.append((number, line))
        file = file_cache.read_file("S1.gr", text)
        assert list(file.plain) == plain
        assert [each[:2] for each in file.others] == others


def test_an_edit_can_pass_the_rule_limit_and_come_back(monkeypatch):
    monkeypatch.setattr(file_cache, "MAX_RULES", 4)
    text = "1 A a\n1 A -> (b)\n1 A c"
    readings = [read_grammar({"limit.gr": each}) for each in (text, f"1 A d\n{text}", f"\n{text}")]
    assert [len(each.rules["limit.gr"]) for each in readings] == [4, 0, 4]
    assert [[error.line for error in each.errors] for each in readings] == [[], [4], []]


@given(strategies.lists(strategies.sampled_from(PIECES) | strategies.text(max_size=3), max_size=30))
@settings(max_examples=400)
def test_any_text_is_read_or_gets_a_message(pieces):
    text = normalised("1 START " + " ".join(pieces))
    lines = text.count("\n") + 1
    assert all(
        0 <= p.line <= lines and p.message
        for p in find_problems(team_of(text.replace(";", ""), "a ."))
        if p.file == "S1.gr"
    )


@pytest.mark.parametrize("mark", ["\u2028", "\x0c", "\x85"])
def test_a_false_line_break_starts_no_rule(starter, mark):
    add_rules(starter, f"# not{mark}1 S1 do coconuts speak ?")
    assert score_team(load_team(starter)).covered == 2
    add_rules(starter, f"1 NP he{mark}1 NP she")
    assert "some editors show as a line break" in open_team(starter).errors[0].message


def test_limits_on_a_tree_and_on_a_rule(case, cgw, starter):
    code, _, err = cgw("parse", case("empty-doubling"), "a")
    assert code == 2
    assert "limit of 100,000" in err
    add_rules(starter, "1 NP" + " the" * 50_000)
    assert "limit of 2,000" in cgw("check", starter)[1]
