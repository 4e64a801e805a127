"""From a learning platform's download to each team's feedback."""

import csv
import re
import shutil
import zipfile

import pytest

from tests.support.classroom import (
    NOUNS,
    collected,
    files_of,
    plain_class,
    scored,
    under,
    vote_on_all,
    written,
    zipped,
)
from workbench.coach.referee import referee_of
from workbench.contest.collect import zips
from workbench.contest.collect.roster import read_roster
from workbench.contest.judge.ballots import read_sheet
from workbench.contest.judge.votes import count_votes, store_vote
from workbench.contest.record import read_contest
from workbench.contest.sheets import as_text
from workbench.team.folder import load_team
from workbench.team.marks import read_marks, store_mark
from workbench.team.new_folders import new_folder


def every_shape():
    """Team number n is the one whose subject is NOUNS[n]."""
    f, moodle = files_of, "{}_{}_assignsubmission_file_/".format
    canvas = {
        f"doejane_2345_99{n}_{name.replace('.', '-1.')}": text
        for n, (name, text) in enumerate(f(8).items(), 21)
    }
    return {
        **under("t0/", f(0) | {"S1 old.gr": "1 NP el N\n", "GRAMMAR.gr": "1 X y\n"}),
        **under("t1/hw3/final/", f(1)),
        "t2.zip": zipped(f(2)),
        "t3.ZIP": zipped(under("mine/", f(3)) | {"__MACOSX/mine/._S1.gr": b"\0\5"}),
        "t4.zip": zipped({"inner.zip": zipped(under("win\\", f(4)))}),
        **under(moodle("José Núñez", 105), f(5)),
        "José Núñez_105_assignsubmission_onlinetext_/onlinetext.html": "hi",
        moodle("Ann Lee", 106) + "work.zip": zipped(under("work/", f(6))),
        **under("Bo Li_107_assignsubmission_file_", f(7)),
        **canvas,
        "doejane_2345_9000_S1.gr": "an earlier upload",
        "roerich_LATE_2346_9930_grammar-2.zip": zipped(under("g/", f(9))),
        **under("Contest_t10_attempt_2026-10-01-09-30-00_", f(10)),
        **under("section-b/t11/", f(11)),
        "section-b/t12.zip": zipped(f(12)),
        **under("t13/work/", f(13)),
        **under("t13/work-export/", f(0)),
        "t14.gr": "".join(text for name, text in f(14).items() if name.endswith(".gr")),
        **under("2024-team/", f(15)),
        **under(moodle("Sam Broken", 116), f(16) | {"S1.gr": "1 START S1\nS1 el\n"}),
        "t17.zip": b"half a download",
        moodle("Pat Paper", 118) + "report.pdf": b"%PDF",
        "t19.rar": b"Rar!",
        "__MACOSX/._t2.zip": b"\0",
        "syllabus.pdf": b"%PDF",
    }


TEAMS = [f"t{n}" if n != 15 else "2024-team" for n in range(20)]
SUBMITTERS = {5: "Jose Nunez", 6: "Lee, Ann", 7: "Bo Li", 8: "Jane Doe", 9: "Rich Q. Roe"}
SUBMITTERS |= {16: "Sam Broken", 18: "Pat Paper"}
ROSTER = "Student;Team\n" + "".join(
    f"{student};{team}\n"
    for n, team in enumerate(TEAMS)
    for student in (SUBMITTERS.get(n, f"Ada {n}"), f"Ben {n}", f"Cleo {n}")
)


