"""Reads trees in Penn brackets or JSON, and strips what a parser should not learn from them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.support.errors import BrokenFiles, InputError, Problem
from workbench.support.files import is_litter, read_text
from workbench.support.limits import MAX_TREE_DEPTH
from workbench.support.progress import checkpoint
from workbench.support.wording import shortened

WRAPPERS = ("", "ROOT", "TOP", "START", "S1")
_TOKEN = re.compile(r"[()]|(?:\\[()]|[^\s()])+")
_FUNCTION_TAGS = re.compile(r"(?<=[^-=|])[-=|].*")
_TRACE = re.compile(r"\*-\d+|\*(T|U|\?|EXP|ICH|NOT|PPA|PRO|RNR)\*(-\d+)?")
_BARE_TRACES = {("NP", "*"), *((label, "0") for label in ("SBAR", "WHNP", "WHADVP"))}
"""These are words, except at the start of such a phrase."""
_UNCLOSED = "The tree that starts here is not closed before the next one or the end. Add a )"
_EXAMPLE, _JSON_EXAMPLE = "(S (NP Arthur) (VP rides))", '["S", ["NP", "Arthur"], ["VP", "rides"]]'
_NO_TREES = ("README", "LICEN", "CHANGELOG")
NO_PARSE = Tree("", ())

Tagged = tuple[Words, Words]
"""A sentence's words, and their tags."""


class Entry(NamedTuple):
    """A tree, and the line where it starts. Where a parser failed, the tree has no words."""

    tree: Tree
    file: str
    line: int

    def tagged(self) -> Tagged:
        tags = tuple(node.label for node in self.tree.nodes() if node.is_preterminal)
        if len(tags) < len(words := self.tree.words()):
            cause = "This tree has a word with no tag of its own. Give each word one"
            raise fault(self.file, self.line, f"{cause}, as in (NP (DT the) (NN gate)).")
        return words, tags


def fault(file: str, line: int, message: str) -> BrokenFiles:
    return BrokenFiles([Problem(file, line, "syntax", "error", message)])


def first_bracket(text: str) -> str:
    """( or [ for a text that begins as trees do, and otherwise nothing."""
    found = re.match(r"(?:\s|failure|null)*+([(\[])", text)
    return found[1] if found else ""


def read_entries(file: str, text: str) -> list[Entry]:
    """Without outer wrappers, function tags (NP-SBJ-1 is NP), traces, or phrases of only traces."""
    found = (_json_trees if first_bracket(text) == "[" else _penn_trees)(file, text)
    if entries := [Entry(unwrapped(tree or NO_PARSE), file, line) for tree, line in found]:
        return entries
    raise fault(file, 0, f"There is no tree here. A tree looks like {_EXAMPLE}")


def _penn_trees(file: str, text: str) -> Iterator[tuple[Tree | None, int]]:
    unclosed: list[list[Tree | str]] = []
    lines, first = text.split("\n"), 0
    for number, line in enumerate(lines, 1):
        if not unclosed:
            checkpoint("Reading trees", number, len(lines))
            if line.lstrip().startswith(("#", "*", ";")):
                continue
        # Some treebanks write a bracket as its own tag and word, unescaped.
        escaped = line.replace("(( ()", "(-LRB- -LRB-)").replace("() ))", "(-RRB- -RRB-)")
        for token in _TOKEN.findall(escaped):
            if token == "(":
                if not unclosed:
                    first = number
                elif not unclosed[-1]:
                    if len(unclosed) > 1:  # Only an outer bracket has no label, so a tree begins.
                        raise fault(file, first, _UNCLOSED)
                    unclosed[-1].append("")
                unclosed.append([])
                if len(unclosed) > MAX_TREE_DEPTH:
                    cause = f"This tree passes the limit of {MAX_TREE_DEPTH} levels."
                    raise fault(file, first, f"{cause} Is a ) missing?")
            elif not unclosed and token == "failure":
                yield None, number
            elif not unclosed:
                cause = "closes nothing" if token == ")" else "is outside any tree"
                advice = f"Brackets pair up, as in {_EXAMPLE}"
                raise fault(file, number, f"{shortened(token)} {cause}. {advice}")
            elif token != ")":
                unclosed[-1].append(token)
            elif len(unclosed) == 1:
                yield _node(unclosed.pop()), first
            elif node := _node(unclosed.pop()):
                unclosed[-1].append(node)
    if unclosed:
        raise fault(file, first, _UNCLOSED)


def _json_trees(file: str, text: str) -> Iterator[tuple[Tree | None, int]]:
    """Nested lists, one tree after another or all in one list."""

    def node(value: object) -> Tree | str | None:
        if isinstance(value, str) and value.split() == [value]:
            return value
        if isinstance(value, list) and value[1:] and isinstance(node(value[0]), str):
            return _node([*filter(None, map(node, value))])
        raise ValueError(f"{shortened(json.dumps(value))} is neither a word nor a phrase")

    text = re.sub(r"(?m)^[ \t]*failure\b", "null", text)
    decoder, end, line, begin = json.JSONDecoder(), 0, 1, 0
    while start := re.compile(r"\S").search(text, end):
        line, begin = line + text.count("\n", begin, start.start()), start.start()
        try:
            value, end = decoder.raw_decode(text, begin)
            several = isinstance(value, list) and value and isinstance(value[0], list)
            for each in value if several else [value]:
                if isinstance(tree := node(each) if each else None, str):
                    raise ValueError(f"{tree} is outside any tree")
                yield tree, line
        except (ValueError, RecursionError) as error:
            cause = f"The JSON tree that starts here cannot be read: {error}."
            raise fault(file, line, f"{cause} A tree looks like {_JSON_EXAMPLE}") from None


def _node(parts: list[Tree | str]) -> Tree | None:
    if len(parts) < 2 or parts[0] == "-NONE-":
        return None
    label = str(parts[0])
    label = label if label[:1] == "-" else _FUNCTION_TAGS.sub("", label)
    said = parts[2:] if (label, parts[1]) in _BARE_TRACES else parts[1:]
    children = [each for each in said if not (isinstance(each, str) and _TRACE.fullmatch(each))]
    return Tree(label, tuple(children)) if children else None


def unwrapped(tree: Tree) -> Tree:
    while tree.label in WRAPPERS and len(tree.children) == 1 and isinstance(tree.children[0], Tree):
        tree = tree.children[0]
    return tree if tree.label else Tree("ROOT", tree.children)


def tree_files(path: Path) -> list[Path]:
    """One file, or every file in a folder and the folders in it."""
    if not path.is_dir():
        return [path]
    found = (f for f in sorted(path.rglob("*")) if not f.name.upper().startswith(_NO_TREES))
    visible = (f for f in found if not any(map(is_litter, map(Path, f.relative_to(path).parts))))
    if files := list(filter(Path.is_file, visible)):
        return files
    raise InputError(f"{path} holds no file of trees. Give the file, or the folder that has them.")


def with_words(entries: list[Entry]) -> list[Entry]:
    if worded := [entry for entry in entries if entry.tree.children]:
        return worded
    raise fault(entries[0].file, 0, f"No tree here has a word. A tree looks like {_EXAMPLE}")


def read_treebank(path: Path) -> list[Entry]:
    return with_words([e for f in tree_files(path) for e in read_entries(str(f), read_text(f))])
