import csv
import json
import math
import random
import shutil
from collections import Counter

import pytest
from hypothesis import given, settings, strategies
from pytest import approx

from tests.support.builders import DIALECTS, REAL_TEAMS, link, team_folder
from workbench.contest.collect.assignment import assign_judges
from workbench.contest.collect.roster import Judge
from workbench.contest.judge.ballots import read_sheet
from workbench.contest.record import read_contest
from workbench.contest.score.standings import parse_for_all
from workbench.support.errors import InputError
from workbench.team.new_folders import new_folder
from workbench.team.shipped import exercise_words
from workbench.tui.ballot_app import JudgeApp

BACKOFF = "1 START S2\n1 S2 a\n1 S2 b\n1 S2 c\n1 S2 =d\n"
# Two names mean something in HTML or in a spreadsheet, and every system allows them.
SMALL = {
    "ant": "1 START S1\n1 S1 a\n" + BACKOFF,
    "bee": "3 START S1\n1 S1 b\n1e-99 S1 a\n" + BACKOFF,
    "&cat;": "1 START c\n",
    "=dog": "1 START S1\n1 S1 =d\n" + BACKOFF,
}


def fill(path, verdict):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        heading, *rows = csv.reader(stream)
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(
            [heading, *([k, s, verdict(s.lstrip("'"))] for k, s, _ in rows)]
        )


@pytest.fixture
def teams(tmp_path):
    for name, rules in SMALL.items():
        (tmp_path / "teams" / name).mkdir(parents=True)
        (tmp_path / "teams" / name / "S1.gr").write_text(rules)
    (tmp_path / "teams/allowed_words.txt").write_text("a b c =d")
    return tmp_path / "teams"


@pytest.fixture
def contest(cgw, teams, tmp_path):
    """Votes: a 3-0, b 2-1, c 3-0, =d 1-2."""
    assert cgw("contest", "collect", teams, tmp_path / "c", "--samples", 2, "--practice")[0] == 0
    dissent = {"ant": {"b", "=d"}, "bee": {"=d"}}
    for ballot in read_contest(tmp_path / "c").ballots:
        against = dissent.get(ballot.judge, set())
        fill(
            tmp_path / "c/ballots" / ballot.file, lambda s, against=against: "ny"[s not in against]
        )
    return tmp_path / "c"


def standings(cgw, contest, *options):
    code, out, err = cgw("contest", "score", contest, "--json", *options)
    assert code == 0, err
    return json.loads(out)


def test_a_contest_worked_out_by_hand(cgw, contest):
    found = standings(cgw, contest)
    keys = ["place", "team", "grammaticality", "s1_recall", "cross_entropy", "mean_rank"]
    assert [[team[key] for key in keys] for team in found["teams"]] == [
        [1, "bee", 1, 0.5, approx(4), approx((2 + 1 + 3) / 3)],
        [2, "ant", 1, 0, approx(3), approx((2 + 3 + 1.5) / 3)],
        [3, "=dog", 0, 0, approx(3), approx((4 + 3 + 1.5) / 3)],
        [4, "&cat;", 1, 0, None, approx((2 + 3 + 4) / 3)],
    ]
    assert found["kappa"] == approx((2 / 3 - 5 / 8) / (1 - 5 / 8))
    assert found["provisional"] is False
    assert found["test_set"] == ["a", "b", "c"]
    assert found["teams"][3]["infinite_because"] == "a"
    assert found["teams"][0]["parses"] == {
        "ant": [1, 1],
        "bee": [1, 1],
        "&cat;": [0, 1],
        "=dog": [0, 0],
    }
    assert found["stumpers"][0] == {"text": "b", "teams": 3}
    assert found["winners"]["Cross-entropy"] == ["ant", "=dog"]


def test_pooled_and_best_parse_scores(cgw, contest):
    def ant(*options):
        return next(t for t in standings(cgw, contest, *options)["teams"] if t["team"] == "ant")

    assert ant("--pooled")["cross_entropy"] == approx((6 - math.log2(5 / 8)) / 3)
    assert ant("--pooled", "--best-parse")["cross_entropy"] == approx(7 / 3)


