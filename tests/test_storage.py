import os
import stat
import subprocess
import sys
import time
from contextlib import nullcontext

import pytest

from workbench.grammar.tree import Tree
from workbench.support.errors import InputError
from workbench.support.files import read_text, save_texts
from workbench.team.drafts import Draft, Drafts
from workbench.team.folder import load_team
from workbench.team.history import History, save_changes
from workbench.team.marks import read_marks, read_pins, store_mark, store_pin

posix_only = pytest.mark.skipif(os.name != "posix", reason="Needs links and file modes.")


@pytest.mark.parametrize(
    "original",
    [
        b"1 A a\r\n1\tB\tOLD # c \r\n",
        b"\xef\xbb\xbf1 A a\n1 B OLD",
        b"1 A a\r\n1 B OLD\n\x0c\n1 C c\r1 D d\r\n",
        "# a\u2028# b\n1 B OLD\n".encode(),
    ],
)
def test_a_save_changes_only_the_edited_bytes(tmp_path, original):
    (tmp_path / "S1.gr").write_bytes(original)
    save_texts(tmp_path, {"S1.gr": read_text(tmp_path / "S1.gr").replace("OLD", "NEW")})
    assert (tmp_path / "S1.gr").read_bytes() == original.replace(b"OLD", b"NEW")


@posix_only
def test_a_save_keeps_links_and_modes(tmp_path):
    (tmp_path / "real").write_text("old")
    (tmp_path / "real").chmod(0o640)
    (tmp_path / "S1.gr").symlink_to("real")
    save_texts(tmp_path, {"S1.gr": "new"})
    assert (tmp_path / "S1.gr").is_symlink()
    assert (tmp_path / "real").read_text() == "new"
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o640


def test_a_failed_write_leaves_every_file_as_it_was(starter, monkeypatch):
    before = {path: path.read_bytes() for path in starter.iterdir()}
    outcomes = iter([None, None, OSError(28, "No space left on device")])

    def fsync(_):
        if error := next(outcomes):
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(InputError, match=r"S2\.gr could not be saved: No space"):
        save_texts(starter, {"S1.gr": "one", "S2.gr": "two"})
    assert {path: path.read_bytes() for path in starter.iterdir()} == before


def test_half_a_line_of_marks_costs_no_other(tmp_path):
    store_mark(tmp_path, "a", True)
    with (tmp_path / "marks.jsonl").open("ab") as stream:
        stream.write(b'=======\n{"v": 1, "sentence": "cut \xe2')
    store_mark(tmp_path, "b", False)
    store_mark(tmp_path, "c", True)
    store_mark(tmp_path, "c", None)
    assert read_marks(tmp_path) == {"a": True, "b": False}


def test_the_later_mark_wins_whatever_a_merge_or_a_clock_does(tmp_path):
    (tmp_path / "marks.jsonl").write_text(
        '{"v": 1, "time": "2127-01-01T10:05:00.000000+00:00", "sentence": "a", "mark": "down"}\n'
        '{"v": 1, "time": "2127-01-01T10:00:00.000000+00:00", "sentence": "a", "mark": "up"}\n'
    )
    assert read_marks(tmp_path) == {"a": False}
    store_mark(tmp_path, "a", True)
    assert read_marks(tmp_path) == {"a": True}


def test_two_processes_lose_no_marks(tmp_path):
    program = (
        "import sys, pathlib; from workbench.team.marks import store_mark\n"
        "for n in range(300): store_mark(pathlib.Path(sys.argv[1]), f'{sys.argv[2]} {n}', True)"
    )
    writers = [subprocess.Popen([sys.executable, "-c", program, tmp_path, who]) for who in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(read_marks(tmp_path)) == 600


def test_pins_keep_any_symbol(tmp_path):
    store_pin(tmp_path, "( a", Tree("S[/NP]", ("(", Tree("E", ()), "a")))
    assert read_pins(tmp_path)["( a"].flat() == [("S[/NP]", 3), "(", ("E", 0), "a"]
    store_pin(tmp_path, "( a", None)
    assert read_pins(tmp_path) == {}


def test_a_draft_is_offered_only_once_its_app_is_dead(tmp_path):
    program = (
        "import sys, pathlib; from workbench.team.drafts import *\n"
        "drafts = Drafts(pathlib.Path(sys.argv[1])); drafts.keep({'S1.gr': Draft('new', 'old')})\n"
        "print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program, tmp_path], **pipes) as app:
        app.stdout.readline()
        assert Drafts(tmp_path).abandoned() == []
        app.kill()
    deadline = time.monotonic() + 10  # Windows frees a dead process's locks a little later.
    while not (abandoned := Drafts(tmp_path).abandoned()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert [files for _, files in abandoned] == [{"S1.gr": Draft("new", "old")}]


def test_a_tools_change_is_in_the_history_and_never_covers_a_newer_file(starter):
    team = load_team(starter)
    save_changes(team, {"S1.gr": "1 START a\n"}, "a tool")
    history = History(starter)
    assert [history.texts(v)["S1.gr"] for v in history.versions()] == [
        team.texts["S1.gr"],
        "1 START a\n",
    ]
    assert {path.name for path in starter.rglob("*.gr")} == {"S1.gr", "S2.gr", "Vocab.gr"}
    with pytest.raises(InputError, match="changed meanwhile"):
        save_changes(team, {"S1.gr": "1 START b\n"}, "a slower tool")


def test_settings_override_the_layout(starter):
    (starter / "other.txt").write_text("Zoot is Zoot .\n")
    (starter / "cgw.toml").write_text(
        'grammar = ["S1.gr", "Vocab.gr"]\nstart = "S1"\nsentences = "other.txt"'
    )
    team = load_team(starter)
    assert (team.start, len(team.sentences), team.layout.left_out[0][0]) == ("S1", 1, "S2.gr")
    (starter / "cgw.toml").write_text('strat = "S1"')
    with pytest.raises(InputError, match="Did you mean start"):
        load_team(starter)


@pytest.mark.parametrize(("failures", "saved"), [(2, True), (99, False)])
def test_a_held_file_is_tried_again_and_a_save_is_all_or_nothing(
    starter, monkeypatch, failures, saved
):
    before = {path: path.read_bytes() for path in starter.iterdir()}
    replace, attempts = os.replace, iter(range(100))

    def held(source, target):
        if str(target).endswith("S2.gr") and next(attempts) < failures:
            raise PermissionError(13, "The file is in use")
        replace(source, target)

    monkeypatch.setattr(os, "replace", held)
    with nullcontext() if saved else pytest.raises(InputError, match="No file was changed"):
        save_texts(starter, {"S1.gr": "one", "New.gr": "new", "S2.gr": "two"})
    new = {starter / "S1.gr": b"one", starter / "New.gr": b"new", starter / "S2.gr": b"two"}
    assert {path: path.read_bytes() for path in starter.iterdir()} == before | (
        new if saved else {}
    )
