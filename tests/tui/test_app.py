import inspect
import math
import os
import re
import sys
import threading

import pytest
from textual import events

from tests.support.builders import DIALECTS, add_rules
from tests.support.driving import opened
from workbench.team.folder import load_team
from workbench.team.history import History
from workbench.team.marks import read_marks, read_pins
from workbench.tui import workspace
from workbench.tui.tools.context import find_tool
from workbench.tui.tools.editor import editor_command


def remembered(folder, name="S1.gr"):
    history = History(folder)
    return [history.texts(version)[name] for version in history.versions()]


async def test_a_whole_sitting(tmp_path):
    folder = tmp_path / "new"
    async with opened(folder, (80, 24)) as app:
        await app.press("enter")
        assert "S1 2/27" in app.figures
        await app.append("1 S1 do NP VP ?\n1 NP coconuts\n1 VP speak\n")
        assert "S1.gr ●" in app.screen
        assert "Unsaved: Dev S1 3" in app.screen
        await app.press("ctrl+s")
        assert app.figures.startswith("Dev S1 3/27 ▲1")
        assert 'Now in S1: "do coconuts speak ?"' in app.status.notice.text
        await app.press("f4", "enter")
        assert "What is left" in app.screen
        await app.press("w")
        assert "─S1─" in app.screen
        assert "S1 → do NP VP ?  S1.gr:30" in app.screen
        await app.press("f3", "y", "y", "n", "y", "n", "ctrl+q")
    assert list(read_marks(folder).values()) == [True, True, False, True, False]
    async with opened(folder) as app:
        assert "S1 3/27" in app.figures
        assert "judged 5 of 10" in app.figures
        await app.press("f3", "home")
        assert [entry.lead.strip() for entry in app.samples.listing.items[:6]] == [
            *"👍👍👎👍👎",
            "",
        ]


@pytest.mark.parametrize("name", [*DIALECTS, "edinburgh-big"])
async def test_every_dialect_opens_unchanged(copy_of, name):
    folder = copy_of(name)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    async with opened(folder) as app:
        await app.press("ctrl+s", "ctrl+q")
        assert app.session.results.report.value.scores.sentences
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


async def test_a_broken_line_leaves_the_figures_stale(starter):
    async with opened(starter) as app:
        await app.append("NP Det")
        await app.press("ctrl+s")
        assert app.figures.startswith("S1.gr:30 is broken, STALE: Dev S1 2/27")
        app.editors.current.go_to(1)
        await app.press("f6", "enter")
        assert app.editors.current.line_number == 30


async def test_a_loss_is_named_and_history_brings_it_back(starter):
    original = (starter / "S1.gr").read_text()
    async with opened(starter) as app:
        await app.press("ctrl+l")
        await app.type("24\n")
        await app.press("ctrl+underscore", "ctrl+s")
        assert 'LOST from S1: "Arthur rides the horse near the castle ."' in app.screen
        await app.type("# unsaved")
        await app.press("f9")
        assert "+# 1   PP    Prep NP" in app.screen
        await app.press("down", "enter")
        assert "+1   PP    Prep NP" in app.screen
        await app.press("enter")
        assert "S1 2/27 ▲1" in app.figures
    assert (starter / "S1.gr").read_text() == original
    assert any("# unsaved" in text for text in remembered(starter))


async def test_quitting_asks_first(starter):
    async with opened(starter) as app:
        await app.append("# mine")
        await app.press("ctrl+q", "escape")
        assert app.app.is_running
        await app.press("ctrl+q", "enter")
    assert (starter / "S1.gr").read_text().endswith("# mine")


async def test_unsaved_text_is_offered_back_after_a_crash(starter):
    async with opened(starter) as app:
        await app.append("# mine")
        app.buffers.recorder.flush()
        (draft,) = (starter / ".cgw/drafts").glob("*.json")
        left_behind = draft.read_bytes()
        await app.press("ctrl+q", "right", "enter")
    assert not draft.exists()
    draft.write_bytes(left_behind)
    async with opened(starter) as app:
        assert "unsaved text in S1.gr" in app.screen
        await app.press("enter")
        assert app.buffers.unsaved["S1.gr"].endswith("# mine")


