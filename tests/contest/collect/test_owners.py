"""Who is entered, and where cgw stops because it would have to guess."""

import sys
from types import SimpleNamespace

import pytest

from tests.support.builders import shared_data
from tests.support.classroom import (
    NOUNS,
    collected,
    files_of,
    plain_class,
    refused,
    under,
    vote_on_all,
    written,
    zipped,
)
from workbench.contest.collect import zips
from workbench.contest.collect.roster import read_roster
from workbench.contest.record import read_contest
from workbench.support.errors import InputError

ROSTER = "student,team,login\nAl Wu,t0,\nBea Li,t1,\nLi Bea,t2,\nDi Oz,t0,d_oz\n"
OTHERS = under("t1/", files_of(1)) | under("t2/", files_of(2))


def moodle(name, number):
    return under(f"{name}_{number}_assignsubmission_file_/", files_of(number))


def brightspace(time, files):
    return under(f"1-9 - Al Wu - Oct 1, 2026 {time}/", files)


@pytest.fixture
def roster(tmp_path):
    return "--roster", written(tmp_path, {"r.csv": ROSTER}) / "r.csv"


@pytest.mark.parametrize(
    "files",
    [
        under("wual_1_20_", files_of(9)) | under("ozdi_2_10_", files_of(8)),
        under("t0/", files_of(9) | {"IMG_2026_1_1.jpg": "", "IMG_2027_1_2.jpg": ""}),
        {
            f"HW_d_oz_attempt_2026-10-0{n}-09-30-00_ours.gr": f"1 START el {NOUNS[n]} ."
            for n in (8, 9)
        },
        under("wual_1_10_", files_of(8)) | {"wual_1_20_work.zip": zipped(files_of(9))},
        under("wual_1_10_", files_of(8))
        | {"wual_1_30_a.pdf": ""}
        | under("ozdi_2_20_", files_of(9)),
        under("HW_3_d_oz_attempt_2026-10-01-09-30-00_", files_of(9))
        | {"HW_3_b_oz_attempt_2026-10-01-09-30-00.txt": ""},
        brightspace("1105 AM", files_of(8)) | brightspace("110 PM", files_of(9)),
        brightspace("110 PM", files_of(8)) | brightspace("205 PM", files_of(9)),
        under("t0/", files_of(9)) | under("Al Wu/", files_of(9)),
        under("t0/", files_of(9)) | under("Al Wu/", {"S1.gr": "broken"}),
        under("t0/a/", files_of(9) | {"cgw.toml": ""}) | under("t0/hand-in/", files_of(8)),
        under("s1/", files_of(9))
        | {"submission_metadata.yml": "s1:\n :submitters:\n - :name: X\n   :email: d_oz\n"},
    ],
)
def test_the_right_upload_is_entered(cgw, tmp_path, roster, files):
    made = collected(cgw, tmp_path, files | OTHERS, *roster)[1]
    subjects = {entry.name: entry.sentences[0].split()[1] for entry in made.entries}
    assert subjects == {"t0": NOUNS[9], "t1": NOUNS[1], "t2": NOUNS[2]}
    assert len(made.ballots) == 4


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (under("t9/", files_of(9)), '"t9" is no team, student or login'),
        (under("libea_1_2_", files_of(9)), "fits the teams t1 and t2 alike"),
        (moodle("Al Wu", 8) | moodle("Di Oz", 9), "nothing says which is the later"),
        (moodle("Al Wu", 8) | moodle("Al Wu", 9), "Different people called Al Wu"),
        (
            brightspace("110 PM", files_of(8)) | brightspace("205 PM", {"S1.gr": "1 START el"}),
            "lacks S2.gr and Vocab.gr",
        ),
        ({f"wual_1_{n}_{n}.zip": zipped(files_of(n)) for n in (8, 9)}, "which is the later"),
        ({"x/submission_metadata.yml": "", "submission_metadata.yml": "a: ["}, "Export the"),
    ],
)
def test_what_a_roster_does_not_settle_stops_the_collection(cgw, tmp_path, roster, files, found):
    assert found in refused(cgw, tmp_path, files | OTHERS, *roster)


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (under("t1 (1)/", files_of(9)), "t1 and t1 (1) may be one team"),
        (under("t1_final/", files_of(9)), "may be one team"),
        (under("t1 2/", files_of(9)), "may be one team"),
        (under("section-b/t1/", files_of(9)), "may be one team"),
        (under("x/a/", files_of(8)) | under("x/b/", files_of(9)), "x holds several grammars"),
        (under("t0 - ", files_of(9)), "one part of a grammar"),
        (moodle("Al", 9) | under("bo_1_2_", files_of(9)), "Al and bo handed in the same grammar"),
    ],
)
def test_what_is_unclear_without_a_roster_stops_it_too(cgw, tmp_path, files, found):
    assert found in refused(cgw, tmp_path, files | OTHERS)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Name,Surname,Team\nAnn,Lee,a\nAnn,Kim,a", ["Ann Lee", "Ann Kim"]),
        ("Team number,Student\na,Jo\na,Jo\nb,Jo", ["Jo (a)", "Jo (b)"]),
        ("name,login_id,group_name,group_id\nJo,j1,a,7\nJo,j2,a,7", ["Jo (j1)", "Jo (j2)"]),
        ('Name,Groups\nJo,"Lab A, owls"', "in several groups"),
        ("Jo,a\nAl,b", "Make its first row"),
        ("Name,Team,Year\nJo,a,1\nJo,a,2", "Row 3: Jo is in row 2 too"),
        ("Name,Lab group,Project team\nJo,a,b", "could each be the teams"),
    ],
)
def test_a_roster_is_read_by_its_headings_or_refused(tmp_path, text, names):
    path = written(tmp_path, {"r.csv": text}) / "r.csv"
    if isinstance(names, list):
        assert [judge.name for judge in read_roster(path)] == names
    else:
        with pytest.raises(InputError, match=names):
            read_roster(path)


