"""A tree for LaTeX's forest package."""

from collections.abc import Collection

from workbench.grammar.tree import Branch, Tree
from workbench.grammar.wording import printable

_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    # Braces stop ligatures, as of -- into a dash.
    | {mark: f"{mark}{{}}" for mark in "-',"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
    }
)
_DEEPEST_INDENT = 30


def latex(tree: Tree, heads: Collection[Branch] = ()) -> str:
    """A `forest` environment. A label is in braces, where forest reads no bracket or comma."""
    lines = [
        r"% Needs \usepackage{forest}",
        r"\begin{forest}",
        "for tree={parent anchor=south, child anchor=north, l sep=1.5ex, l=0, inner sep=2pt}",
    ]
    pending: list[tuple[Tree | str, int, bool] | None] = [(tree, 0, False)]
    while pending:
        if (entry := pending.pop()) is None:
            lines[-1] += "]"
            continue
        node, depth, is_head = entry
        text = printable(node if isinstance(node, str) else node.label).translate(_ESCAPES)
        options = r", tier=word, font=\itshape" * isinstance(node, str)
        options += ", edge={very thick}" * is_head
        lines.append(f"{' ' * min(depth, _DEEPEST_INDENT)}[{{{text}}}{options}")
        pending.append(None)
        if isinstance(node, Tree):
            lines[-1] += "" if node.children else r" [{$\emptyset$}]"
            children = reversed(list(enumerate(node.children)))
            pending += [(child, depth + 1, (node, at) in heads) for at, child in children]
    return "\n".join([*lines, r"\end{forest}", ""])
