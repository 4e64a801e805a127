"""Rules as the team wrote them: one choice of a line's shorthand, with its variables left in."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from workbench.coach.faults import Fault
from workbench.grammar.model import Place, Production, RuleLine, show_production
from workbench.grammar.parameters import split_symbol
from workbench.grammar.read.lines import parse_line
from workbench.grammar.tree import Tree, child_spans
from workbench.team.folder import Team


class WrittenRule(NamedTuple):
    """Duplicate lines are one written rule."""

    lhs: str
    rhs: tuple[str, ...]

    def __str__(self) -> str:
        return show_production(self)

    def having(self, children: Mapping[int, str]) -> "WrittenRule":
        return self._replace(rhs=tuple(children.get(at, old) for at, old in enumerate(self.rhs)))


Slot = tuple[WrittenRule, int]
"""One place in one rule."""


class WrittenRules:
    """Those of one team's S1."""

    def __init__(self, team: Team) -> None:
        self.team = team
        self.places: dict[WrittenRule, list[Place]] = defaultdict(list)
        self.of: dict[Production, WrittenRule] = {}
        for place, rules in team.s1.by_line.items():
            line = self.line(place)
            written = {tuple(map(self.family, rhs)): rhs for rhs in line.expansions}
            for rule in rules:
                is_plain = rule.rhs in line.expansions
                rhs = rule.rhs if is_plain else written[tuple(map(self.family, rule.rhs))]
                self.of.setdefault(rule.production, WrittenRule(line.lhs, rhs))
            for rhs in dict.fromkeys(line.expansions):
                self.places[WrittenRule(line.lhs, rhs)].append(place)
        self.all = list(dict.fromkeys(self.of.values()))

    def line(self, place: Place) -> RuleLine:
        parsed = parse_line(self.team.lines[place[0]][place[1] - 1])
        assert isinstance(parsed, RuleLine)
        return parsed

    def family(self, symbol: str) -> str:
        """`NP[sg]` and `NP[?n]` are both `NP[]`, where the folder has variables."""
        name, values = split_symbol(symbol) if self.team.reading.variables else (symbol, ())
        return f"{name}[{',' * (len(values) - 1)}]" if values else symbol

    def weight(self, rule: WrittenRule) -> float:
        return sum(line.weight / len(line.expansions) for line in map(self.line, self.places[rule]))

    def same_place(self, rule: WrittenRule, at: int, *, exactly: bool = False) -> list[Slot]:
        """One symbol of a line stands in several of its rules.

        `exactly` tells those with an optional part after it from those without, as in V (NP).
        """
        token, nth = rule.rhs[at], rule.rhs[:at].count(rule.rhs[at])
        sides = sorted(self.line(self.places[rule][0]).expansions, key=len, reverse=True)
        places = ([n for n, t in enumerate(rhs) if t == token][nth : nth + 1] for rhs in sides)
        slots = [
            (WrittenRule(rule.lhs, r), own[0]) for r, own in zip(sides, places, strict=True) if own
        ]
        follows = [each.rhs[n + 1 : n + 2] for each, n in (*slots, (rule, at))]
        alike = ((each == follows[0]) == (follows[-1] == follows[0]) for each in follows)
        return list(compress(slots, alike)) if exactly else slots

    def label(self, rule: WrittenRule) -> str:
        file, line = self.places[rule][0]
        return f"{rule} ({file}:{line})"

    @cached_property
    def by_family(self) -> dict[str, list[WrittenRule]]:
        grouped = defaultdict(list)
        for rule in self.all:
            grouped[self.family(rule.lhs)].append(rule)
        return dict(grouped)

    def is_symbol(self, token: str) -> bool:
        return self.family(token) in self.by_family

    def is_word_rule(self, rule: WrittenRule) -> bool:
        return self.team.s1.tags_itself(rule) or not any(map(self.is_symbol, rule.rhs))

    def what_it_does(self, node: Tree, tree: Tree, fault: Fault) -> str:
        """What a node's line does, in the team's symbols. This is true whatever else is wrong."""
        rule, spans = self.of[node.production], child_spans(node, tree.spans())
        file, line = self.places[rule][0]
        names = [f"any {token}" if self.is_symbol(token) else f'"{token}"' for token in rule.rhs]
        near = [
            at for at, (a, b) in enumerate(spans) if any(a < d and c < b for c, d in fault.parts)
        ]
        own = next((at for at in near if spans[at][1] > fault.begin), near[-1] if near else 0)
        if self.is_word_rule(rule):
            does = (
                f'lists "{" ".join(rule.rhs)}" under {rule.lhs}'
                if rule.rhs
                else f"lets {rule.lhs} be empty"
            )
        elif len(rule.rhs) == 1:
            does = f"lets {names[0]} stand alone as {rule.lhs}"
        elif len(near) > 1:
            does = f"lets {names[own if own > near[0] else near[-1]]} follow {names[near[0]]}"
        else:
            does = f"lets {names[own]} stand there"
        return f"Line {line} of {file} {does}."
