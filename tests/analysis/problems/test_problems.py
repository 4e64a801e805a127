"""Each cause is one problem, and sound folders have none."""

import pytest

from tests.support.builders import add_rules, codes_and_places, team_folder, team_of
from workbench.analysis.problems.check import find_problems
from workbench.learn.backoff import repair_changes
from workbench.team.folder import load_team

# Every problem of each folder, as its code and a part of its text.
PLANTED_FAULTS = {
    "five-files": [("backoff-gap", 'misses 3 words: "Bedevere", "Sir" and "and"')],
    "stale-grammar": [
        *(("unknown-word", f": {symbol} has no rules") for symbol in ("Count", "HAS_done", "W")),
        ("name-clash", "define Beast differently"),
        ("stray-file", "GRAMMAR.gr: Left out"),
    ],
    "crlf": [
        ("unknown-word", "S1.gr:14: V[past] has no rules"),
        ("runaway", f"probability {1 / 4 * 2 / 3 + 3 / 4:.4f}"),
        *(
            ("stray-file", f"{name}.gr: Left out")
            for name in ("GRAMMAR-try", "GRAMMAR", "S1_Vocab_orig", "joined-out")
        ),
    ],
    "three-files": [("duplicate", "Vocab.gr:22: Beast → king is already at Vocab.gr:4")],
    "new-tags": [
        *(("unknown-word", f"{word} is not an allowed word") for word in ("dives", "young")),
        ("backoff-gap", 'misses 4 words: "ants", "does", "strangers" and "weary"'),
    ],
    "retagged": [
        *(("unknown-word", f": {tag} has no rules") for tag in ("Stop", "Act", "Art", "Beast")),
        ("backoff-gap", "misses 18 words"),
        ("unreachable", "No rule uses VBZ, VB, Small and End"),
    ],
    "treebank-symbols": [
        *(("unknown-word", part) for part in (": ( has no", ": ) has no", "U+FEFF")),
        ("backoff-gap", "from TOP to a backoff"),
        *(("sentence-word", f"example_sentences.txt:6: {bracket} is not") for bracket in "()"),
    ],
    "arrows": [("no-final-newline", "S1.gr:15")],
    "teammates": [("unreachable", "from START to S1"), ("duplicate", "Thing → Art Beast")],
    "empty-cycles": [("backoff-gap", "to a backoff"), ("runaway", "only just finishes")],
    "tabbed-parts": [("duplicate", "S3.gr:2"), ("duplicate", "S4.gr:2")],
    "tabbed-stop": [("name-clash", "same name as its word")],
}


def problems(folder):
    return find_problems(load_team(folder))


@pytest.mark.parametrize(
    ("lines", "code", "text"),
    [
        (["1 NP Det Ajd Nbar", "1 Adj hot", "1 Adj tiny"], "unknown-word", "Did you mean Adj?"),
        (["1 VP VerbT AP", "1 AP Nuon", "1 AP hot Nuon"], "unknown-word", "Did you mean Noun?"),
        (["1 NP Det Noun | Proper"], "unknown-word", "NP -> {Det Noun | Proper}"),
        (
            ["?n = sg | pl", "1 NP -> Det (N[pl])", "1 N[sg] king", "1 NP N[sg]"],
            "parameter",
            "dropped",
        ),
        (["1 Noun kign"], "unknown-word", "Did you mean king?"),
        (["1 Nbra Noun Noun"], "unreachable", "Did you mean Nbar?"),
        (["1 A B PP", "1 B A PP", "1 B PP"], "unreachable", "nor"),
        (["30 NP NP NP"], "runaway", "probability 0.445"),
        (["1 PP Prep NP"], "duplicate", "already at S1.gr:24"),
        (["?n = sg | pl", "1 NP -> N[sgg]", "1 N[?n] -> king"], "parameter", "Did you mean sg?"),
        (
            ["?n = sg | pl", "1 NP -> N[?n]", "1 N[sg] -> king", "1 N[pll] -> ants"],
            "parameter",
            "mean pl?",
        ),
        (
            ["?n = a | b", "1 NP -> N[?n] M[?n]", "1 N[a] -> king", "1 M[b] -> ants"],
            "parameter",
            "no rule",
        ),
    ],
)
def test_one_cause_is_one_problem(starter, lines, code, text):
    add_rules(starter, *lines)
    (problem,) = problems(starter)
    assert problem.code == code
    assert problem.file == "S1.gr"
    assert problem.line >= 30
    assert text in problem.message


