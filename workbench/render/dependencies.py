"""Dependencies as arcs over the words, and in CoNLL-U."""

from collections import defaultdict
from collections.abc import Sequence

from rich.cells import cell_len

from workbench.grammar.model import is_punctuation
from workbench.grammar.sentences import Words
from workbench.render.heads import Dependency, Heads
from workbench.render.text import MOST_DRAWN_WORDS, Drawing, Piece, junction
from workbench.support.errors import InputError
from workbench.support.wording import printable

_ROOT = "root"


def arcs(heads: Heads) -> Drawing:
    """An arrow arrives over a word's middle, and its own arrows leave on either side of that."""
    if len(heads.dependencies) > MOST_DRAWN_WORDS:
        raise InputError(
            f"Arcs are drawn for up to {MOST_DRAWN_WORDS} words, and this sentence has "
            f"{len(heads.dependencies):,}. CoNLL-U holds the heads of any sentence."
        )
    governors = {each.head for each in heads.dependencies}
    words, centres, x = [], {}, 0
    for each, parent in zip(heads.dependencies, heads.parents, strict=True):
        text = printable(each.word)
        width = max(cell_len(text), 3 if each.number in governors else 1)
        words.append(Piece(x + (width - cell_len(text)) // 2, text, each.word, (), parent))
        centres[each.number] = x + (width - 1) // 2
        x += width + 1

    sides: dict[tuple[int, int], dict[str, bool]] = defaultdict(dict)

    def raise_line(column: int, height: int) -> None:
        for level in range(height):
            sides[level, column] |= {"up": True, "down": True}
        sides[height, column]["down"] = True

    heights: dict[tuple[int, int], int] = {}
    for each in sorted(heads.dependencies, key=lambda d: abs(d.head - d.number)):
        if each.head:
            arrival = centres[each.number]
            departure = centres[each.head] + (1 if each.number > each.head else -1)
            left, right = sorted((arrival, departure))
            under = (h for (first, last), h in heights.items() if first <= right and left <= last)
            height = heights[left, right] = 1 + max(under, default=0)
            raise_line(left, height)
            raise_line(right, height)
            for column in range(left, right):
                sides[height, column]["right"] = sides[height, column + 1]["left"] = True
    top = 1 + max(heights.values(), default=0)
    rows: list[list[Piece]] = [[] for _ in range(top + 1)]
    for each in heads.dependencies:
        if not each.head:
            raise_line(centres[each.number], top)
            rows[top] = [Piece(max(0, centres[each.number] - 1), _ROOT)]
    for (level, column), ways in sorted(sides.items()):
        arrives = level == 0 and column in centres.values()
        rows[level] += [Piece(column, "▼" if arrives else junction(**ways))] if level < top else []
    return Drawing([*reversed(rows), words])


def conllu(words: Words, dependencies: Sequence[Dependency], sentence_id: str = "1") -> str:
    """One sentence, with its closing blank line. Without dependencies, its heads are left open."""
    lines = [f"# sent_id = {sentence_id}", f"# text = {' '.join(words)}"]
    for number, word in enumerate(words, 1):
        tag = head = relation = "_"
        if dependencies:
            own = dependencies[number - 1]
            tag, head = own.tag or "_", str(own.head)
            relation = "root" if not own.head else "punct" if is_punctuation(word) else "dep"
        lines.append(f"{number}\t{word}\t_\t_\t{tag}\t_\t{head}\t{relation}\t_\t_")
    return "\n".join(lines) + "\n\n"
