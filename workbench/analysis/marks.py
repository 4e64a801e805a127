"""The team's thumbs and pinned parses, checked against a grammar."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

from workbench.engine.forest import Forest
from workbench.engine.parser import Parser, parser_of
from workbench.grammar.model import Grammar, Production, Rule
from workbench.grammar.tree import Tree
from workbench.support.limits import MAX_SENTENCE_WORDS
from workbench.team.folder import Team

_TIE = 1e-9
_MOST_TWINS_TRIED = 200
State = Literal["wins", "loses", "inseparable", "impossible"]


@dataclass(frozen=True, eq=False)
class Thumbs:
    """The marks, checked against one grammar."""

    team: Team
    marks: Mapping[str, bool]

    @cached_property
    def generated(self) -> dict[str, bool]:
        """For each marked sentence, whether S1 generates it now."""
        split = {text: tuple(text.split()) for text in self.marks}
        fitting = {t: words for t, words in split.items() if len(words) <= MAX_SENTENCE_WORDS}
        return dict(zip(fitting, parser_of(self.team.s1).parses([*fitting.values()]), strict=True))

    @cached_property
    def still_generated(self) -> list[str]:
        return [text for text, parses in self.generated.items() if parses and not self.marks[text]]

    @cached_property
    def lost(self) -> list[str]:
        return [text for text, parses in self.generated.items() if self.marks[text] and not parses]


class PinStatus(NamedTuple):
    """How a pinned parse stands against the others."""

    state: State
    rival: Tree | None = None
    """The best other parse."""
    lead: float = math.inf
    """In bits, over the rival."""


def rule_counts(tree: Tree) -> Counter[Production]:
    return Counter(node.production for node in tree.nodes())


def _has_twin(parser: Parser, pin: Tree) -> bool:
    """Whether another parse has the same rule counts, and so ties under any weights."""
    counts = rule_counts(pin)
    own_rules = Parser(replace(parser.pcfg.grammar, rules=tuple(Rule(*p, 1.0) for p in counts)))
    parses = islice(Forest(own_rules.chart(pin.words())).parses(), _MOST_TWINS_TRIED)
    return any(rule_counts(tree) == counts and tree.flat() != pin.flat() for tree, _ in parses)


def pin_status(parser: Parser, pin: Tree) -> PinStatus:
    probability, counts = parser.pcfg.probability, rule_counts(pin)
    if pin.label != parser.pcfg.grammar.start or not all(map(probability.get, counts)):
        return PinStatus("impossible")
    own = sum(count * math.log2(probability[each]) for each, count in counts.items())
    others = (p for p in Forest(parser.chart(pin.words())).parses() if p.tree.flat() != pin.flat())
    rival = next(others, None)
    if rival is None:
        return PinStatus("wins")
    lead = own - rival.log2_prob
    state: State = "wins" if lead > _TIE else "inseparable" if _has_twin(parser, pin) else "loses"
    return PinStatus(state, rival.tree, lead)


def check_pins(s1: Grammar, pins: Mapping[str, Tree]) -> dict[str, PinStatus]:
    return {sentence: pin_status(parser_of(s1), pin) for sentence, pin in pins.items()}
