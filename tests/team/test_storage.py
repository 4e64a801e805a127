import subprocess
import sys
import time

import pytest

from workbench.grammar.tree import Tree
from workbench.support.errors import InputError
from workbench.team.drafts import Draft, Drafts
from workbench.team.folder import load_team
from workbench.team.history import History, save_changes
from workbench.team.marks import read_marks, read_pins, store_mark, store_pin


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
