"""The main screens, character for character. `pytest --update-snapshots` accepts a change."""

import re

import pytest

from tests.support.builders import DATA
from tests.support.driving import opened

SCREENS = {
    "first": ((80, 24), []),
    "why": ((80, 24), ["f4", "enter"]),
    "example": ((80, 24), ["f4", "enter", "enter"]),
    "review": ((80, 24), ["f4", "enter", "enter", "r", *"VerbT"]),
    "tree": ((80, 24), ["f3", "enter"]),
    "help": ((80, 24), ["f1"]),
    "words": ((80, 24), ["f7", "f", "space"]),
    "chart": ((80, 24), ["f3", "f5", "c"]),
    "wide": ((140, 40), ["f3", "y", "y"]),
}


@pytest.mark.parametrize("name", SCREENS)
async def test_screen(name, starter, request):
    size, keys = SCREENS[name]
    async with opened(starter, size) as app:
        await app.press(*keys)
        drawn = re.sub(" +\n", "\n", re.sub("[▁-▇]", " ", app.screen) + "\n")  # No scrollbars.
    path = DATA / "snapshots" / f"{name}.txt"
    if request.config.getoption("--update-snapshots"):
        path.write_text(drawn, "utf-8")
    assert drawn == path.read_text("utf-8")
