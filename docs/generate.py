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

In the editor, Tab completes a symbol or a word, and the arrows choose from its menu. In a tree,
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
SECONDS_A_FRAME = 2.5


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


async def two_loops(app: Driver) -> list[str]:
    """A missed sentence gets its rules, and a bad sample gets its fix."""
    frames = []

    async def frame(title: str, *keys: str) -> None:
        await app.press(*keys)
        frames.append(app.app.export_screenshot(title=title, simplify=True))

    await frame("1. S1 misses a sentence, and cgw names what it lacks", "f4")
    await frame("2. A hint is a construction, tried before it is shown", "enter", "enter")
    while app.advice:
        await app.press("enter")
    await frame("3. It parses, and the forecast moves", "ctrl+s", "down")
    app.editors.open("S1.gr")
    await app.append("9 NP[sg] Nbar[sg]")
    await frame("4. A careless rule, and the save says so", "ctrl+s")
    await frame("5. A thumbs-down finds the fault, and offers a fix", "f3", "d", "n", "enter")
    await frame("6. Fixed, with every dev sentence kept", "enter", "ctrl+s", "f3", "a")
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
            frames = await two_loops(app)
    (DOCS / "demo.svg").write_text(animation(frames), "utf-8")


if __name__ == "__main__":
    asyncio.run(main())
