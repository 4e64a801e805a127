import re

from hypothesis import given, settings, strategies

from workbench.support.diffs import diff_texts, lines_of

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
