"""Dependencies, pictures, the CKY table and NLTK in the app."""

import shutil

import workbench
from tests.support.builders import DATA
from tests.support.driving import opened


async def test_from_a_tree_to_arcs_a_picture_and_the_table(starter):
    async with opened(starter, (80, 24)) as app:
        await app.press("f4", "home", "f5")
        assert "head: is" in app.screen
        await app.press("d", "down")
        assert "▼" in app.screen
        assert "head: Arthur" in app.screen
        await app.press("s", "enter", "enter")
        assert ">king</text>" in (starter / "tree-1.svg").read_text("utf-8")
        await app.press("c", "shift+down", "shift+down", "minus")
        assert "Det 2-3 + Nbar 3-4" in app.screen
        await app.press("enter")
        assert app.tree_pane.canvas.root.words() == ("the", "king")


async def test_importing_the_file_that_is_in_nltks_notation(tmp_path):
    shutil.copytree(DATA / "cases/nltk-advice", tmp_path / "owls")
    async with opened(tmp_path / "owls") as app:
        await app.command("Import")
        await app.press("enter", "enter")
        assert "Wrote 4 rules" in app.screen
    assert workbench.load(tmp_path / "owls-nltk").parse("owls hunt")
