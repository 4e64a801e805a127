"""Writes keys.md and demo.svg from the real app: python -m docs.generate"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from tests.support.driving import Driver, opened
from workbench.team.new_folders import new_folder
from workbench.tui.workspace import Workspace

DOCS = Path(__file__).parent
INTRODUCTION = """# Keys

F1 or `?` shows this list in the app, and Ctrl+P searches it. Letters, digits, `?` and `:` work
outside the editor, which Esc leaves, so no F-key is needed. The footer shows the focused pane's
main keys. It takes the mouse, as do tabs, lists and trees.

In the editor, Tab completes a symbol or a word, and the arrows choose from its menu. With nothing
to complete, Tab goes to the next `___`. In a tree,
the arrows move between nodes and Shift+arrows scroll. Esc closes any dialog, and cancels long
work. If your terminal takes F1, Ctrl+P or Ctrl+Q for itself, use Ctrl+O, which reaches everything.

To give a command other keys, put its name in your `preferences.toml`, which also remembers the
theme. Messages then name your keys. That file is in `~/.config/cgw` on Linux,
`~/Library/Application Support/cgw` on macOS and `%LOCALAPPDATA%\\cgw` on Windows.

```toml
theme = "light"

[keys]
save = "ctrl+b,f12"
```
"""
SECONDS_A_FRAME = 4


def keys_page(workspace: Workspace) -> str:
    sections = [
        f"\n## {title}\n\n| Key | Command | Name |\n|---|---|---|\n"
        + "".join(
            f"| {c.key_names or '(palette)'} | {c.title} | {c.name(section) if c.keys else ''} |\n"
            for c in commands
        )
        for title, section, commands in workspace.sections()
    ]
    return INTRODUCTION + "".join(sections)


async def one_rule(app: Driver) -> list[str]:
    """A team writes a rule, gets it wrong, and mends it."""
    frames = []

    async def frame(title: str, *keys: str) -> None:
        await app.press(*keys)
        frames.append(app.app.export_screenshot(title=title, simplify=True))

    await app.press("f4", "enter", "enter", "r")
    await frame("The team writes a rule, and the review says what is wrong", *"VerbT")
    await frame("The fault has a lesson", "ctrl+e", "enter")
    await app.press("escape", "backspace")
    await app.type("I\n1 VerbI -> {rides | drinks}")
    await frame("The team mends the rule, and gets a yes")
    await frame("The next construction is a small goal", "enter", "ctrl+s", "f5", "g", "down")
    await frame("It has a worked example, and a shape with blanks", "enter")
    return frames


def animation(frames: list[str]) -> str:
    """A viewer that cannot animate shows the first frame."""
    count, (box,) = len(frames), re.findall('viewBox="[^"]*"', frames[0])
    style = (
        f".frame {{ opacity: 0; animation: turn {count * SECONDS_A_FRAME}s step-end infinite }}"
        f"@keyframes turn {{ 0% {{ opacity: 1 }} {100 / count:.3f}%, 100% {{ opacity: 0 }} }}"
    )
    layers = [
        f'<g class="frame" style="animation-delay: {at * SECONDS_A_FRAME}s">{frame}</g>'
        for at, frame in enumerate(frames[1:], 1)
    ]
    picture = f'<svg {box} xmlns="http://www.w3.org/2000/svg"><style>{style}</style>'
    picture += f"{frames[0]}{''.join(layers)}</svg>\n"
    # Without the web fonts, the picture asks nothing of the network.
    return re.sub(r"@font-face \{.*?\}", "", picture, flags=re.S)


async def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"XDG_CONFIG_HOME": scratch, "COLORTERM": "truecolor"}
        new_folder(folder := Path(scratch, "team"))
        async with opened(folder, (124, 36)) as app:
            (DOCS / "keys.md").write_text(keys_page(app.app.workspace), "utf-8")
            frames = await one_rule(app)
    (DOCS / "demo.svg").write_text(animation(frames), "utf-8")


if __name__ == "__main__":
    asyncio.run(main())
