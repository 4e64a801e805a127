"""Finds the intended parse among many, by a few questions of the form "is this a phrase?"."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree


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