async def test_a_file_changed_outside_is_reloaded(starter):
    async with opened(starter) as app:
        add_rules(starter, "1 S1 do not speak !")
        (starter / "More.gr").write_text("1 S1 do coconuts speak ?\n")
        app.session.reload()
        await app.settle()
        assert "S1 4/27" in app.figures
        assert "More.gr" in app.screen
        assert app.buffers.unsaved == {}


def change_outside(folder, old, new):
    (folder / "S1.gr").write_text((folder / "S1.gr").read_text().replace(old, new))


async def test_changes_to_other_lines_merge_and_undo_spares_them(starter):
    async with opened(starter) as app:
        await app.append("# mine")
        change_outside(starter, "# A verb", "# first\n# A verb")
        add_rules(starter, "# second")
        app.session.reload()
        await app.type("!")
        assert "Merged: S1.gr" in app.screen
        assert app.buffers.unsaved["S1.gr"].endswith("# second\n# mine!")
        await app.press("ctrl+z", "ctrl+z", "ctrl+z")
        assert app.buffers.unsaved == {}
        assert "# first" in app.editors.current.text


@pytest.mark.parametrize(
    ("keys", "kept"),
    [([], ["# newest", "# mine"]), (["right"], ["# mine"]), (["left"], ["# newest"])],
)
async def test_a_clash_asks_once_about_the_newest_text(starter, keys, kept):
    first_line = (starter / "S1.gr").read_text().partition("\n")[0]
    async with opened(starter) as app:
        await app.press("ctrl+k")
        await app.type("# mine")
        change_outside(starter, first_line, "# theirs")
        await app.press("ctrl+s")
        change_outside(starter, "# theirs", "# newest")
        add_rules(starter, "# elsewhere")
        app.session.reload()
        await app.settle()
        assert "# newest" in app.screen
        assert len(app.app.screen_stack) == 2
        await app.press(*keys, "enter")
    lines = (starter / "S1.gr").read_text().splitlines()
    assert lines[: len(lines) - 29] == kept
    assert lines[-1] == "# elsewhere"
    assert {"# mine", "# newest"} <= {text.splitlines()[0] for text in remembered(starter)}


async def test_a_clash_waits_for_a_pause_in_the_typing(starter, monkeypatch):
    monkeypatch.setattr(workspace, "_QUIET_SECONDS", math.inf)
    async with opened(starter) as app:
        await app.type("x")
        change_outside(starter, "# S1 is", "# theirs")
        app.session.reload()
        app.app.workspace._poll()
        await app.settle()
        assert app.session.clashes.value
        assert app.app.screen is app.app.workspace
        monkeypatch.setattr(workspace, "_QUIET_SECONDS", 0)
        app.app.workspace._poll()
        await app.settle()
        assert "Keep both" in app.screen


async def test_keys_stay_in_a_file_that_vanishes(starter, tmp_path):
    original = (starter / "S1.gr").read_text()
    async with opened(starter) as app:
        (starter / "S1.gr").rename(tmp_path / "away")
        app.session.reload()
        await app.type("# mine\n")
        (tmp_path / "away").rename(starter / "S1.gr")
        await app.press("ctrl+s")
    assert (starter / "S1.gr").read_text() == f"# mine\n{original}"


async def test_restoring_keeps_newer_files_and_sentences_unless_told(starter):
    async with opened(starter) as app:
        await app.append("# mine\n")
        await app.press("ctrl+s")
        add_rules(starter, "1 S1 why ?", file="Questions.gr")
        add_rules(starter, "why ?", file="dev.sen")
        await app.press("ctrl+s", "f9", "end", "enter")
        assert "added Questions.gr and 1 dev sentence" in app.screen
        await app.press("enter", "enter")
        assert "S1 3/28" in app.figures
        assert "# mine" not in app.editors.current.text
        await app.press("f9", "end", "enter", "right", "enter", "enter")
        assert "S1 2/27" in app.figures


