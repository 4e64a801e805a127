"""Undo and redo."""

import random
import tracemalloc

from tests.support.builders import replace_in
from tests.support.driving import opened
from workbench.edit.patch import Patch
from workbench.team.undo import UndoStack


def test_undo_and_redo_agree_with_a_list_of_whole_texts():
    dice, stack = random.Random(0), UndoStack()
    states, at = [{"a": "1\n2\n3\n", "b": ""}], 0
    for number in range(2000):
        now = states[at]
        if (action := dice.choice(["edit", "undo", "redo"])) == "edit":
            names, cut = dice.sample("ab", dice.randint(1, 2)), dice.randrange(30)
            stack.record({name: now[name] for name in names})
            edited = {name: f"{now[name][:cut]}x{number}\n{now[name][cut + 2 :]}" for name in names}
            states, at = [*states[: at + 1], now | edited], at + 1
        else:
            at = min(max(0, at + (1 if action == "redo" else -1)), len(states) - 1)
            assert now | stack.step(now, redo=action == "redo") == states[at]


def test_many_small_edits_to_a_long_file_are_all_kept_in_little_memory():
    stack, text = UndoStack(), "1 NP Det Noun\n" * 20_000
    tracemalloc.start()
    for number in range(300):
        stack.record({"S1.gr": f"{text}{number}"})
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 3 * len(text)
    current = {"S1.gr": ""}
    for _ in range(300):
        current = stack.step(current, redo=False)
    assert current == {"S1.gr": f"{text}0"}


async def test_undo_takes_back_all_of_a_step_or_none(starter):
    async with opened(starter) as app:
        team = app.buffers.team
        app.session.edit(Patch(team).rename_symbol("VerbT", "Verb").changes())
        await app.press("ctrl+s")
        replace_in(starter / "S1.gr", "1   VP ", "5   VP ")
        app.session.reload()
        await app.press("ctrl+z")
        assert "cannot undo" in app.screen
        assert not app.buffers.unsaved
        assert "S1 2/27" in app.figures
