"""Dependencies, pictures and the CKY table in the app."""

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
