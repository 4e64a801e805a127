"""The layout, the editor's keys and the preferences."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, strategies
from textual.geometry import Size

from tests.support.builders import add_rules
from tests.support.driving import opened
from tests.support.terminal import in_terminal, needs_terminal
from workbench.grammar.tree import Tree
from workbench.render.text import tightened
from workbench.tui import workspace
from workbench.tui.pane_layout import LISTS, narrow_regions, wide_regions
from workbench.tui.panes.next_step import next_step
from workbench.tui.preferences import preferences_path
from workbench.tui.workspace import Workspace

NAMES = strategies.sampled_from(["a", "NP", "VerbTransitive[sg]", "城"])
TREES = strategies.builds(
    lambda child: Tree("S", (child,)),
    strategies.recursive(
        NAMES,
        lambda inner: strategies.builds(
            Tree, NAMES, strategies.lists(inner, min_size=1, max_size=3).map(tuple)
        ),
        max_leaves=12,
    ),
)


@given(TREES, strategies.integers(5, 120), strategies.integers(2, 20))
def test_a_drawn_tree_has_every_node_and_its_words_on_the_bottom_line(tree, width, height):
    drawing = tightened(tree, width, height)
    pieces = [piece for row in drawing.rows for piece in row]
    drawn = [
        node for piece in pieces for node in (piece.node, *piece.folded) if isinstance(node, Tree)
    ]
    assert sorted(map(id, drawn)) == sorted(map(id, tree.nodes()))
    assert tuple(drawing.lines()[-1].split()) == tree.words()
    assert drawing.width <= max(width, len(" ".join(tree.words()).replace("城", "..")))


@pytest.mark.parametrize("focus", ["editor", "tree", *LISTS])
@pytest.mark.parametrize(
    ("arrange", "size"),
    [
        (wide_regions, Size(111, 29)),
        (lambda size, focus, _: narrow_regions(size, focus), Size(80, 19)),
    ],
)
def test_the_panes_fill_the_window_and_the_focused_one_has_room(arrange, size, focus):
    regions = arrange(size, focus, focus if focus in LISTS else "dev")
    cells = [(x, y) for r in regions.values() for x in r.column_range for y in r.line_range]
    assert sorted(cells) == [(x, y) for x in range(size.width) for y in range(size.height)]
    assert regions[focus].area == max(region.area for region in regions.values())


async def test_the_words_of_a_tall_tree_stay_in_view_and_a_node_lights_its_line(starter):
    add_rules(starter, "1 VP VP PP")
    sentence = "Arthur rides the horse" + " on the sun" * 4 + " ."
    async with opened(starter, (80, 24)) as app:
        await app.press("ctrl+t")
        await app.type(sentence + "\n")
        assert re.search("Arthur rides the horse  on .*sun  .*\n.*S1 → NP VP", app.screen)
        await app.pilot.resize_terminal(140, 40)
        await app.press("enter", "down", "down")
        assert app.editors.current.file == "Vocab.gr"
        assert "Proper Arthur" in re.sub(" +", " ", app.screen)
        await app.press("2")
        assert app.editors.current.file == "S1.gr"
        assert app.editors.current.line_number == 1


async def test_no_figure_is_cut(starter):
    add_rules(starter, "300 NP Det Detz")
    async with opened(starter, (80, 24)) as app:
        await app.press("f3", *"nnnnnnnnny")
        await app.append("1 S1 do coconuts speak ?\n")
        assert all(group in app.screen for group in re.split(" │ |\n", app.figures))
        assert len(re.split(" │ |\n", app.figures)) == 5


async def test_keys_for_lines_and_files(starter):
    async with opened(starter) as app:
        await app.press("ctrl+a")
        await app.type("# a\n# b\n# c")
        await app.press("alt+up", "ctrl+d", "ctrl+home", "shift+down", "shift+right", "alt+down")
        assert app.buffers.unsaved["S1.gr"] == "# c\n# a\n# c\n# b"
        await app.press("ctrl+z")
        assert app.buffers.unsaved["S1.gr"] == "# a\n# c\n# c\n# b"
        await app.press("ctrl+home", "down", "shift+pagedown", "delete", "ctrl+home", "ctrl+end")
        assert app.buffers.unsaved["S1.gr"] == "# a\n"
        assert app.editors.current.line_number == 2


async def test_the_completion_menu(starter):
    async with opened(starter) as app:
        await app.append("1 VP P")
        assert re.search(r" Prep .*\n.* Patsy .*\n.* Proper ", app.screen)
        await app.press("down", "tab")
        await app.type(" NP")
        await app.press("up")
        assert app.buffers.unsaved["S1.gr"].endswith("1 VP Prep NP")
        assert app.editors.current.line_number == 29


async def test_a_tried_sentence_can_be_removed_with_no_function_key(starter):
    async with opened(starter) as app:
        await app.press("escape", "3", "4", "t")
        await app.type("Zoot rides\n")
        assert "(tried)" in app.screen
        await app.press("x")
        assert "Zoot rides" not in app.screen


async def test_the_theme_is_remembered_and_keys_are_remapped(starter):
    preferences_path().parent.mkdir(parents=True)
    preferences_path().write_text('# mine\n[keys]\nsave = "ctrl+b"\n')
    async with opened(starter) as app:
        await app.command("light")
        await app.append("# saved")
        await app.press("ctrl+b", "f1", "pagedown")
        assert [c.keys for c in app.commands()["Everywhere"] if c.label == "Save"] == ["ctrl+b"]
    assert (starter / "S1.gr").read_text().endswith("# saved")
    assert "# mine" in preferences_path().read_text()
    async with opened(starter) as app:
        assert not app.app.current_theme.dark


@pytest.mark.parametrize(
    "text", ["theme = blue", 'theme = "blue"', '[keys]\nsafe = "a"', "[keys]\nsave = 3"]
)
async def test_bad_preferences_are_named_and_stop_nothing(starter, text):
    preferences_path().parent.mkdir(parents=True)
    preferences_path().write_text(text)
    async with opened(starter) as app:
        assert "preferences.toml" in app.status.notice.text
        assert "S1 2/27" in app.figures


@needs_terminal
def test_no_color_leaves_the_terminals_own_colours(starter, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with in_terminal(starter) as app:
        app.until("S1 2/27")
        cells = [cell for row in app._screen.buffer.values() for cell in row.values()]
        assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}


def test_every_command_has_a_name_of_its_own():
    names = [c.name(section) for _, section, own in Workspace.sections() for c in own if c.keys]
    assert len(names) == len(set(names))


async def test_messages_name_the_keys_in_force(starter):
    path = preferences_path()
    path.parent.mkdir(parents=True)
    path.write_text('[keys]\nsave = "ctrl+b"\npane-problems = "f12"\nproblems-mend = "k"\n')
    async with opened(starter) as app:
        await app.append("1 NP Det Nuon PP\n")
        assert "press Ctrl+B to save." in app.screen
        await app.press("ctrl+b")
        assert next_step(app.session, "editor").startswith("Next: press F12, then mend")
        await app.press("f12")
        assert "[k: " in app.screen
        await app.press("k")
        assert "Ctrl+B saves" in app.screen


def test_every_key_that_a_message_names_is_a_command():
    names = {c.name(section) for _, section, own in Workspace.sections() for c in own}
    sources = (path.read_text("utf-8") for path in Path(workspace.__file__).parent.rglob("*.py"))
    named = {name for text in sources for name in re.findall(r"key\(['\"]([\w-]+)", text)}
    assert "save" in named
    assert named <= names


def test_the_first_paint_waits_for_no_large_library():
    program = "import sys, workbench.cli.main, workbench.tui.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "textual" in loaded
    assert {"numpy", "numba", "lark", "tomlkit", "typer"}.intersection(loaded) == set()
