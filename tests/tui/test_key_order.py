"""Keys act in the order typed, through a real terminal and however busy the app is."""

import random

import pytest

from tests.support.builders import add_rules
from tests.support.terminal import CGW, in_terminal, needs_terminal
from workbench.team.marks import read_marks

pytestmark = needs_terminal
PANES = ["f3", "f4", "f6"]
KEYS = [*"abcdefgXYZ12", "space", "enter", *["backspace", "left", "left", "right"] * 2, *PANES]


class Model:
    """A string and a place in it. Outside the editor, these keys do not touch the text."""

    def __init__(self, text):
        self.text, self.at = text, 0

    def press(self, key):
        before, after = self.text[: self.at], self.text[self.at :]
        if key in ("left", "right"):
            self.at = max(0, min(len(self.text), self.at + (1 if key == "right" else -1)))
        elif key == "backspace":
            self.text, self.at = before[:-1] + after, len(before[:-1])
        else:
            letter = {"space": " ", "enter": "\n"}.get(key, key)
            self.text, self.at = before + letter + after, self.at + 1


@pytest.mark.parametrize("extra_lines", [0, 14_000])
def test_bursts_of_keys_give_the_text_of_a_simple_model(starter, extra_lines):
    add_rules(starter, *(f"0.001 NP Det X{n} Nbar\n1 X{n} Noun" for n in range(extra_lines // 2)))
    file, dice = starter / "S1.gr", random.Random(extra_lines)
    model = Model(file.read_text())
    with in_terminal(starter) as app:
        app.until("S1.gr")  # Nothing else has loaded yet.
        for _ in range(12):
            burst = []
            for key in dice.choices(KEYS, k=dice.randint(5, 40)):
                if key in PANES:
                    burst += [key, *dice.choices(["down", "backspace", "b", "space"], k=2), "f2"]
                else:
                    burst.append(key)
                    model.press(key)
            app.press(*burst)
            app.rest(dice.choice([0, 0.1, 0.4]))
        app.press("ctrl+s")
        app.until(lambda: file.read_text() == model.text)


def test_keys_typed_ahead_reach_panes_and_dialogs_that_are_not_there_yet(starter):
    original = (starter / "S1.gr").read_text()
    with in_terminal(starter) as app:
        app.until("S1 2/27")
        app.press("f4", "enter", "f2", "ctrl+l", "2", "enter", "#", "space", *"abc", "backspace")
        app.press(*"def", "left", "X", "enter", "ctrl+p", *"every changed", "enter", "ctrl+q")
        app.until(app.has_ended)
    first, rest = original.split("\n", 1)
    assert (starter / "S1.gr").read_text() == f"{first}\n# abdeX\nf{rest}"
    assert app.exit_code == 0


def test_a_window_that_is_too_small_takes_no_text_and_no_mark(starter):
    original = (starter / "S1.gr").read_text()
    with in_terminal(starter) as app:
        app.until("S1 2/27")
        for first in ("f2", "f3", "ctrl+p"):
            app.press(first)
            app.rest(0.5)
            app.resize(30, 10)
            app.until("too small")
            app.resize(5, 10)
            app.press(*"yyn", "enter", "\x1b[<0;70;20M\x1b[<0;70;20m")
            app.rest(1)
            app.resize(80, 24)
            app.until(" Editor │" if first != "ctrl+p" else "Type to search")
        app.press("escape", "ctrl+s", "ctrl+q")
        app.until(app.has_ended)
    assert (starter / "S1.gr").read_text() == original
    assert read_marks(starter) == {}
    assert app.exit_code == 0


def test_a_crash_leaves_a_traceback_a_draft_and_an_exit_code(starter, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    sabotage = "import workbench.tui.workspace as w; w.Workspace.action_zoom = lambda _: 1 / 0\n"
    with in_terminal(starter, program=sabotage + CGW) as app:
        app.until("S1 2/27")
        app.press(*"# mine", "enter", "f10")
        app.until(app.has_ended)
        app.until("hit a fault")
    (report,) = tmp_path.glob("cgw-fault-*.txt")
    assert app.exit_code == 3
    assert "ZeroDivisionError" in report.read_text("utf-8")
    with in_terminal(starter) as app:
        app.until("Bring it back")
        app.press("enter", "ctrl+s")
        app.until(lambda: (starter / "S1.gr").read_text().startswith("# mine\n"))