def test_a_class_of_twenty_in_every_shape_from_start_to_finish(cgw, tmp_path):
    written(tmp_path, {"class.zip": zipped(under("Contest/", every_shape())), "r.csv": ROSTER})
    root = tmp_path / "c"
    options = "--roster", tmp_path / "r.csv", "--samples", 4, "--seed", 1
    code, out, err = cgw("contest", "collect", tmp_path / "class.zip", root, *options)
    assert code == 0, err
    made = read_contest(root)
    assert {e.name: {s.split()[1] for s in e.sentences} for e in made.entries} == {
        team: {NOUNS[n]} for n, team in enumerate(TEAMS[:16])
    }
    reasons = {"t16": "S1.gr:2", "t17": "damaged", "t18": "only report.pdf", "t19": "not a zip"}
    assert made.excluded.keys() == reasons.keys()
    assert all(reason in made.excluded[team] for team, reason in reasons.items())
    assert len(made.skipped) == 3
    for expected in ("syllabus.pdf", "backup: S1 old.gr", "Left out: GRAMMAR.gr", "work-export"):
        assert expected in out
    assert "warning [" in out
    assert len(made.ballots) == len({ballot.code for ballot in made.ballots}) == 60
    assert all(b.items for b in made.ballots)
    assert not any(b.team in made.authors[s] for b in made.ballots for s in b.items.values())

    assert cgw("contest", "add", root, written(tmp_path / "t16", files_of(16)))[0] == 0
    vote_on_all(root, lambda text: " y " not in text)
    found = scored(cgw, root)
    assert found["provisional"] is False
    assert len(found["teams"]) == 17
    page = (root / "results/standings.html").read_text("utf-8")
    assert not any(private in page for private in ("Pat Paper", "report.pdf", "damaged"))
    with (root / "results/grades.csv").open(encoding="utf-8-sig") as stream:
        assert sorted(row["team"] for row in csv.DictReader(stream)) == sorted(TEAMS)
    with (root / "results/students.csv").open(encoding="utf-8-sig") as stream:
        places = {row["student"]: row["place"] for row in csv.DictReader(stream)}
    first = next(team["place"] for team in found["teams"] if team["team"] == "t8")
    assert len(places) == 60
    assert places["Jane Doe"] == str(first)
    assert places["Pat Paper"] == ""
    pages = {path.parent.name for path in root.glob("results/feedback/*/feedback.html")}
    assert pages == set(TEAMS)


def test_a_zip_stays_inside_and_within_its_limit(cgw, tmp_path, monkeypatch):
    monkeypatch.setattr(zips, "MAX_ZIP_BYTES", 100_000)
    strays = {"../../../../out.gr": "x", f"{tmp_path}/absolute.gr": "x", "..\\up.gr": "x"}
    files = {"stray.zip": zipped(files_of(3) | strays), "big.zip": zipped({"S1.gr": " " * 100_001})}
    written(tmp_path / "teams", files)
    with zipfile.ZipFile(tmp_path / "teams/link.zip", "w") as archive:
        link = zipfile.ZipInfo("S1.gr")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, str(tmp_path / "teams/t0/S1.gr"))
    _, made, _ = collected(cgw, tmp_path, plain_class(3))
    assert [entry.name for entry in made.entries] == ["stray", "t0", "t1", "t2"]
    assert len(made.skipped) == 4
    assert [*made.excluded] == ["big", "link"]
    assert "the limit is" in made.excluded["big"]
    assert not {p.name for p in tmp_path.rglob("*")} & {"out.gr", "absolute.gr", "up.gr"}


def test_no_part_or_version_of_a_submission_is_lost_unsaid(cgw, tmp_path):
    parts = {"li_1_2_part-1.gr": "1 START el X\n", "li_1_3_part-2.gr": "1 X niño\n"}
    versions = under("owls/first/", files_of(4)) | under("owls/final/", files_of(5))
    unclear = {f"Al_7_assignsubmission_file_/{name}/S1.gr": "1 START el" for name in "ab"}
    misnamed = {"txt/S1.gr.txt": "1 START el", "txt/S2.gr": "1 START ve"}
    _, made, _ = collected(cgw, tmp_path, plain_class(3) | parts | versions | unclear | misnamed)
    li, owls = made.entries[:2]
    assert li.sentences[0] == "el niño"
    assert owls.sentences[0].split()[1] == NOUNS[5]
    assert owls.notes[-1].startswith("Left out: first")
    assert "several grammars: a and b" in made.excluded["Al"]
    assert "Rename it to S1.gr" in made.excluded["txt"]


def test_one_team_cannot_change_the_shared_words(cgw, tmp_path):
    greedy = {"t0/allowed_words.txt": "extra el", "t0/Vocab.gr": "1 N extra\n"}
    _, made, out = collected(cgw, tmp_path, plain_class(4) | greedy)
    assert [len(entry.sentences) for entry in made.entries] == [0, 20, 20, 20]
    assert "3 of 4 teams" in out


@pytest.mark.parametrize(("size", "votes"), [(2, 1), (3, 2), (4, 3)])
def test_a_small_class_that_draws_one_sentence_gets_its_judges(cgw, tmp_path, size, votes):
    files = plain_class(size) | {f"t{n}/S1.gr": "1 START el niño ve .\n" for n in range(size)}
    _, made, _ = collected(cgw, tmp_path, files)
    assert sum(len(ballot.items) for ballot in made.ballots) == votes == made.judges_per_sentence


