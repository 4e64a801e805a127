"""`m` is offered only on real evidence."""

import pytest

from tests.support.builders import REAL_TEAMS, add_rules, codes_and_places, replace_in, team_folder
from tests.support.driving import opened
from workbench.analysis.problems.check import find_problems
from workbench.analysis.scores import score_team
from workbench.edit.mends import mending
from workbench.grammar.writing import edited_texts
from workbench.team.folder import load_team, open_team


def mends(folder):
    team = open_team(folder)
    return [mending(team, problem, {}) for problem in find_problems(team) if problem.mend]


@pytest.mark.parametrize(
    "lines",
    [
        "1 TO to; 1 DO do; 1 VP DO",
        "1 VP[sg] rides; 1 VP[pl] ride; 1 S1 NP VP[sg] !",
        "1 NP Det AdjP Nbar; 1 AdjP hot; 1 VP VP AdvP",
        "1 VP VerbI",
        "1 NP PN",
        "1 NP Pron",
        "1 Noun form",
        "1 Misc doing",
        "this is the king",
        "l NP Det Noun",
    ],
)
def test_a_near_name_is_no_slip(starter, lines):
    add_rules(starter, *lines.split("; "))
    assert find_problems(open_team(starter))
    assert mends(starter) == []


def test_an_unused_symbol_is_no_slip(starter):
    replace_in(starter / "S1.gr", "1   Nbar  Nbar PP\n", "")
    (problem,) = find_problems(open_team(starter))
    assert problem.mend is None
    assert "Did you mean" not in problem.message


@pytest.mark.parametrize(
    ("line", "slip"),
    [
        *(("20  NP    Det Nbar", f"20  NP    Det {s}") for s in ("Nabr", "nbar", "Nbaar", "Nbr")),
        ("1   NP    Proper", "1   NP    Propor"),
        ("1   PP    Prep NP", "1   pp    Prep NP"),
        ("1   VP    VerbT NP", "1   VP    VrebT NP"),
        ("1   Nbar  Nbar PP", "1   Nbra  Nbar PP"),
    ],
)
def test_a_real_slip_is_put_right(starter, line, slip):
    original = (starter / "S1.gr").read_text()
    replace_in(starter / "S1.gr", line, slip)
    edit = mends(starter)[0]
    assert not edit.harm
    assert edit.changes["S1.gr"].lower() == original.lower()


async def test_a_tag_that_is_not_yet_given_goes_to_its_group(starter):
    add_rules(starter, "5 NP Nouns")
    async with opened(starter) as app:
        await app.press("f6")
        assert "[m: Tag 10 words]" in " ".join(app.screen.split())
        await app.press("m")
        assert app.problems_found == []
        assert list(app.buffers.unsaved) == ["Vocab.gr"]
        assert ("Nouns", ("coconuts",)) in app.buffers.team.s1.sources


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("1 Nbar[?n] Adj Nbar[?n]", "1 Nbar[?n] -> Adj Nbar[?n]"),
        ("1 Nbar[?n] king", "1 Nbar[?n] -> king"),
        ("1 NP Det Nbar[?n] # c", "1 NP -> Det Nbar[?n] # c"),
    ],
)
def test_a_line_with_variables_needs_an_arrow(starter, line, mended):
    add_rules(starter, "?n = sg | pl", "1 Adj hot", "1 Nbar[pl] ants", "1 NP Nbar[pl]", line)
    (problem,) = find_problems(open_team(starter))
    assert "needs an arrow" in problem.message
    assert mends(starter)[0].changes["S1.gr"].splitlines()[-1] == mended


def test_a_tag_named_like_a_word_that_is_not_allowed(tmp_path):
    (tmp_path / "S1.gr").write_text("1 TOP S1\n1 S1 `` Mira\n")
    (tmp_path / "Vocab.gr").write_text("4 `` `\n1 `` ``\n")
    (tmp_path / "allowed_words.txt").write_text("Mira\n`\n")
    (problem,) = (p for p in find_problems(open_team(tmp_path)) if p.code == "unknown-word")
    assert str(problem).startswith("Vocab.gr:2: `` is not an allowed word: it is not in allowed_")


@pytest.mark.parametrize("name", REAL_TEAMS)
def test_real_teams_are_offered_no_respelling_and_no_harm(name):
    team = open_team(team_folder(name))
    for problem in find_problems(team):
        if problem.mend and problem.code != "backoff-gap":
            assert problem.code in ("duplicate", "no-final-newline")
            assert not mending(team, problem, {}).harm


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("7 NP Det  Nuon # c", "7 NP Det  Noun # c"),
        ("7 NP Det (Noun) PP # c", "7 NP -> Det (Noun) PP # c"),
        ("NP Proper PP", "1 NP Proper PP"),
        ("1 S1 S2", "# 1 S1 S2"),
    ],
)
def test_mends(starter, line, mended):
    add_rules(starter, line)
    team = open_team(starter)
    texts = edited_texts(team.texts, find_problems(team)[0].mend.lines)
    assert texts["S1.gr"].splitlines()[-1] == mended
    assert codes_and_places(team.edited(texts)) == []


def test_joining_duplicates_keeps_the_score(starter):
    add_rules(starter, "7 NP Proper", "0.25 NP Proper")
    team = load_team(starter)
    joined = team.edited(edited_texts(team.texts, find_problems(team)[0].mend.lines))
    assert find_problems(joined) == []
    assert score_team(joined).cross_entropy == pytest.approx(score_team(team).cross_entropy)
