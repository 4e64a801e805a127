"""The grammar that hints are read off, with its lines grouped into named constructions.

The English referee has a small, tidy one of its own. Any other referee is its own textbook.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from workbench.coach.referee import Referee, Trusted
from workbench.engine.parser import Parser
from workbench.grammar.model import Grammar, Production, Rule, RuleLine
from workbench.grammar.parameters import base_name
from workbench.grammar.read.lines import fields, parse_line
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.team import shipped
from workbench.team.folder import team_of_texts

_HEADING = re.compile(r"## (.+?) / (.+?): (.+)")
_OTHER_NAME = re.compile(r"(\w+) or else (\w+)")


@dataclass(frozen=True, eq=False)
class Construction:
    """Some of the textbook's lines, which are named and explained together."""

    group: str
    """Its heading in the checklist."""
    title: str
    explanation: str

    def __str__(self) -> str:
        return f"{self.title}: {self.explanation}."

    @property
    def label(self) -> str:
        """For a comment beside its rule."""
        return self.title[0].lower() + self.title[1:]

    @property
    def reason(self) -> str:
        """The explanation as a sentence of its own, to stand under the title."""
        return re.sub(r"\w", lambda first: first[0].upper(), self.explanation, count=1) + "."


@dataclass(frozen=True, eq=False)
class BookLine:
    """One line of the textbook, as it is written."""

    construction: Construction
    parsed: RuleLine
    comment: str
    rules: tuple[Rule, ...]
    is_lexical: bool
    is_support: bool
    """Whether other constructions use it too, as a passive uses the rule for an object."""

    @property
    def is_construction(self) -> bool:
        return not self.is_lexical and not self.is_support


@dataclass(frozen=True, eq=False)
class Textbook(Trusted):
    """A referee's grammar, as something to teach from."""

    @cached_property
    def root(self) -> str:
        return sentence_symbol(self.grammar)

    @cached_property
    def lines(self) -> list[BookLine]:
        grammar, lines, live = self.grammar, [], self.grammar.reachable(self.root)
        symbols = set(map(base_name, grammar.nonterminals))
        for file in self.source.layout.grammar_files:
            construction = None
            for number, text in enumerate(self.source.lines[file], 1):
                if heading := _HEADING.fullmatch(text):
                    construction = Construction(*heading.groups())
                parsed, rules = parse_line(text), grammar.by_line.get((file, number), [])
                if isinstance(parsed, RuleLine) and any(r.lhs in live and r.weight for r in rules):
                    code, _, comment = text.partition("#")
                    right = code[fields(text)[1].end :].strip()
                    right = right.split(maxsplit=1)[-1] if parsed.arrow else right
                    lexical = all(rule.lhs in grammar.tags for rule in rules)
                    own = construction or _unnamed_construction(
                        base_name(parsed.lhs), "" if lexical else right, comment.strip(), symbols
                    )
                    support = bool(construction) and text.startswith(" ")
                    lines.append(
                        BookLine(own, parsed, comment.strip(), (*rules,), lexical, support)
                    )
        return lines

    @cached_property
    def line_of(self) -> dict[Production, BookLine]:
        return {rule.production: line for line in reversed(self.lines) for rule in line.rules}

    @cached_property
    def _tag_names(self) -> set[str]:
        phrasal = {base_name(s) for s in self.grammar.nonterminals if s not in self.grammar.tags}
        return set(map(base_name, self.grammar.tags)) - phrasal

    @cached_property
    def other_names(self) -> dict[str, str]:
        """For a symbol whose name a team uses for something else."""
        own = {name: f"{name}Phrase" for name in map(base_name, self.grammar.by_lhs)}
        return own | dict(_OTHER_NAME.findall("\n".join(self.source.texts.values())))

    def is_tag(self, token: str) -> bool:
        return base_name(token) in self._tag_names

    def constructions_in(
        self, sentences: Sequence[Words], parser: Parser
    ) -> list[list[Construction]]:
        """For each sentence's best parse, lowest first."""
        trees = parser.best_parses(sentences)
        lines = [*map(self.line_of.get, trees.pcfg.productions)]
        own = [line.construction if line and line.is_construction else None for line in lines]
        used = [*map(own.__getitem__, trees.production.tolist())]
        ends = pairwise(trees.offsets.tolist())
        return [[*filter(None, dict.fromkeys(used[begin:end][::-1]))] for begin, end in ends]

    def lines_in(self, tree: Tree) -> dict[Tree, BookLine]:
        """For each node that has words, outermost first."""
        nodes = (node for node in tree.nodes() if node.production in self.line_of and node.words())
        return {node: self.line_of[node.production] for node in nodes}

    def bracket(self, words: Words, parser: Parser) -> Tree | None:
        tree = parser.best_parses([words]).tree(0)
        while tree and tree.label != self.root:
            tree = next(child for child in tree.children if isinstance(child, Tree))
        return tree


def sentence_symbol(grammar: Grammar) -> str:
    """The start symbol, or the one symbol that it chooses, as START chooses S1."""
    chosen = {rule.rhs for rule in grammar.by_lhs.get(grammar.start, ())}
    match list(chosen):
        case [(only,)] if only in grammar.by_lhs and only not in grammar.tags:
            return only
    return grammar.start


def _unnamed_construction(name: str, right: str, comment: str, symbols: set[str]) -> Construction:
    """`right` is the line's right side, or nothing for a line of words."""
    names = (base_name(t) if base_name(t) in symbols else f'"{t}"' for t in right.split())
    made_of = f"it can be {', then '.join(names)}" if right else "a class of words"
    if re.search("[({]", right):
        plain = re.sub(r"\[.*?]", "", right)
        made_of = f"it can be {plain} where ( ) is optional and {{ | }} is a choice"
    title = f"A way to build {name}" if right else f"Words for {name}"
    return Construction(name, title, f"{made_of} ({comment})" if comment else made_of)


@lru_cache(maxsize=2)
def textbook_of(referee: Referee) -> Textbook:
    if not referee.is_english:
        return Textbook(referee.source)
    texts, edition = shipped.grammar_texts("textbook"), referee.edition
    carried = edition.grammar_texts(texts) if edition else texts
    return Textbook(team_of_texts(carried), edition=edition)