@pytest.mark.parametrize(
    "data",
    [
        "student,team\nZoë Doe,owls\nBo Li,Owls\n".encode("utf-8-sig"),
        "Class list;;\r\nGroup;Last name;First name\r\nowls;Doe;Zoë\r\n;;\r\nowls;Li;Bo".encode(
            "cp1252"
        ),
        "Name\tTeam\nZoë Doe\towls\n Bo  Li \towls\n".encode("utf-16"),
    ],
)
def test_rosters_as_people_save_them(tmp_path, data):
    path = written(tmp_path, {"r.csv": data}) / "r.csv"
    assert [judge[:2] for judge in read_roster(path)] == [("Zoë Doe", "owls"), ("Bo Li", "owls")]


def test_adding_and_replacing_change_no_vote(cgw, tmp_path):
    root, before, _ = collected(cgw, tmp_path, plain_class(4), "--samples", 3)
    vote_on_all(root, lambda text: len(text) % 2)
    files, cast = (
        {p: p.read_bytes() for p in root.glob("ballots/*")},
        count_votes(root, before).cast,
    )
    written(
        tmp_path, {"late.zip": zipped(files_of(4)), "bad/S1.gr": "x"} | under("t0/", files_of(5))
    )
    assert "--replace" in cgw("contest", "add", root, tmp_path / "t0")[2]
    assert (
        "S1.gr:1" in cgw("contest", "add", root, tmp_path / "bad", "--name", "t1", "--replace")[2]
    )
    assert "--name" in cgw("contest", "add", root, tmp_path / "late.zip", "--replace")[2]
    assert read_contest(root) == before
    assert cgw("contest", "add", root, tmp_path / "late.zip")[0] == 0
    assert cgw("contest", "add", root, tmp_path / "t0", "--replace")[0] == 0
    after = read_contest(root)
    now = count_votes(root, after)
    assert {path: path.read_bytes() for path in files} == files
    kept = {text: votes for text, votes in cast.items() if text.split()[1] != NOUNS[0]}
    assert {text: votes for text, votes in now.cast.items() if votes} == kept
    assert now.unused == {}
    assert [b.code for b in after.ballots] == [b.code for b in before.ballots]
    assert (root / "replaced/t0/S1.gr").read_text() == files_of(0)["S1.gr"]
    for path in root.glob("ballots/late/*"):
        path.write_bytes(path.read_bytes().replace(b",\r\n", b",y\r\n"))
    found = scored(cgw, root, "--no-feedback")
    shares = {team["team"]: team["grammaticality"] for team in found["teams"]}
    assert found["provisional"] is False
    assert shares["late"] == 1
    assert shares["t0"] == 1


def test_returned_files_are_known_by_their_ids(cgw, tmp_path):
    root, made, _ = collected(cgw, tmp_path, plain_class(4), "--samples", 2)
    vote_on_all(root, lambda _: True)
    folder = root / "ballots"
    (folder / "t0.csv").rename(folder / "doejane_1_2_ballot (1).CSV")
    others = {"z.csv": "id,sentence,grammatical\ns1,a,y", "t2.xlsx": b"PK\3\4"}
    written(folder, others | {"back/t1.csv": (folder / "t1.csv").read_text().replace(",y", ",n")})
    key, sentence = next(iter(made.ballots[3].items.items()))
    store_vote(root, key, False)
    votes = count_votes(root, made)
    assert votes.missing == {}
    assert sorted(votes.cast[sentence]) == [False, True, True]
    assert sum(each.count(False) for each in votes.cast.values()) == 1
    assert sorted(votes.unused) == [
        "The file of t3",
        *(f"ballots/{name}" for name in ("back/t1.csv", "t2.xlsx", "z.csv")),
    ]


@pytest.mark.parametrize(
    "text",
    [
        'id;sentence;grammatical;notes\ns1;a , b;WAHR;it’s fine\ns2;"c ; d";FALSCH;\n',
        'id,sentence,grammatical;;\n"s1,""a , b"",";y;it’s fine\ns2,c ; d,;n\n',
        'id,sentence,grammatical;\n"s1,""a , b"",y";\ns2,c ;n\n',
        'id,sentence,grammatical\n"s1,""a , b"",y"\ns2,c ; d,n\n',
    ],
)
def test_ballots_from_excel_in_a_semicolon_locale(tmp_path, text):
    path = written(tmp_path, {"b.csv": text.encode("cp1252")}) / "b.csv"
    assert [(row.id, row.verdict) for row in read_sheet(path).rows()] == [
        ("s1", True),
        ("s2", False),
    ]


