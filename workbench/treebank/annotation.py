"""What induction adds to a treebank's labels, and how a parse is rid of it again.

`S~VP` is an S that is only a VP, `NP^S` is an NP under an S, and `@NP/DT` is the rest of an NP
after a DT.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from urllib.parse import unquote

from workbench.grammar.model import Grammar, Production, Rule
from workbench.grammar.tree import Tree
from workbench.team.backoff import REST
from workbench.treebank.reader import unwrapped

CHAIN, PARENT = "~", "^"
_PARENT_LABEL = re.compile(r"(?<=.)\^(<[^>]*>|[^~]*)")
"""NLTK and Columbia's course write NP^<S>."""
_BETWEEN_LINKS = re.compile(r"(?<=.)~(?=.)")


def unary_chain(node: Tree) -> list[Tree]:
    """A phrase, and each phrase under it that is an only child."""
    chain = [node]
    while len(node.children) == 1 and isinstance(below := node.children[0], Tree):
        if below.is_preterminal:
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


@lru_cache(maxsize=1 << 14)
def labels_in(symbol: str) -> list[str]:
    """The treebank's own labels, from the top down."""
    return [*map(unquote, _BETWEEN_LINKS.split(_PARENT_LABEL.sub("", symbol)))]


@lru_cache(maxsize=2)
def rooted_at(grammar: Grammar, label: str) -> Grammar | None:
    """Starting at each symbol that stands for the label. None if only the label itself does."""
    variants = {s for s in grammar.by_lhs if s[:1] != REST and label in labels_in(s)}
    starts = [Rule("", (rule.lhs,), rule.weight) for rule in grammar.rules if rule.lhs in variants]
    return (
        replace(grammar, rules=(*starts, *grammar.rules), start="") if variants - {label} else None
    )


def plain(tree: Tree) -> Tree:
    """As the treebank would have it."""
    tree, done = unwrapped(tree), dict[Tree | str, tuple[Tree | str, ...]]()
    for node in reversed(list(tree.nodes())):
        children = tuple(each for child in node.children for each in done.get(child, [child]))
        if node.label[:1] != REST or node is tree or node.is_preterminal:
            for label in reversed(labels_in(node.label)):
                children = (Tree(label, children),)
        done[node] = children
    (root,) = done[tree]
    assert isinstance(root, Tree)
    return root
