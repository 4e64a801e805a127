"""What a save changed, in words."""

from workbench.analysis.scores import Scores
from workbench.grammar.wording import bits, shortened


def gained_and_lost(before: Scores, after: Scores) -> tuple[list[str], list[str]]:
    """Among the sentences that both scored: those that entered S1, and those that left it."""
    was = {each.sentence.words: each.s1 for each in before.sentences}
    moved = [each for each in after.sentences if was.get(each.sentence.words, each.s1) != each.s1]
    return (
        [each.sentence.text for each in moved if each.s1],
        [each.sentence.text for each in moved if not each.s1],
    )


def quoted(sentences: list[str], most: int = 2) -> str:
    named = ", ".join(f'"{shortened(text, 55)}"' for text in sentences[:most])
    return named + (f" and {len(sentences) - most} more" if sentences[most:] else "")


def change(before: float, after: float, places: int = 0) -> str:
    """` ▲1`, ` ▼0.31`, or nothing where no change shows."""
    size = f"{abs(after - before):.{places}f}"
    if not size.strip("0.") or size in ("inf", "nan"):
        return ""
    return f" {'▲' if after > before else '▼'}{size}"


def entropy_change(before: Scores, after: Scores) -> tuple[str, bool]:
    """In words, and whether it is good news. Figures over other sentences cannot be compared."""
    old, new = ({s.sentence.words for s in x.sentences if not s.parses} for x in (before, after))
    if old == new:
        was, now = before.cross_entropy_of_rest, after.cross_entropy_of_rest
        return change(was, now, 2), now < was
    if old and new:
        return "", False
    return f" (was {bits(before.cross_entropy)})", not new
