"""Thousands of random keys crash nothing, and lose no text."""

import random

import pytest

from tests.support.driving import opened
from workbench.support.files import read_text
from workbench.team.drafts import Drafts
from workbench.team.new_folders import new_folder

KEYS = [
    *"ynxafrtpowcgz1 .#()|{}e[]NPS?",
    *("up", "down", "left", "right", "enter", "escape", "escape", "tab", "space") * 4,
    *("home", "end", "pageup", "pagedown", "backspace", "delete", "shift+tab", "shift+down"),
    *("right_square_bracket", "left_square_bracket", "plus", "minus"),
    *(f"f{number}" for number in (1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9, 10)),
    *(f"ctrl+{key}" for key in [*"sszzzzynrgfltkuxv", "underscore"]),
]


@pytest.mark.parametrize(
    ("name", "keys"), [("starter", 1000), ("crlf", 500), ("empty-cycles", 500)]
)
async def test_random_keys(name, keys, copy_of, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if name == "starter":
        new_folder(folder := tmp_path / name)
    else:
        folder = copy_of(name)
    dice = random.Random(name + request.config.getoption("--keys-seed"))
    async with opened(folder, (80, 24)) as app:
        for step in range(keys):
            app.send(dice.choice(KEYS))
            if step % 5 == 0:
                await app.pilot.pause(0)
            if step % 100 == 99:
                await app.pilot.resize_terminal(*dice.choice([(80, 24), (140, 40), (40, 10)]))
                await app.settle()
        texts = {
            name: editor.text
            for name, editor in app.editors.editors.items()
            if name in app.buffers.unsaved or (folder / name).exists()
        }
    drafts = {n: d.text for _, files in Drafts(folder).abandoned() for n, d in files.items()}
    assert texts == {n: drafts[n] if n in drafts else read_text(folder / n) for n in texts}