async def test_every_pane_follows_the_text_in_the_editor(starter):
    async with opened(starter) as app:
        await app.append("1 S1 do coconuts speak ?\n")
        assert app.figures.startswith("Unsaved: Dev S1 3/27 ▲1")
        assert re.search(r"S1 +do coconuts speak", app.screen)
        await app.press("f5", "w", "f2")
        assert "The only parse" in app.screen
        await app.type("broken")
        assert "so there is no tree" in app.screen
        assert "STALE" in app.figures


async def test_saving_scores_again_after_a_cancel(starter):
    async with opened(starter) as app:
        app.session.edit({"S1.gr": "1 START Arthur is the king .\n"})
        app.session.save()
        app.action_cancel()
        await app.settle()
        assert "cancelled, STALE: Dev S1 2/27" in app.figures
        await app.press("ctrl+s")
        assert app.figures.startswith("Dev S1 1/27")


async def test_a_save_records_its_own_grammaticality_only(starter):
    async with opened(starter) as app:
        await app.press("f3", *"y" * 10)
        await app.append("1e9 S1 speak !\n")
        await app.press("ctrl+s")
    before, after = History(starter).versions()
    assert before.figures["judged"] == 10
    assert after.figures["judged"] == 0
    assert (
        '"judged": 10' not in (starter / ".cgw/history.jsonl").read_text().partition("saved S1")[2]
    )


async def test_a_false_line_break_is_shown_and_saved_as_it_is(starter):
    add_rules(starter, "# a\u20281 S1 do coconuts speak ?\x0c")
    before = (starter / "S1.gr").read_bytes()
    async with opened(starter) as app:
        await app.type("\n")
        await app.press("ctrl+s")
        assert "S1 2/27" in app.figures
    assert (starter / "S1.gr").read_bytes() == b"\n" + before


async def test_every_tool_that_a_command_names_exists(starter):
    async with opened(starter) as app:
        actions = [command.action for own in app.commands().values() for command in own]
    tools = [find_tool(name) for name in re.findall(r"tool\('(.*?)'\)", " ".join(actions))]
    assert len(tools) > 20
    assert all(map(inspect.iscoroutinefunction, tools))


@pytest.mark.parametrize(
    ("setting", "windows", "command"),
    [
        (r'"C:\Program Files\Ed\ed.exe" -w', True, [r"C:\Program Files\Ed\ed.exe", "-w"]),
        (r"C:\tools\ed.exe", True, [r"C:\tools\ed.exe"]),
        ("'/opt/my ed/ed' -w", False, ["/opt/my ed/ed", "-w"]),
    ],
)
def test_a_quoted_editor_path(setting, windows, command):
    assert editor_command(setting, windows=windows) == command


