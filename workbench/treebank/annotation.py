"""What induction adds to a treebank's labels, and how a parse is rid of it again.

`S~VP` is an S that is only a VP, `NP^S` is an NP under an S, and `@NP/DT` is the rest of an NP
after a DT.
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from workbench.grammar.model import Production
from workbench.grammar.tree import Tree
from workbench.treebank.reader import unwrapped

CHAIN, PARENT, REST = "~", "^", "@"
_PARENT_LABEL = re.compile(rf"(?<=.){re.escape(PARENT)}[^{CHAIN}]*")


def is_preterminal(node: Tree) -> bool:
    return len(node.children) == 1 and isinstance(node.children[0], str)


def unary_chain(node: Tree) -> list[Tree]:
    """A phrase, and each phrase under it that is an only child."""
    chain = [node]
    while len(node.children) == 1 and isinstance(below := node.children[0], Tree):
        if is_preterminal(below):
            break
        chain.append(node := below)
    return chain


def with_history(production: Production, siblings: int | None) -> Iterator[Production]:
    """A long rule as a chain, in which each child depends on only so many before it."""
    whole, children = production
    lhs, chained = whole, 0 if siblings is None else max(0, len(children) - 2)
    for done in range(1, chained + 1):
        history = children[max(0, done - (siblings or 0)) : done]
        rest = "/".join([REST + whole, *(_PARENT_LABEL.sub("", each) for each in history)])
        yield lhs, (children[done - 1], rest)
        lhs = rest
    yield lhs, children[chained:]


def plain(tree: Tree) -> Tree:
    """As the treebank would have it."""
    done: dict[Tree | str, tuple[Tree | str, ...]] = {}
    for node in reversed(list(tree.nodes())):
        children = tuple(each for child in node.children for each in done.get(child, [child]))
        if is_preterminal(node):
            labels = [node.label]
        else:
            labels = [] if node.label[:1] == REST and node is not tree else node.label.split(CHAIN)
        for label in reversed(labels):
            children = (Tree(unquote(_PARENT_LABEL.sub("", label)), children),)
        done[node] = children
    (root,) = done[tree]
    assert isinstance(root, Tree)
    return unwrapped(root)
