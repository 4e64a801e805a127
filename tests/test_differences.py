import random
import re
import tracemalloc

from hypothesis import given, settings, strategies

from workbench.support.diffs import diff_texts, lines_of
from workbench.team.undo import UndoStack

TEXTS = strategies.text("ab\n", max_size=14)


def patched(old, diff):
    lines, result, done = lines_of(old), [], 0
    for line in diff.split("\n")[2:]:
        if heading := re.fullmatch(r"@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@", line):
            start = int(heading[1]) - (heading[2] != ",0")
            result, done = result + lines[done:start], start
            assert len(result) == int(heading[3]) - (heading[4] != ",0")
            continue
        if line[0] in " -":
            assert lines[done] == line[1:]
            done += 1
        if line[0] in " +":
            result.append(line[1:])
    return result + lines[done:]


@given(TEXTS, TEXTS, TEXTS, TEXTS)
@settings(max_examples=400)
def test_a_diff_turns_the_old_text_into_the_new(head, old, new, tail):
    old, new = head + old + tail, head + new + tail
    assert patched(old, diff_texts({"f": old}, {"f": new})) == lines_of(new)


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