async def test_a_failed_write_keeps_the_buffer(starter, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    original = (starter / "S1.gr").read_text()
    async with opened(starter) as app:
        await app.append("# mine")
        monkeypatch.setattr(os, "fsync", full)
        await app.press("ctrl+q", "enter")
        assert "No space left" in app.screen
        assert app.buffers.unsaved["S1.gr"].endswith("# mine")
    assert (starter / "S1.gr").read_text() == original


async def test_an_old_result_never_replaces_a_newer_one(starter):
    async with opened(starter) as app:
        started, release, results = threading.Event(), threading.Event(), []
        app.session.jobs.start("job", lambda: (started.set(), release.wait()), results.append)
        started.wait()
        app.session.jobs.start("job", lambda: "new", results.append)
        await app.settle()
        release.set()
        await app.settle()
    assert results == ["new"]


async def test_samples_are_endless_and_narrow_ones_are_not_scored(starter):
    async with opened(starter) as app:
        await app.press("f3", "end", "end", "end")
        assert len(app.samples.listing.items) > 120
        app.jump("S1.gr", 22)
        await app.press("ctrl+r", "f3")
        trees = [entry.value.tree.penn() for entry in app.samples.listing.items]
        assert all("(PP" in tree for tree in trees)
        await app.press("y", "y", "a")
        assert "judged" not in app.figures
        await app.press(*"yyyyyyyyyn")
        assert "90% of 10" in app.figures
        await app.append("9 S1 speak !\n")
        await app.press("ctrl+s")
        assert "90% stale" in app.figures
    async with opened(starter) as app:
        assert "90% stale" in app.figures


async def test_trying_a_sentence_and_adding_it(starter):
    async with opened(starter) as app:
        await app.press("ctrl+t")
        await app.type("The king rides Zoot.")
        assert "Read as: the king rides Zoot ." in app.screen
        await app.press("enter", "a")
        assert "S1 3/28" in app.figures
        await app.press("f")
        assert len(app.dev.listing.items) == 25
        await app.press("t")
        await app.type("PP: near Zoot\n")
        assert app.tree_pane.canvas.root.penn() == "(PP (Prep near) (NP (Proper Zoot)))"
        await app.press("c", "minus")
        assert "Prep* 0.0714" in app.screen
    assert (starter / "dev.sen").read_text().endswith("the king rides Zoot .\n")


async def test_a_rename_is_undone_in_all_files_at_once(starter):
    async with opened(starter) as app:
        app.jump("S1.gr", 10, 11)
        await app.command("rename")
        await app.type("Trans\n")
        assert set(app.buffers.unsaved) == {"S1.gr", "S2.gr", "Vocab.gr"}
        await app.press("ctrl+z")
        assert app.buffers.unsaved == {}
        await app.press("ctrl+y")
        assert len(app.buffers.unsaved) == 3


async def test_completion_definition_and_find(starter):
    async with opened(starter) as app:
        await app.append("3 VP Ver")
        await app.press("tab")
        assert "This rule makes 75%" in app.screen
        await app.press("ctrl+g")
        assert app.editors.current.file == "Vocab.gr"
        await app.press("ctrl+f")
        await app.type("camelot\n")
        await app.press("enter")
        assert app.editors.current.symbol_at_cursor == "Camelot"


async def test_undoing_a_long_paste(starter):
    async with opened(starter, (80, 24)) as app:
        app.app.post_message(events.Paste("1 NP x\r\n\r" * 140))
        await app.settle()
        assert app.buffers.unsaved["S1.gr"].count("1 NP x\n\n") == 140
        await app.press("ctrl+z")
        assert app.buffers.unsaved == {}


async def test_one_key_repairs_s2_and_one_undoes_it(copy_of):
    add_rules(folder := copy_of("empty-cycles"), "the rides Arthur the", file="dev.sen")
    async with opened(folder) as app:
        assert app.session.results.report.value.scores.failures == 1
        await app.press("f6", "r")
        assert "backoff-gap" not in {problem.code for problem in app.problems_found}
        await app.press("ctrl+z")
        assert app.buffers.unsaved == {}
        await app.press("r", "ctrl+s")
        assert app.session.results.report.value.scores.failures == 0


async def test_tagging_a_group_of_words(starter):
    async with opened(starter) as app:
        await app.press("f7", "f", "g", "enter", "enter")
        assert "Tagged 10 words as Nouns." in app.screen
        await app.press("slash", *"coco", "enter")
        assert "coconuts: Misc, Nouns" in app.screen
        assert "weary" not in app.screen
        await app.press("escape", "ctrl+s")
    assert len(load_team(starter).s1.by_lhs["Nouns"]) == 10


async def test_a_learning_tool_writes_only_when_accepted(starter):
    original = (starter / "S1.gr").read_text()
    async with opened(starter) as app:
        await app.command("weights")
        await app.press("down", "down", "enter")
        await app.press("enter")
        assert "Forecast: bits/word" in app.screen
        await app.press("escape")
        assert (starter / "S1.gr").read_text() == original
        await app.command("weights")
        await app.press("down", "down", "enter")
        await app.press("enter", "enter")
        assert "▼0.7" in app.figures
        await app.press("ctrl+z", "ctrl+s")
    assert (starter / "S1.gr").read_text() == original


async def test_a_pinned_parse_is_made_to_win(starter):
    add_rules(starter, "1 VP VP PP")
    async with opened(starter) as app:
        await app.press("f4", "home", "down", "enter", "right_square_bracket", "p")
        assert "1 mark to fix" in app.figures
        await app.command("weights")
        await app.press("end", "enter")
        await app.press("enter", "left_square_bracket")
        assert "Parse 1 of 2" in app.screen
        assert "PINNED" in app.screen
        assert "to fix" not in app.figures
    assert list(read_pins(starter)) == ["Arthur rides the horse near the castle ."]


async def test_the_advice_to_export_comes_once(starter):
    add_rules(starter, "1 NP -> {he | she}")
    async with opened(starter) as app:
        assert "This folder uses arrow lines" in app.screen
        await app.append("1 NP -> it\n")
        assert "This folder uses arrow lines" not in app.screen


async def test_the_mouse(starter):
    async with opened(starter, (80, 24)) as app:
        await app.pilot.click("#editor TabRow", offset=(10, 0))
        await app.pilot.click("Workspace > TabRow", offset=(27, 0))
        await app.press("home")
        await app.pilot.double_click("#dev Listing", offset=(20, 0))
        await app.settle()
        assert app.editors.current.file == "S2.gr"
        rows = app.screen.split("\n")
        await app.pilot.click(
            offset=next((r.index("NP"), y) for y, r in enumerate(rows) if " NP " in r)
        )
        await app.settle()
        assert app.editors.current.file == "S1.gr"
        assert app.editors.current.line_number == 16


async def test_resizing_in_mid_edit(starter):
    async with opened(starter) as app:
        await app.append("# one")
        await app.pilot.resize_terminal(30, 8)
        await app.type(" two")
        assert "too small" in app.screen
        await app.pilot.resize_terminal(80, 24)
        await app.type(" three")
        assert "# one three" in app.screen


async def test_users_text_shows_literally_everywhere(starter):
    odd = "S[/NP] [bold] \x1b[31m"
    file = "[bold].gr" if sys.platform == "win32" else "[bold]\x1b.gr"  # Windows forbids Esc.
    add_rules(starter, f"1e6 S1 {odd}", "1 S[/NP] Zoot", file=file)
    add_rules(starter, "Zoot [bold] \x1b[31m", "[bold] Zoot", file="dev.sen")
    visits = [
        ["ctrl+n"] * 3,
        ["f3", "n", "enter"],
        ["f8"],
        ["escape", "c"],
        ["escape", "f4", "end", "enter"],
        ["f6"],
        ["f2", "ctrl+f", "b", "o", "l", "d", "enter"],
        ["escape", "x", "ctrl+q"],
        ["escape", "ctrl+s", "f9"],
    ]
    async with opened(starter) as app:
        for keys in visits:
            await app.press(*keys)
            assert "[bold]" in app.screen, keys
            assert "\x1b" not in app.screen, keys


async def test_a_teammates_line_is_kept_also_while_the_settings_are_broken(starter):
    async with opened(starter) as app:
        await app.append("# mine")
        (starter / "cgw.toml").write_text("<<<<<<< HEAD")
        add_rules(starter, "# theirs")
        await app.press("ctrl+s")
        assert "STALE" in app.figures
    assert (starter / "S1.gr").read_text().endswith("# theirs\n# mine")


async def test_undo_works_from_every_pane(starter):
    async with opened(starter) as app:
        await app.append("# mine")
        mine = app.buffers.unsaved
        app.session.edit({"S1.gr": "1 START a\n", "S2.gr": ""})
        await app.press("f3", "y", "ctrl+z")
        assert app.buffers.unsaved == mine
        await app.press("f4", "ctrl+z")
        assert app.buffers.unsaved == {}
