"""Reads Penn-bracketed trees, and strips what a grammar should not learn from them."""

import re
from pathlib import Path

from workbench.grammar.tree import Tree
from workbench.support.errors import BrokenFiles, InputError, Problem
from workbench.support.files import read_text
from workbench.support.limits import MAX_TREE_DEPTH

_TOKEN = re.compile(r"[()]|(?:\\[()]|[^\s()])+")
_FUNCTION_TAGS = re.compile(r"(?<=[^-=|])[-=|].*")
_WRAPPERS = ("", "ROOT", "TOP", "START", "S1")
_UNCLOSED = "The tree that starts here is not closed before the next one or the end. Add a )"
_EXAMPLE = "(S (NP Arthur) (VP rides))"
_NO_TREES = ("README", "LICEN", "CHANGELOG")


def read_trees(file: str, text: str) -> list[Tree]:
    """Without outer wrappers, function tags (NP-SBJ-1 is NP), traces, or phrases of only traces."""

    def fault(line: int, message: str) -> BrokenFiles:
        return BrokenFiles([Problem(file, line, "syntax", "error", message)])

    trees = []
    unclosed: list[tuple[int, list[Tree | str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not unclosed and line.lstrip().startswith(("#", "*", ";")):
            continue
        # Some treebanks write a bracket as its own tag and word, unescaped.
        escaped = line.replace("(( ()", "(-LRB- -LRB-)").replace("() ))", "(-RRB- -RRB-)")
        for token in _TOKEN.findall(escaped):
            if token == "(":
                if unclosed and not unclosed[-1][1]:
                    if len(unclosed) > 1:  # Only an outer bracket has no label, so a tree begins.
                        raise fault(unclosed[0][0], _UNCLOSED)
                    unclosed[-1][1].append("")
                unclosed.append((number, []))
                if len(unclosed) > MAX_TREE_DEPTH:
                    message = (
                        f"This tree passes the limit of {MAX_TREE_DEPTH} levels. Is a ) missing?"
                    )
                    raise fault(unclosed[0][0], message)
            elif not unclosed:
                cause = "This ) closes nothing" if token == ")" else f"{token} is outside any tree"
                raise fault(number, f"{cause}. Brackets pair up, as in {_EXAMPLE}")
            elif token != ")":
                unclosed[-1][1].append(token)
            elif node := _node(unclosed.pop()[1]):
                if unclosed:
                    unclosed[-1][1].append(node)
                else:
                    trees.append(_unwrapped(node))
    if unclosed:
        raise fault(unclosed[0][0], _UNCLOSED)
    if not trees:
        raise fault(0, f"There is no tree in this file. A tree looks like {_EXAMPLE}")
    return trees


def _node(parts: list[Tree | str]) -> Tree | None:
    if len(parts) < 2 or parts[0] == "-NONE-":
        return None
    label = str(parts[0])
    return Tree(label if label[:1] == "-" else _FUNCTION_TAGS.sub("", label), tuple(parts[1:]))


def _unwrapped(tree: Tree) -> Tree:
    while (
        tree.label in _WRAPPERS and len(tree.children) == 1 and isinstance(tree.children[0], Tree)
    ):
        tree = tree.children[0]
    return tree if tree.label else Tree("ROOT", tree.children)


def read_treebank(path: Path) -> list[Tree]:
    """One file of trees, or every file of trees in a folder and the folders in it."""
    if not path.is_dir():
        return read_trees(str(path), read_text(path))
    visible = (
        f for f in sorted(path.rglob("*")) if "/." not in f"/{f.relative_to(path).as_posix()}"
    )
    files = [f for f in visible if f.is_file() and not f.name.upper().startswith(_NO_TREES)]
    if not files:
        raise InputError(
            f"{path} holds no file of trees. Give the file, or the folder that has them."
        )
    return [tree for file in files for tree in read_trees(str(file), read_text(file))]