def test_no_persons_name_reaches_the_standings_page(cgw, tmp_path):
    files = moodle("Jane Doe", 0) | under("Team 1/", files_of(1)) | under("libo_2_3_", files_of(2))
    root = collected(cgw, tmp_path, files | {"Ed Ay_7_assignsubmission_file_/S1.gr": "x"})[0]
    late = written(tmp_path / "late", {"wucy_4_5_g.zip": zipped(files_of(3))}) / "wucy_4_5_g.zip"
    assert cgw("contest", "add", root, late)[0] == 0
    assert (
        cgw("contest", "add", root, written(tmp_path / "e", files_of(4)), "--name", "ed ay")[0] == 0
    )
    vote_on_all(root, lambda _: True)
    assert cgw("contest", "score", root)[0] == 0
    page = (root / "results/standings.html").read_text("utf-8")
    assert not any(name in page for name in ("Jane", "libo", "wucy", "Ed Ay"))
    assert all(f"<td>Team {n}</td>" in page for n in range(1, 6))
    alias = read_contest(root).aliases["libo"]
    assert f"you are {alias}" in (root / "results/feedback/libo/feedback.html").read_text("utf-8")


def test_a_login_that_is_anothers_name_stops_it_unless_canvass_ids_settle_it(cgw, tmp_path):
    files = under("chenli_1001_5_", files_of(0)) | under("linchen_1002_6_", files_of(1))
    rows = "student,team,login,canvas_user_id\nLi Chen,owls,lc,{}\nChen Lin,larks,chenli,\n"
    roster = "--roster", written(tmp_path, {"r.csv": rows.format("")}) / "r.csv"
    assert "fits the teams larks and owls" in refused(cgw, tmp_path, files, *roster)
    written(tmp_path, {"r.csv": rows.format(1001)})
    assert collected(cgw, tmp_path, files, *roster)[1].entries[1].source.startswith("chenli")


@pytest.mark.parametrize("names", [("owls", "owls_v2"), ("final", "final_fixed")])
def test_a_name_does_not_say_which_version_is_the_last(cgw, tmp_path, names):
    own = {f"Al_1_assignsubmission_file_/{name}.zip": zipped(files_of(9)) for name in names}
    assert "several grammars" in collected(cgw, tmp_path, own | OTHERS)[1].excluded["Al"]


