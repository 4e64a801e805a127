"""A sentence's best parses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, overload

from workbench.analysis.scores import finite
from workbench.grammar.model import Grammar
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.render.dependencies import arcs, conllu
from workbench.render.heads import Dependency, HeadRules, Heads
from workbench.render.latex import latex
from workbench.render.svg import svg
from workbench.team.folder import Team

if TYPE_CHECKING:
    from workbench.engine.forest import Forest
    from workbench.engine.parser import Parser


# How a notebook draws a tree. It is set here, because the model knows nothing of pictures.
Tree._repr_svg_ = lambda tree: svg([tree])  # type: ignore[attr-defined]


@dataclass(frozen=True, eq=False)
class Parse:
    """A tree and its probability. In a notebook it draws itself."""

    tree: Tree
    log2_prob: float
    uses_backoff: bool
    _head_rules: HeadRules = field(repr=False)

    @property
    def probability(self) -> float:
        return 2**self.log2_prob

    @cached_property
    def heads(self) -> Heads:
        return self._head_rules.heads(self.tree)

    @property
    def dependencies(self) -> list[Dependency]:
        return self.heads.dependencies

    def svg(self, *, heads: bool = False) -> str:
        return svg([self.tree], self.heads.marked if heads else ())

    def latex(self, *, heads: bool = False) -> str:
        return latex(self.tree, self.heads.marked if heads else ())

    def conllu(self, sentence_id: str = "1") -> str:
        return conllu(self.tree.words(), self.dependencies, sentence_id)

    def arcs(self) -> str:
        return "\n".join(arcs(self.heads).lines())

    def as_json(self) -> dict[str, Any]:
        return {
            "tree": self.tree.penn(),
            "probability": finite(self.probability),
            "log2_prob": finite(self.log2_prob),
            "uses_backoff": self.uses_backoff,
            "dependencies": [each._asdict() for each in self.dependencies],
        }

    def _repr_svg_(self) -> str:
        return self.svg()


@dataclass(frozen=True, eq=False)
class Parses(Sequence[Parse]):
    """The parses that were asked for, best first. It is empty, and false, if there is none."""

    words: Words
    log2_prob: float
    """Of the sentence: the sum over all its parses."""
    parses: tuple[Parse, ...]
    _forest: "Forest | None" = field(repr=False)
    _start: str | None = field(repr=False)

    @overload
    def __getitem__(self, index: int) -> Parse: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Parse]: ...
    def __getitem__(self, index: int | slice) -> Parse | Sequence[Parse]:
        return self.parses[index]

    def __len__(self) -> int:
        return len(self.parses)

    @property
    def probability(self) -> float:
        return 2**self.log2_prob

    @cached_property
    def total(self) -> int | float | None:
        """How many parses there are: a number, infinity, or None for too many to count."""
        from workbench.engine.ambiguity import count_parses

        if not self.parses:
            return 0
        return count_parses(self._forest.chart, self._start) if self._forest else None

    def as_json(self) -> dict[str, Any]:
        countable = self.total is not None and self.total != math.inf and self.total < 1e300
        return {
            "sentence": " ".join(self.words),
            "probability": finite(self.probability),
            "log2_prob": finite(self.log2_prob),
            "total": self.total if countable else None,
            "parses": [each.as_json() for each in self.parses],
        }

    def _repr_svg_(self) -> str | None:
        return svg([each.tree for each in self.parses]) if self.parses else None


def parser_for(team: Team, grammar: Grammar) -> "Parser":
    """For the team's S1 or its whole grammar. A treebank's takes unseen words too."""
    if team.layout.treebank:
        from workbench.treebank.unseen import open_parser_of

        return open_parser_of(grammar)
    from workbench.engine.parser import parser_of

    return parser_of(grammar)


def best_parses(team: Team, grammar: Grammar, words: Words, most: int, start: str | None) -> Parses:
    from workbench.engine.forest import Forest
    from workbench.treebank.annotation import plain, rooted_at

    if team.layout.treebank and start and (rooted := rooted_at(grammar, start)):
        grammar, start = rooted, None
    parser = parser_for(team, grammar)
    root = parser.pcfg.symbol_id(start or grammar.start)
    forest = Forest(parser.chart(words, every_phrase=start is not None))
    backoff = team.backoff.symbols
    parses = tuple(
        Parse(
            plain(tree) if team.layout.treebank else tree,
            log2_prob,
            any(n.label in backoff for n in tree.nodes()),
            team.head_rules,
        )
        for tree, log2_prob in islice(forest.parses(start), most)
    )
    return Parses(words, forest.chart.score(root, 0, len(words)).log2_prob, parses, forest, start)


def model_parses(words: Words, tree: Tree | None) -> Parses:
    """A model ranks trees by a score, so its probabilities are not numbers."""
    heads = HeadRules(Grammar((), ""))
    return Parses(
        words, math.nan, (Parse(tree, math.nan, False, heads),) if tree else (), None, None
    )