def test_names_and_sentences_stay_text(cgw, contest):
    assert cgw("contest", "score", contest)[0] == 0
    page = (contest / "results/standings.html").read_text("utf-8")
    assert "&amp;cat;" in page
    assert "&cat;" not in page
    assert "http" not in page
    assert ",'=dog," in (contest / "results/grades.csv").read_text("utf-8")
    assert sorted((contest / "practice.sen").read_text().split()) == ["=d", "a", "b", "c"]


def test_a_missing_ballot_makes_the_standings_provisional(cgw, contest):
    (contest / "ballots/_cat_.csv").unlink()
    found = standings(cgw, contest)
    assert found["provisional"] is True
    assert [*found["missing_ballots"]] == ["&cat;"]
    assert found["undecided"] == ["b"]


def test_ballots_are_anonymous_and_a_contest_is_never_overwritten(cgw, teams, tmp_path):
    cgw("contest", "collect", teams, tmp_path / "c")
    text = "".join(path.read_text("utf-8") for path in (tmp_path / "c/ballots").iterdir())
    assert ",'=d," in text
    assert not any(name in text for name in SMALL)
    assert cgw("contest", "collect", teams, tmp_path / "c")[0] == 2
    code, _, err = cgw("contest", "collect", teams, tmp_path / "d", "--judges", "Ant,x,y")
    assert code == 2
    assert "Too few judges" in err
    assert not (tmp_path / "d").exists()


def test_nothing_leads_out_of_a_team_folder(cgw, teams, tmp_path):
    (tmp_path / "secret.gr").write_text("1 START secret\n")
    for name in ("link", "up", "absolute", "through", "runaway"):
        (teams / name).mkdir()
    link(teams / "link/S1.gr", tmp_path / "secret.gr")
    (teams / "up/cgw.toml").write_text('grammar = ["../../secret.gr"]')
    (teams / "absolute/cgw.toml").write_text(f'grammar = ["{tmp_path.as_posix()}/secret.gr"]')
    (teams / "through/cgw.toml").write_text('grammar = ["out/secret.gr"]')
    link(teams / "through/out", tmp_path)
    link(teams / "alias", teams / "ant")
    (teams / "runaway/S1.gr").write_text("1 START a START\n1 START stranger\n1 START X\n1 X X X")
    assert cgw("contest", "collect", teams, tmp_path / "c")[0] == 0
    made = read_contest(tmp_path / "c")
    assert set(made.excluded) == {"link", "up", "absolute", "through", "alias"}
    assert not any(
        b"START secret" in p.read_bytes() for p in (tmp_path / "c").rglob("*") if p.is_file()
    )
    assert made.entries[-1].sentences == []
    assert set(made.entries[-1].rejected) == {"ran away", "word outside the list"}


@given(strategies.integers(4, 9), strategies.integers(0, 99))
@settings(max_examples=40)
def test_loads_are_even_and_no_team_judges_its_own(size, seed):
    names = [f"t{n}" for n in range(size)]
    authors = {f"{name} {n}": {name} for name in names for n in range(7)}
    loads = assign_judges(authors, [Judge(name, name) for name in names], 3, random.Random(seed))
    assert {len(load) for load in loads.values()} == {21}
    assert set(Counter(s for load in loads.values() for s in set(load)).values()) == {3}
    assert not any(judge in authors[s] for judge, load in loads.items() for s in load)


@pytest.mark.parametrize(
    "text",
    [
        'id,sentence,grammatical\r\ns1,"a , b ; c",y\r\ns2,\'-- d,n\r\n',
        '\ufeffBallot 3;;\n;;\nID;Sentence;Grammatical\ns2;-- d;FALSE\n;;\ns1;"a , b ; c";True\n',
        "grammatical\tid\tsentence\tnotes\n YES \ts1\ta , b ; c\n0\ts2\t'-- d\thm",
    ],
)
def test_ballots_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "b.csv").write_bytes(text.encode())
    assert sorted(row[1:] for row in read_sheet(tmp_path / "b.csv").rows()) == [
        ("s1", "a , b ; c", True),
        ("s2", "-- d", False),
    ]