def test_duplicates_do_not_bury_a_typo(starter):
    add_rules(starter, *["1 PP Prep NP"] * 200, "1 NP Dte Nbar")
    typo, duplicate = problems(starter)
    assert typo.line == 230
    assert typo.column == 6
    assert typo.length == 3
    assert duplicate.code == "duplicate"


def test_without_a_word_list_only_near_misses_are_flagged():
    found = find_problems(team_of("1 START Nuon sleeps; 1 Noun dog; 1 Noun cat\n"))
    assert [p.message.split()[0] for p in found if p.code == "unknown-word"] == ["Nuon"]


def test_a_word_that_is_a_left_side(starter):
    add_rules(starter, "1 king Arthur")
    assert [p.code for p in problems(starter)] == ["name-clash"]


def test_a_backup_that_is_counted(starter):
    (starter / "S1 copy.gr").write_text((starter / "S1.gr").read_text())
    (starter / "GRAMMAR.gr").write_text("not even a grammar")
    assert [(p.file, p.code, p.severity) for p in problems(starter)] == [
        ("S1 copy.gr", "stray-file", "warning"),
        ("GRAMMAR.gr", "stray-file", "info"),
    ]


def test_a_missing_final_newline_matters_only_before_a_rule():
    def codes(next_file):
        return {p.code for p in find_problems(team_of("1 START A", "a", Vocab=next_file))}

    assert "no-final-newline" in codes("1 A a\n") - codes("\n1 A a\n")


def test_a_gap_between_two_words_is_found_and_repaired(starter):
    text = (starter / "S2.gr").read_text()
    (starter / "S2.gr").write_text(text.replace("1   _Det      Det _Prep\n", ""))
    team = load_team(starter)
    (gap,) = find_problems(team)
    assert gap.code == "backoff-gap"
    assert "sequences" in gap.message
    repaired = team.edited(repair_changes(team))
    assert repaired.texts["S2.gr"].startswith(team.texts["S2.gr"])
    assert find_problems(repaired) == []


@pytest.mark.parametrize(("name", "faults"), PLANTED_FAULTS.items(), ids=list(PLANTED_FAULTS))
def test_each_dialects_faults_are_found_and_no_others(name, faults):
    found = problems(team_folder(name))
    assert [problem.code for problem in found] == [code for code, _ in faults]
    for problem, (_, part) in zip(found, faults, strict=True):
        assert part in str(problem)


@pytest.mark.parametrize(
    ("name", "faults"),
    {
        "mit-a": [
            "GRAMMAR.gr: Left out",
            ": PHAVE_inf has",
            ": P has",
            ": VerbT_pl_bar has",
            "define Noun",
            '"ate"',
        ],
        "mit-b": [
            "S1_Vocab_orig.gr: Left",
            "probability 0.9396",
            ": Conj has",
            ": Sel has",
            ": VBN[v] has",
            ": V'[pres] has",
            ": Verb has",
        ],
        "mit-starter": ['"Sir"', '"ate"'],
        "sfu-starter": ["repeats a rule"],
        "michigan-a": ["misses 197 words", "doing is not an allowed", "done is not an allowed"],
        "edinburgh-a": ["has no parse"],
        "edinburgh-big": ["to a backoff"],
        "stanford-a": ["no line break"],
        "stanford-b": ["from START to S1"],
        "stanford-c": ["only just finishes", "to a backoff"],
        "tabbed-b": ["same name as its word"],
    }.items(),
)
def test_the_known_faults_of_real_folders(name, faults):
    report = "\n".join(map(str, problems(team_folder(name))))
    assert [fault for fault in faults if fault.rstrip() not in report] == []


def test_real_parts_are_not_taken_for_backups():
    for name in ("tabbed-a", "stanford-b"):
        assert "stray-file" not in {p.code for p in problems(team_folder(name))}


def test_a_symbol_without_its_value_is_told_which_there_are():
    team = team_of("?n = sg | pl; 1 START VP PP; 1 START VP[?n]; 1 VP[?n] -> a; 1 PP a", "a", "a")
    (message,) = (p.message for p in find_problems(team) if p.message.startswith("VP "))
    assert message == "VP has no rules without a value. Write one of: VP[sg] VP[pl]"


def test_braces_as_words(case):
    assert [p.code for p in find_problems(load_team(case("brace-word")))] == ["backoff-gap"]


def test_ordinary_words_without_a_word_list(case):
    assert find_problems(load_team(case("false-unknown-word"))) == []


def test_without_a_word_list_a_slip_is_a_warning():
    team = team_of("1 START S1; 1 S1 Noun Vreb; 1 Noun owls; 1 Verb hunt", "owls hunt")
    assert ("unknown-word", "S1.gr:2") in codes_and_places(team, "warning")
