"""The second rung of help: a sentence taken apart on toy words, and its rules with blanks."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, cycle
from typing import NamedTuple

from workbench.coach.edition import example_wording
from workbench.coach.hints.symbol_matches import find_matches
from workbench.coach.hints.symbol_names import NameTaken, SymbolNames
from workbench.coach.lessons import Lesson, lesson_for
from workbench.coach.textbook import Construction, Textbook
from workbench.coach.trial import Situation
from workbench.edit.patch import Patch
from workbench.grammar.model import Grammar
from workbench.grammar.notation import BLANK
from workbench.grammar.parameters import VARIABLE, base_name, split_symbol, with_values
from workbench.grammar.tree import Tree
from workbench.grammar.writing import append_lines
from workbench.support.wording import listed
from workbench.team.folder import Team

_COMMENT_WIDTH = 60


class Shape(NamedTuple):
    """One rule with blanks, and what goes in each."""

    line: str
    builds: str
    """What the left side is, and its words in the example."""
    parts: list[tuple[str, str]]
    """For each blank: its words in the example, and what they are."""
    agreement: str


class WorkedExample(NamedTuple):
    """Outermost rule first."""

    sentence: str
    shapes: list[Shape]
    lesson: Lesson | None

    def changes(self, team: Team) -> dict[str, str]:
        """The shapes at the end of S1's file, each under a comment that names its parts."""
        file, lines = Patch(team).own_rules(lexical=False)[0].file, [""]
        for shape in self.shapes:
            parts = textwrap.wrap(" + ".join(what for _, what in shape.parts), _COMMENT_WIDTH)
            lines += [*(f"# {part}" for part in parts), shape.line]
        return {file: append_lines(team.texts[file], lines)}


def in_plain_words(symbol: str) -> str:
    """For a symbol of the English textbook."""
    return example_wording()["symbols"].get(symbol, symbol)


def _builds_phrases(s1: Grammar, symbol: str) -> bool:
    below = s1.reachable(symbol) - s1.tags
    return any(rule.rhs[1:] for lhs in below for rule in s1.by_lhs.get(lhs, ()))


class _Worker:
    """For the textbook's tree of one sentence."""

    def __init__(self, situation: Situation, book: Textbook, tree: Tree) -> None:
        self._book, self._tree = book, tree
        self.is_english = bool(situation.referee and situation.referee.is_english)
        self._wording = example_wording() if self.is_english else defaultdict(dict)
        # A class of verbs has the words of a phrase with a gap, and is no place for its rules.
        s1 = situation.team.s1
        matches = [m for m in find_matches(situation.team, book) if _builds_phrases(s1, m.symbol)]
        self._names = SymbolNames(situation.team, book, matches, matches)
        toys = {tag: cycle(words) for tag, words in self._wording["toys"].items()}
        self._toys = {node: next(toys[node.label]) for node in tree.nodes() if node.label in toys}

    def in_toy_words(self, node: Tree | str) -> str:
        if isinstance(node, str):
            return node
        return self._toys.get(node) or " ".join(filter(None, map(self.in_toy_words, node.children)))

    def _own_symbol(self, label: str) -> str | None:
        name, values = split_symbol(label)
        family = self._names.families.get(name)
        return family.members.get(values) if family else None

    def with_ways_in(self, nodes: Sequence[Tree]) -> list[Tree]:
        """With the support that brings in a symbol which the team lacks. Each line comes once."""
        wanted, lines = set(nodes), self._book.lines_in(self._tree)
        firsts = {base_name(x.parsed.lhs): x.construction for x in reversed(self._book.lines)}
        for node, line in reversed(lines.items()):
            below = {
                base_name(c.label) for c in node.children if isinstance(c, Tree) and c in wanted
            }
            lacking = below - self._names.families.keys()
            if line.is_support and any(firsts.get(name) is line.construction for name in lacking):
                wanted.add(node)
        chosen = {line: node for node, line in reversed(lines.items()) if node in wanted}
        return [node for node in lines if node in chosen.values()]

    def _left_side(self, label: str) -> str:
        name, values = split_symbol(label)
        try:
            return self._own_symbol(label) or with_values(self._names.family(name).name, values)
        except NameTaken:
            return BLANK

    def _described(self, label: str) -> str:
        name, values = split_symbol(label)
        what = self._wording["symbols"].get(name) or self._book.glossary.get(name, name)
        return ", ".join([what, *(self._wording["values"].get(value, value) for value in values)])

    def shape(self, node: Tree) -> Shape:
        phrases = [child for child in node.children if isinstance(child, Tree)]
        right = [c if isinstance(c, str) and phrases else BLANK for c in node.children]
        parts = [(self.in_toy_words(child), self._described(child.label)) for child in phrases]
        line = f"1 {self._left_side(node.label)} -> {' '.join(right)}"
        builds = f'"{self.in_toy_words(node)}" is {self._described(base_name(node.label))}'
        words = [(word, f'the word "{word}"') for word in node.words()]
        return Shape(line, builds, parts or words, self._agreement(node))

    def _agreement(self, node: Tree) -> str:
        """Which parts share a variable in the textbook's line."""
        names = [base_name(name) for name in node.production[1]]
        written = self._book.line_of[node.production].parsed.expansions
        tokens = next(rhs for rhs in written if [*map(base_name, rhs)] == names)
        uses = Counter(VARIABLE.findall(" ".join(tokens)))
        agreeing = [
            f'"{self.in_toy_words(child)}"'
            for token, child in zip(tokens, node.children, strict=True)
            if any(uses[variable] > 1 for variable in VARIABLE.findall(token))
        ]
        return f"{listed(agreeing)} have to agree." if agreeing else ""


def worked_example(
    situation: Situation, tree: Tree, construction: Construction | None
) -> WorkedExample:
    """With no construction, it is of the lowest phrase that S1 cannot build."""
    book = situation.constructions.book
    assert book
    lines = book.lines_in(tree)
    phrases = [node for node, line in lines.items() if not line.is_lexical]
    nodes = [node for node in phrases if lines[node].construction is construction]
    if not nodes:
        real = [node for node in phrases if node.children[1:]] or [*lines]
        symbols = situation.symbols_for([node.words() for node in real])
        unbuilt = [node for node, own in zip(real, symbols, strict=True) if not own]
        nodes = [min(unbuilt or real[:1], key=lambda node: len(node.words()))]
    worker = _Worker(situation, book, tree)
    written = (lines[node].parsed for node in nodes)
    tokens = " ".join(chain.from_iterable([x.lhs, *chain(*x.expansions)] for x in written))
    return WorkedExample(
        worker.in_toy_words(tree),
        [*map(worker.shape, worker.with_ways_in(nodes))],
        lesson_for(tokens) if worker.is_english else None,
    )
