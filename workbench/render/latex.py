"""A tree for LaTeX's forest package."""

from collections.abc import Collection

from workbench.grammar.tree import Branch, Tree
from workbench.support.wording import printable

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


def _braced(text: str) -> str:
    return f"{{{printable(text).translate(_ESCAPES)}}}"


def latex(tree: Tree, heads: Collection[Branch] = ()) -> str:
    """A `forest` environment. A label is in braces, where forest reads no bracket or comma."""
    lines = [
        r"% Needs \usepackage{forest}",
        r"\begin{forest}",
        "for tree={parent anchor=south, child anchor=north, l sep=1.5ex, l=0, inner sep=2pt}",
    ]
    pending: list[tuple[Tree | str, int, bool, bool] | None] = [(tree, 0, False, False)]
    while pending:
        if (entry := pending.pop()) is None:
            lines[-1] += "]"
            continue
        node, depth, is_head, has_sisters = entry
        indent, edge = " " * min(depth, _DEEPEST_INDENT), ", edge={very thick}" * is_head
        if isinstance(node, str):
            word = rf"[{_braced(node)}, tier=word, font=\itshape{edge}]"
            # The line bends at a point, so that it crosses no label on its way down.
            bent = f"[, shape=coordinate, fit=band{edge} {word}]"
            lines.append(indent + (bent if has_sisters else word))
            continue
        lines.append(f"{indent}[{_braced(node.label)}{edge}")
        lines[-1] += "" if node.children else r" [{$\emptyset$}]"
        pending.append(None)
        among_phrases = len(node.children) > 1 and not node.is_tag
        for at, child in reversed(list(enumerate(node.children))):
            pending.append((child, depth + 1, (node, at) in heads, among_phrases))
    return "\n".join([*lines, r"\end{forest}", ""])
