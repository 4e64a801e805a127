"""Which words count, and what one team can do to the others."""

import csv
import math
import shutil

import pytest

from tests.support.builders import codes_and_places, shared_data, team_folder
from tests.support.classroom import (
    WORDS,
    collected,
    plain_class,
    refused,
    scored,
    under,
    vote_on_all,
)
from workbench.analysis.problems import size
from workbench.coach.referee import english_referee
from workbench.engine.parser import parser_of
from workbench.team.folder import load_team, team_of_texts


def shared_class(tmp_path, name):
    shutil.copytree(shared_data("cases") / name, tmp_path / "teams")
    return {}


def exercise_team(words, rule="Arthur rides ."):
    backoff = "1 START S2\n1 S2 W S2\n1 S2 W\n" + "".join(f"1 W {w}\n" for w in words.split())
    return {"S1.gr": f"9 START S1\n1 S1 {rule}\n", "S2.gr": backoff}


def class_of(*teams):
    return {k: v for n, files in enumerate(teams) for k, v in under(f"t{n}/", files).items()}


@pytest.mark.parametrize("is_shared", [False, True])
def test_words_that_most_teams_have_beyond_the_list_stop_it(cgw, tmp_path, is_shared):
    own = class_of(*[exercise_team("Arthur rides . wizard")] * 3)
    error = refused(
        cgw, tmp_path, shared_class(tmp_path, "word-list-guess/longer") if is_shared else own
    )
    assert '"wizard"' in error
    assert "--words" in error


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_word_that_most_backoffs_lack_is_out(cgw, tmp_path, is_shared):
    plain = exercise_team("Arthur rides .")
    own = class_of(plain, plain, exercise_team("Arthur rides .", "Arthur ate ."))
    files = shared_class(tmp_path, "word-list-guess/ate") if is_shared else own
    root, made, report = collected(cgw, tmp_path, files)
    assert "--words" in report
    assert any('"ate" is not on' in why for entry in made.entries for _, why in entry.unjudged)
    vote_on_all(root, lambda _: True)
    assert all(
        team["cross_entropy"] < math.inf for team in scored(cgw, root, "--no-feedback")["teams"]
    )


def test_backoffs_that_disagree_settle_nothing_and_a_given_list_gets_a_warning(cgw, tmp_path):
    files = class_of(
        exercise_team("Arthur rides . Zoot"),
        exercise_team("Arthur rides ."),
        exercise_team("Arthur rides . Zoot", "Arthur ate ."),
    )
    assert '"ate"' in refused(cgw, tmp_path, files)
    report = collected(cgw, tmp_path, files | {"allowed_words.txt": "Arthur rides . ate"})[2]
    assert "infinite for t0 and t1" in report


def test_a_list_with_several_words_a_line_is_no_word_table(cgw, tmp_path):
    files = plain_class(2) | {"allowed_words.txt": f"el . {WORDS}"}
    assert [entry.rejected for entry in collected(cgw, tmp_path, files)[1].entries] == [[], []]


def test_a_tie_between_two_lists_settles_nothing(cgw, tmp_path):
    longer = {f"t{n}/allowed_words.txt": f"{WORDS} zork" for n in range(2)}
    assert "--words" in refused(cgw, tmp_path, plain_class(4) | longer)


def test_steps_count_every_rule_at_every_split():
    parser = parser_of(team_of_texts({"S1.gr": "1 START START START\n1 START a"}).whole)
    assert parser.chart(("a",) * 7).steps == math.comb(8, 3)


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_ENTERED_RULES", "rules, and"), ("MAX_ENTERED_STEPS", "steps to")]
)
def test_a_slow_team_is_named_and_was_told_by_check(cgw, tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(
        size, limit, {"MAX_ENTERED_RULES": 200, "MAX_ENTERED_STEPS": 200_000}[limit]
    )
    dense = "?x = a | b | c | d | e | f\n1 X[?x] -> X[?x2] X[?x3]\n9 X[?x] -> W\n1e-9 S2 -> X[a]"
    made = collected(cgw, tmp_path, plain_class(3) | {"t0/X.gr": dense})[1]
    assert [*made.excluded] == ["t0"]
    assert made.excluded["t0"].startswith("X.gr:2")
    assert cause in made.excluded["t0"]
    assert ("size", "X.gr:2") in codes_and_places(load_team(tmp_path / "teams/t0"), "warning")


def test_the_tortoise_is_refused_and_the_largest_real_grammar_is_far_from_it(
    cgw, tmp_path, monkeypatch
):
    made = collected(cgw, tmp_path, shared_class(tmp_path, "slow-team/dl"))[1]
    assert [*made.excluded] == ["tortoise"]
    for limit in ("MAX_ENTERED_RULES", "MAX_ENTERED_STEPS"):
        monkeypatch.setattr(size, limit, getattr(size, limit) // 9)
    assert size.too_much_work(load_team(team_folder("edinburgh-big"))) == []


def test_a_teams_settings_cannot_hide_rules_from_the_samples(cgw, tmp_path):
    hiding = {"t0/cgw.toml": 's1 = ["S1.gr", "Vocab.gr"]', "t0/More.gr": "1e9 S1 ve ve ve\n"}
    honest = {"t1/cgw.toml": 's1 = ["S1.gr", "Vocab.gr"]', "t1/More.gr": "1e9 N ve\n"}
    first, second, _ = collected(cgw, tmp_path, plain_class(3) | hiding | honest)[1].entries
    assert set(first.sentences) == {"ve ve ve"}
    assert "The setting is ignored" in first.flags[0]
    assert not any("el ve" in text for text in second.sentences)
    assert second.flags == []


def test_the_gamer_is_flagged_and_does_not_win(cgw, tmp_path):
    root = collected(cgw, tmp_path, shared_class(tmp_path, "gamer/dl"))[0]
    vote_on_all(root, lambda text: english_referee().judge([tuple(text.split())]) == [True])
    teams = {team["team"]: team for team in scored(cgw, root, "--no-feedback")["teams"]}
    assert "no phrase structure" in teams["gamer"]["flags"]
    assert teams["gamer"]["place"] > 1
    assert [name for name, team in teams.items() if team["flags"]] == ["gamer"]


def test_an_s1_that_accepts_what_judges_reject_is_flagged(cgw, tmp_path):
    anything = "1e-9 S1 el N ve NP .\n"
    root, made, _ = collected(cgw, tmp_path, plain_class(4) | {"t0/More.gr": anything})
    vote_on_all(root, lambda text: text.split()[1] in WORDS.split()[:2])
    scored(cgw, root, "--no-feedback")
    with (root / "results/grades.csv").open(encoding="utf-8-sig") as stream:
        rows = {row["team"]: row for row in csv.DictReader(stream)}
    rejected = str(len({text for entry in made.entries[2:] for text in entry.sentences}))
    assert [rows[t]["rejected_accepted"] for t in ("t0", "t1")] == [rejected, "0"]
    assert rows["t1"]["rejected_sentences"] == rejected
    assert [team for team, row in rows.items() if "were rejected" in row["flags"]] == ["t0"]