def test_only_what_a_spreadsheet_would_change_gets_an_apostrophe():
    plain, changed = (
        ["2024-team", "7", "3 kings", "owls"],
        ["=1", "-a", "007", "1-2", "3 May", "1e5"],
    )
    assert [cell for cell in plain + changed if as_text(cell) != cell] == changed


def test_the_instructors_scores_weights_and_sentences(cgw, tmp_path):
    root, _, _ = collected(cgw, tmp_path, plain_class(4), "--samples", 2)
    vote_on_all(root, lambda text: NOUNS[0] not in text.split()[:2])
    own = written(tmp_path, {"own.sen": f"El {NOUNS[0]} ve el {NOUNS[9]}.\n"}) / "own.sen"

    def first(scores):
        found = scored(cgw, root, "--test-set", own, "--scores", scores, "--no-feedback")
        team = next(team for team in found["teams"] if team["team"] == "t0")
        return team["place"], team["mean_rank"], team["s1_covered"]

    # It is last in grammaticality, and alone in parsing the instructor's sentence.
    assert first("recall=3,grammaticality") == (1, (3 * 1 + 4) / 4, 1)
    assert first("recall, grammaticality=3") == (4, (1 + 3 * 4) / 4, 1)
    assert "Bits/word" not in (root / "results/standings.html").read_text("utf-8")
    for scores in ("speed", "recall=-1", "recall=0", "recall=nan", "recall,recall"):
        assert cgw("contest", "score", root, "--scores", scores)[2].startswith("--scores")
    own.write_text("el niño ve .\nel perro ve .\n", "utf-8")
    assert "own.sen:2" in cgw("contest", "score", root, "--test-set", own)[2]


def test_final_lets_the_votes_cast_decide(cgw, tmp_path):
    root, made, _ = collected(cgw, tmp_path, plain_class(4), "--samples", 2)
    key, sentence = next(iter(made.ballots[0].items.items()))
    store_vote(root, key, True)
    for options, expected in (((), (True, [])), (["--final"], (False, [sentence]))):
        found = scored(cgw, root, "--no-feedback", *options)
        assert found["provisional"] == expected[0]
        assert found["test_set"] == expected[1]


def test_feedback_names_the_rule_and_the_construction(cgw, tmp_path):
    new_folder(own := tmp_path / "teams/own")
    with (own / "S1.gr").open("a") as stream:
        stream.write("1e9 S1 Arthur carries .\n")
    line = len((own / "S1.gr").read_text().splitlines())
    rules = "1 START Arthur might ride the horse .\n"
    root, made, _ = collected(cgw, tmp_path, {"other/S1.gr": rules}, "--samples", 1)
    vote_on_all(root, lambda text: "might" in text)
    # S1 parses this one, which shows that it does not lack transitive verbs.
    parsed = written(tmp_path, {"t.sen": "Arthur rides the horse ."}) / "t.sen"
    scored(cgw, root, "--test-set", parsed)
    page = (root / "results/feedback/own/feedback.html").read_text("utf-8")
    assert "Rejected: 0 yes, 1 no" in page
    assert re.search(rf"needs an object.*The rule that lets it in: .*S1\.gr:{line}", page)
    assert re.search(r"<b>Auxiliaries</b>.*\n.*Arthur might ride.*a modal", page)
    store_mark(own, "mine .", True)
    shutil.copy(root / "results/feedback/own/contest-marks.jsonl", own)
    (sample,) = made.entries[1].sentences
    assert read_marks(own) == {"mine .": True, sample: False}
    store_mark(own, sample, True)
    assert read_marks(own)[sample]


def test_an_instructors_starter_is_copied_whole(cgw, tmp_path):
    settings = (
        'help = "explain"  # Ours.\ngrader = "jar"\nreferee = "../winner"\nwords = "../w.txt"\n'
    )
    files = under("ours/", files_of(0) | {"cgw.toml": settings, "secret/S1.gr": "1 START x"})
    course = written(tmp_path / "course", files | under("winner/", files_of(1)) | {"w.txt": "el"})
    assert cgw("new", tmp_path / "a/team", "--from", course / "ours")[0] == 0
    assert cgw("new", tmp_path / "a/team", "--from", course / "ours")[0] == 2
    shutil.rmtree(course)
    team = load_team(tmp_path / "a/team")
    assert team.layout.help == "explain"
    assert team.layout.grader == "jar"
    assert team.allowed_words == {"el"}
    assert referee_of(team).source.texts["S1.gr"] == files_of(1)["S1.gr"]
    assert not (tmp_path / "a/team/secret").exists()
    assert "There is no folder" in cgw("new", tmp_path / "b", "--from", "englsh")[2]
    assert not (tmp_path / "b").exists()
