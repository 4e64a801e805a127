import json

from tests.support.builders import add_rules
from tests.support.classroom import collected, plain_class, scored, vote_on_all, written
from workbench.coach.referee import english_referee
from workbench.team.new_folders import new_folder


def test_a_rehearsal_is_the_contest_with_the_referee_for_a_judge(cgw, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, rule in (("a", "1 VP VerbT"), ("b", "9 VP VerbT NP PP"), ("c", "9 NP Noun Det")):
        new_folder(tmp_path / "teams" / name)
        add_rules(tmp_path / "teams" / name, rule)
    root = collected(cgw, tmp_path, {})[0]
    vote_on_all(root, lambda text: english_referee().judge([tuple(text.split())])[0])
    real = scored(cgw, root, "--no-feedback")
    for _ in range(2):  # It replaces its own page.
        estimate = json.loads(cgw("contest", "rehearse", "teams", "--seed", 1, "--json")[1])
    assert estimate.keys() == real.keys()
    assert (estimate["teams"], estimate["estimate"], real["estimate"]) == (
        real["teams"],
        True,
        False,
    )
    assert "only an estimate" in (tmp_path / "rehearsal.html").read_text("utf-8")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c", "rehearsal.html", "teams"]
    standings = root / "results/standings.html"
    assert "stays" in cgw("contest", "rehearse", "teams", "--page", standings)[2]


def test_a_rehearsal_needs_a_referee_that_knows_the_words(cgw, tmp_path):
    teams, page = written(tmp_path / "teams", plain_class(2)), tmp_path / "page.html"
    assert "no referee" in cgw("contest", "rehearse", teams, "--page", page)[2]
    assert not page.exists()


def test_a_rehearsal_says_what_its_cause_and_its_flag_rest_on(cgw, tmp_path):
    for name in "ab":
        new_folder(tmp_path / "teams" / name)
    add_rules(tmp_path / "teams/a", "9 NP zzz\n9 VP qqq")
    printed = cgw("contest", "rehearse", tmp_path / "teams", "--page", tmp_path / "page.html")
    text = " ".join("".join(printed[1:]).split())
    assert "got no vote. The first of them: S1.gr:" in text
    assert "of its short sentences in the contest's words" in text
