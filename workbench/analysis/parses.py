"""A sentence's parses: their phrases, how two differ, and questions that tell them apart."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from workbench.analysis.marks import rule_counts
from workbench.engine.ambiguity import count_parses
from workbench.engine.chart import Score
from workbench.engine.forest import Forest
from workbench.engine.parser import Parser, parser_of
from workbench.grammar.model import Production, show_production
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.support.errors import InputError
from workbench.support.limits import MAX_EXPLAINED_WORDS, MAX_TABLE_ENTRIES
from workbench.team.folder import Team

_SAME_RULES = "The same rules as parse 1, in other places."


def describe_count(count: int | float | None) -> str:
    if count is None:
        return "too many to count"
    if count == math.inf:
        return "infinitely many"
    return f"{count:,}" if count < 10**12 else f"about 10^{round(math.log10(count))}"


def rule_difference(tree: Tree, other: Tree) -> tuple[list[Production], list[Production]]:
    """The rules that `tree` uses more often than `other`, and those that it uses less often."""
    own, others = rule_counts(tree), rule_counts(other)
    return list(own - others), list(others - own)


class PhraseChart:
    """Every phrase that S1's rules find in some words, whether or not a sentence can use it."""

    def __init__(self, team: Team, words: Words, parser: Parser | None = None) -> None:
        if len(words) > MAX_EXPLAINED_WORDS:
            raise InputError(
                f"Charts and explanations are limited to {MAX_EXPLAINED_WORDS} words, and this "
                f"sentence has {len(words):,}. Try a part of it."
            )
        self.words = words
        self._hidden = team.backoff_symbols
        self.chart = (parser or parser_of(team.s1)).chart(words, every_phrase=True)
        self.forest = Forest(self.chart)

    def require_few(self) -> None:
        """Before they are all listed."""
        if (size := self.chart.phrase_count) > MAX_TABLE_ENTRIES:
            raise InputError(
                f"S1 finds {size:,} phrases in these {len(self.words)} words, and a chart can show "
                f"{MAX_TABLE_ENTRIES:,} at most. Try a part of the sentence."
            )

    def spans(self) -> list[tuple[int, int]]:
        """Shortest first."""
        size = len(self.words)
        return [(at, at + n) for n in range(1, size + 1) for at in range(size - n + 1)]

    def tree(self, symbol: str, begin: int, end: int) -> Tree:
        return next(self.forest.parses(symbol, (begin, end))).tree

    def symbols(self, begin: int, end: int) -> dict[str, Score]:
        found = self.chart.symbols(begin, end)
        return {symbol: score for symbol, score in found.items() if symbol not in self._hidden}


@dataclass(frozen=True)
class Inspection:
    """A tree, and the lines that go above it."""

    tree: Tree | None
    in_s1: bool
    rank: int = 0
    """From 1, or 0 for a tree as it was sampled."""
    headline: str = ""
    difference: list[str] = field(default_factory=list)
    has_others: bool = False

    @property
    def ties_with_the_best(self) -> bool:
        return self.difference == [_SAME_RULES]


def inspect(
    team: Team,
    words: Words,
    rank: int,
    sampled: Tree | None = None,
    symbol: str | None = None,
) -> Inspection:
    """S1's parses come first. Only where it has none are the whole grammar's shown."""
    for grammar in dict.fromkeys([team.s1, team.whole]):
        if symbol and symbol not in grammar.nonterminals:
            continue
        forest = Forest(parser_of(grammar).chart(words, every_phrase=symbol is not None))
        if parses := list(islice(forest.parses(symbol), max(1, rank))):
            break
    else:
        return Inspection(
            sampled, False, headline="The grammar has changed since this was sampled."
        )
    in_s1 = grammar is team.s1
    total = count_parses(forest.chart, symbol) if len(words) <= 2 * MAX_EXPLAINED_WORDS else None
    difference = []
    if sampled and not rank:
        tree = sampled
        headline = (
            "The only parse" if total == 1 else f"As sampled. Parses: {describe_count(total)}"
        )
    else:
        rank, tree = len(parses), parses[-1].tree
        headline = "The only parse" if total == 1 else f"Parse {rank} of {describe_count(total)}"
        headline += f", {-parses[-1].log2_prob:.1f} bits" + ("" if in_s1 else ", by S2")
        if rank > 1:
            own, best = (
                "; ".join(map(show_production, r)) for r in rule_difference(tree, parses[0].tree)
            )
            sides = {"Only here": own, "Only in parse 1": best}
            difference = [f"{side}: {rules}" for side, rules in sides.items() if rules]
            difference = difference or [_SAME_RULES]
    return Inspection(tree, in_s1, rank, headline, difference, total != 1)


class Claim(NamedTuple):
    """That some words are a phrase, or with a label, a phrase of that kind."""

    begin: int
    end: int
    label: str = ""

    def question(self, words: Words) -> str:
        inside = " ".join(words[self.begin : self.end])
        shown = " ".join([*words[: self.begin], f"[ {inside} ]", *words[self.end :]])
        return f'{shown}\n\nIs "{inside}" {f"a {self.label}" if self.label else "a phrase"} here?'


def claims_of(tree: Tree) -> set[Claim]:
    spans = tree.spans()
    labelled = {Claim(*span, node.label) for node, span in spans.items() if span[0] < span[1]}
    return labelled | {Claim(begin, end) for begin, end, _ in labelled if end - begin > 1}


def best_question(parses: Sequence[set[Claim]]) -> Claim | None:
    """The one that most nearly halves the parses. Brackets are settled before labels."""
    counts = Counter(claim for claims in parses for claim in claims)
    open_claims = sorted(claim for claim, count in counts.items() if count < len(parses))
    return min(
        open_claims,
        key=lambda c: (bool(c.label), abs(2 * counts[c] - len(parses)), c.end - c.begin),
        default=None,
    )