@pytest.mark.parametrize("row", ["s2,b,maybe", "s1,a,y", ",b,y"])
def test_a_faulty_row_is_named(tmp_path, row):
    (tmp_path / "b.csv").write_text(f"id,sentence,grammatical\ns1,a,y\n{row}\n")
    with pytest.raises(InputError, match=r"b\.csv:3: Row 3"):
        read_sheet(tmp_path / "b.csv").rows()


async def judge(path, *keys):
    app = JudgeApp(path, read_sheet(path).rows())
    async with app.run_test() as pilot:
        await pilot.press(*keys)
        return app.sentence.text


async def test_the_judging_screen_saves_every_key_and_resumes(tmp_path):
    path = tmp_path / "b.csv"
    path.write_text("Title\nid,sentence,grammatical,notes\ns1,a,,keep\ns2,[b],\ns3,=c,\n")
    assert await judge(path, "y", "y", "left") == "[b]"
    assert await judge(path) == "=c"
    assert (await judge(path, "left", "n", "y")).startswith("All done")
    assert (
        path.read_text("utf-8-sig")
        == "Title\nid,sentence,grammatical,notes\ns1,a,y,keep\ns2,'[b],n\ns3,'=c,y\n"
    )


@pytest.mark.parametrize(
    ("names", "shipped"),
    [(list(DIALECTS), []), (REAL_TEAMS, ["starter", "english"])],
    ids=["own", "real"],
)
async def test_a_contest_among_every_dialect(cgw, tmp_path, names, shipped):
    for name in names:
        shutil.copytree(team_folder(name), tmp_path / "teams" / name)
    for name in shipped:
        new_folder(tmp_path / "teams" / name, name)
    (tmp_path / "teams/corrupt").mkdir()
    (tmp_path / "teams/corrupt/S1.gr").write_bytes(bytes(range(256)))
    (tmp_path / "teams/allowed_words.txt").write_text(" ".join(exercise_words()))
    root = tmp_path / "c"
    assert (
        "corrupt: NOT ENTERED"
        in cgw("contest", "collect", tmp_path / "teams", root, "--seed", 1)[1]
    )
    made = read_contest(root)
    by_screen, *by_script = made.ballots
    await judge(root / "ballots" / by_screen.file, *"y" * len(by_screen.items))
    for ballot in by_script:
        fill(root / "ballots" / ballot.file, lambda sentence: "ny"[len(sentence.split()) < 10])
    found = standings(cgw, root, "--no-feedback")
    assert found["provisional"] is False
    assert len(found["teams"]) == len(names + shipped)
    assert len(found["test_set"]) > 50
    for team in found["teams"]:
        others = {
            s for entry in made.entries if entry.name != team["team"] for s in entry.sentences
        }
        (tmp_path / "own.sen").write_text(
            "\n".join(others.intersection(found["test_set"])), "utf-8"
        )
        own = json.loads(
            cgw("score", tmp_path / "teams" / team["team"], tmp_path / "own.sen", "--json")[1]
        )
        assert team["s1_covered"] == own["s1_covered"]
        assert team["cross_entropy"] == approx(own["cross_entropy"])


def test_many_sentences_are_scored_in_other_processes_alike(teams):
    folders, sentences = [teams / "ant", teams / "gone"], [("a",), ("b",)]
    few, many = (parse_for_all(folders, sentences * n) for n in (1, 10_000))
    assert many[0][1][-2:].tolist() == few[0][1].tolist()
    assert "no folder" in many[1][2]


def test_the_instructors_words_hold_and_a_stray_folder_does_not_judge(cgw, teams, tmp_path):
    (teams / "__MACOSX").mkdir()
    (teams / "ant/S1.gr").write_text("1 START a\n1 a a\n")
    cgw("contest", "collect", teams, tmp_path / "c")
    made = read_contest(tmp_path / "c")
    assert {ballot.judge for ballot in made.ballots} == set(SMALL)
    assert next(entry.sentences for entry in made.entries if entry.name == "ant") == ["a"] * 20