def test_a_late_upload_goes_to_its_owner(cgw, tmp_path):
    def blackboard(login, number):
        return {f"HW_3_{login}_attempt_2026-10-01-09-30-00_a.zip": zipped(files_of(number))}

    files = moodle("Jo", 1) | moodle("Jo", 2) | blackboard("bli", 3) | blackboard("cw", 4)
    root = collected(cgw, tmp_path, files)[0]
    second = under("Jo_2_assignsubmission_file_/", files_of(5))
    late = second | {"one.zip": zipped(second)} | blackboard("bli", 6)
    late = written(tmp_path / "late", late | {"a_1_2_S1.gr": "", "b_3_4_S2.gr": ""})
    for pattern, team in (("Jo*/*", "Jo (2)"), ("one.zip", "Jo (2)"), ("HW*", "bli")):
        assert cgw("contest", "add", root, *late.glob(pattern), "--replace")[1].startswith(
            f"{team}:"
        )
    assert "several people" in cgw("contest", "add", root, *late.glob("*.gr"))[2]
    assert len(read_contest(root).entries) == 4


def test_a_late_stranger_needs_a_name(cgw, tmp_path, roster):
    root, before, _ = collected(cgw, tmp_path, plain_class(3), *roster)
    late = written(tmp_path / "jdoe", files_of(4))
    assert "--name" in cgw("contest", "add", root, late)[2]
    assert read_contest(root) == before
    assert "WARNING: larks" in cgw("contest", "add", root, late, "--name", "larks")[1]


def test_nothing_is_named_like_a_device_on_windows(cgw, tmp_path, monkeypatch):
    monkeypatch.setattr(zips, "sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
    rules = {"aux.gr": "1 START el .\n"}
    files = {"in.zip": zipped(under("Con/", rules)), "al_1_2_aux.gr": "1 START ve ."} | rules
    root, made, _ = collected(cgw, tmp_path, OTHERS | files | {"allowed_words.txt": "el ve ."})
    assert [entry.name for entry in made.entries] == ["al", "aux_", "in", "t1", "t2"]
    assert not any(path.stem.lower() in ("aux", "con") for path in root.rglob("*"))


@pytest.mark.parametrize(
    ("command", "teams", "judges"),
    [
        ("platform-names bb.zip bb-export.csv", "larks,owls,wrens", 3),
        ("platform-names bb.zip bb-edit.csv", "larks,owls,wrens", 3),
        ("platform-names bbu.zip", "a_smith,b_smith,cw9", 3),
        ("platform-names newest.zip r.csv", "owls,wrens", 3),
        ("platform-names anon.zip", "anon_Qw7Lp,anon_aB3xZ,anon_k9TtR", 3),
        ("rosters dl members.csv", "", 0),
        ("rosters dl surname.csv", "bats,cats,owls", 4),
        ("rosters dl teamno.csv", "bats,cats,owls", 3),
        ("rosters moodle.zip moodle.csv", "bats,cats,dogs,owls", 4),
        ("rosters brightspace.zip brightspace.csv", "bats,cats,owls", 3),
        ("rosters legacy-names.zip legacy-names.csv", "José,Søren,bats,猫头鹰", 4),
        ("two-folders dl roster.csv", "bats,cats,owls", 3),
        ("two-folders section.zip", "Old Knights,bats,cats,owls", 4),
        ("gradescope-export download roster.csv", "larks,owls,wrens", 6),
        ("brightspace-download download roster.csv", "larks,owls,wrens", 6),
    ],
)
def test_the_shared_downloads(cgw, tmp_path, command, teams, judges):
    case, download, *roster = command.split()
    folder, root = shared_data("cases") / case, tmp_path / "c"
    options = ["--roster", folder / roster[0]] if roster else []
    code, out, _ = cgw("contest", "collect", folder / download, root, "--samples", 6, *options)
    assert (code, root.exists()) == ((0, True) if teams else (2, False))
    if teams:
        made = read_contest(root)
        assert ",".join(entry.name for entry in made.entries) == teams
        assert (len(made.ballots), made.excluded, "WARNING" in out) == (judges, {}, False)
        assert download != "newest.zip" or made.entries[0].source.startswith("libo")
        assert download != "moodle.zip" or made.entries[0].source.startswith("Bo Li")
