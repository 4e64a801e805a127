"""One parse of a sentence, with everything that the Tree pane says about it."""

from dataclasses import dataclass, field
from itertools import islice

from workbench.analysis.parses import describe_count, rule_difference
from workbench.engine.ambiguity import count_parses
from workbench.engine.forest import Forest
from workbench.engine.parser import parser_of
from workbench.grammar.limits import MAX_EXPLAINED_WORDS
from workbench.grammar.model import show_production
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.team.folder import Team

_SAME_RULES = "The same rules as parse 1, in other places."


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
