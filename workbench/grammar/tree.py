"""Parse trees. Nothing here recurses: a 2,000-word backoff tree is 2,000 levels deep."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from workbench.grammar.model import Production

Branch = tuple["Tree", int]
"""A node, and the index of one of its children."""

_PENN_BRACKETS = str.maketrans({"(": "-LRB-", ")": "-RRB-"})


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Tree:
    """A labelled node, compared by identity."""

    label: str
    children: tuple["Tree | str", ...]

    @property
    def production(self) -> Production:
        return self.label, tuple(c if isinstance(c, str) else c.label for c in self.children)

    @property
    def is_tag(self) -> bool:
        """Whether it has only words under it."""
        return all(isinstance(child, str) for child in self.children)

    def walk(self) -> Iterator[tuple["Tree | str", int]]:
        """Every node and word with its depth, parents first, left to right."""
        pending: list[tuple[Tree | str, int]] = [(self, 0)]
        while pending:
            node, depth = pending.pop()
            yield node, depth
            if isinstance(node, Tree):
                pending.extend((child, depth + 1) for child in reversed(node.children))

    def nodes(self) -> Iterator["Tree"]:
        return (node for node, _ in self.walk() if isinstance(node, Tree))

    def words(self) -> tuple[str, ...]:
        return tuple(node for node, _ in self.walk() if isinstance(node, str))

    def spans(self) -> dict["Tree", tuple[int, int]]:
        """For each node, its first word and the place after its last."""
        found, unclosed, said = {}, list[tuple[Tree, int]](), 0
        for node, depth in (*self.walk(), ("", 0)):
            while len(unclosed) > depth:
                closed, begin = unclosed.pop()
                found[closed] = begin, said
            unclosed += [(node, said)] if isinstance(node, Tree) else []
            said += isinstance(node, str)
        return found

    def flat(self) -> list[str | tuple[str, int]]:
        """Words, and (label, number of children) pairs, in the order that `build_tree` takes."""
        return [n if isinstance(n, str) else (n.label, len(n.children)) for n, _ in self.walk()]

    def penn(self) -> str:
        parts, unclosed = [], 0
        for node, depth in self.walk():
            parts.append(")" * (unclosed - depth) + (" " if depth else ""))
            if isinstance(node, str):
                parts.append(node.translate(_PENN_BRACKETS))
            else:
                parts.append("(" + node.label.translate(_PENN_BRACKETS))
            unclosed = depth + isinstance(node, Tree)
        return "".join(parts) + ")" * unclosed

    def __repr__(self) -> str:
        return self.penn()


def build_tree(flat: Iterable[str | tuple[str, int]]) -> Tree:
    """The inverse of `Tree.flat`."""
    built: list[Tree | str] = []
    for entry in reversed(list(flat)):
        if isinstance(entry, str):
            built.append(entry)
        else:
            built.append(Tree(entry[0], tuple([built.pop() for _ in range(entry[1])])))
    (root,) = built
    assert isinstance(root, Tree)
    return root
