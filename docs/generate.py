"""Writes keys.md and screenshot.svg from the real app: python -m docs.generate"""

import asyncio
import re
import tempfile
from pathlib import Path

from tests.driving import opened
from workbench.team.shipped import new_folder
from workbench.tui.workspace import Workspace

DOCS = Path(__file__).parent
INTRODUCTION = """# Keys

F1 shows this list in the app, and Ctrl+P searches it. Letters, `?` and `:` work outside the editor.
The footer shows the focused pane's main keys. It takes the mouse, as do tabs, lists and trees.

In the editor, Tab completes a symbol or a word. In a tree, the arrows move between nodes and
Shift+arrows scroll. Esc closes any dialog, and cancels long work. If your terminal takes F1, Ctrl+P
or Ctrl+Q for itself, use Ctrl+O, which reaches everything.
"""


def keys_page(workspace: Workspace) -> str:
    sections = [
        f"\n## {title}\n\n| Key | Command |\n|---|---|\n"
        + "".join(f"| {each.key_names or '(palette)'} | {each.title} |\n" for each in commands)
        for title, commands in workspace.commands().items()
    ]
    return INTRODUCTION + "".join(sections)


async def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        new_folder(folder := Path(scratch, "team"))
        async with opened(folder, (124, 38)) as app:
            (DOCS / "keys.md").write_text(keys_page(app.app.workspace), "utf-8")
            await app.press("f3", *"yyyyy", "f4", *["enter"] * 4)
            app.session.tell("")
            app.editors.open("S1.gr")
            await app.settle()
            picture = app.app.export_screenshot(title="cgw my-team", simplify=True)
    # Without the web fonts, the picture asks nothing of the network.
    (DOCS / "screenshot.svg").write_text(
        re.sub(r"@font-face \{.*?\}", "", picture, flags=re.S), "utf-8"
    )


if __name__ == "__main__":
    asyncio.run(main())
