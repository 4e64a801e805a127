"""Parse trees. Nothing here recurses: a 2,000-word backoff tree is 2,000 levels deep."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from workbench.grammar.model import Production

Span = tuple[int, int]
"""A first word, and the place after the last."""
Branch = tuple["Tree", int]
"""A node, and the index of one of its children."""

PENN_BRACKETS = str.maketrans({"(": "-LRB-", ")": "-RRB-"})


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

    @property
    def is_preterminal(self) -> bool:
        """Whether it has just one word under it, as a treebank's tags have."""
        return len(self.children) == 1 and isinstance(self.children[0], str)

    def walk(self) -> Iterator[tuple["Tree | str", int]]:
        """Every node and word with its depth, parents first, left to right."""
        pending: list[tuple[Tree | str, int]] = [(self, 0)]
        while pending:
            node, depth = pending.pop()
            yield node, depth
            if isinstance(node, Tree):
                pending.extend((child, depth + 1) for child in reversed(node.children))

    def _preorder(self) -> list["Tree | str"]:
        """As `walk`, and sooner without the depths: blame reads thousands of trees."""
        found: list[Tree | str] = []
        pending: list[Tree | str] = [self]
        while pending:
            found.append(node := pending.pop())
            if not isinstance(node, str):
                pending += node.children[::-1]
        return found

    def nodes(self) -> Iterator["Tree"]:
        return (node for node in self._preorder() if isinstance(node, Tree))

    def words(self) -> tuple[str, ...]:
        return tuple([node for node in self._preorder() if isinstance(node, str)])

    def spans(self) -> dict["Tree", Span]:
        """For each node, children before their parents."""
        found, said = {}, 0
        pending: list[Tree | str | tuple[Tree, int]] = [self]
        while pending:
            if isinstance(node := pending.pop(), str):
                said += 1
            elif isinstance(node, tuple):
                found[node[0]] = node[1], said
            else:
                pending += (node, said), *node.children[::-1]
        return found

    def flat(self) -> list[str | tuple[str, int]]:
        """Words, and (label, number of children) pairs, in the order that `build_tree` takes."""
        return [n if isinstance(n, str) else (n.label, len(n.children)) for n, _ in self.walk()]

    def penn(self) -> str:
        parts, unclosed = [], 0
        for node, depth in self.walk():
            parts.append(")" * (unclosed - depth) + (" " if depth else ""))
            if isinstance(node, str):
                parts.append(node.translate(PENN_BRACKETS))
            else:
                parts.append("(" + node.label.translate(PENN_BRACKETS))
            unclosed = depth + isinstance(node, Tree)
        return "".join(parts) + ")" * unclosed

    def __repr__(self) -> str:
        return self.penn()


def child_spans(node: Tree, spans: Mapping[Tree, Span]) -> list[Span]:
    """Of its words too."""
    found, at = list[Span](), spans[node][0]
    for child in node.children:
        found.append((at, at := spans[child][1] if isinstance(child, Tree) else at + 1))
    return found


def nodes_over(spans: Mapping[Tree, Span], *parts: Span) -> list[Tree]:
    """Those that hold all these words, lowest first."""
    first, last = min(begin for begin, _ in parts), max(end for _, end in parts)
    return [node for node, (begin, end) in spans.items() if begin <= first and last <= end]


def crosses(span: Span, others: Iterable[Span]) -> bool:
    begin, end = span
    return any(a < begin < b < end or begin < a < end < b for a, b in others)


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
