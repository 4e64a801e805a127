"""Rules as the team wrote them: one choice of a line's shorthand, with its variables left in."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from workbench.edit.patch import Patch, Place
from workbench.engine.pcfg import Ints, pcfg_of
from workbench.grammar.model import Production, Rule, RuleLine, show_production
from workbench.grammar.parameters import VARIABLE, split_symbol
from workbench.grammar.read.lines import fields, parse_line
from workbench.grammar.writing import is_valid_symbol, with_weight
from workbench.support.errors import InputError
from workbench.team.folder import Team


class Shape(NamedTuple):
    """A left side and a right side, as written. Duplicate lines have the same shape."""

    lhs: str
    rhs: tuple[str, ...]

    def __str__(self) -> str:
        return show_production(self)


class Rewritten(NamedTuple):
    """What a shape becomes. `factor` multiplies its weight."""

    lhs: str
    rhs: tuple[str, ...]
    factor: float = 1.0


class Shapes:
    """The shapes of one team's S1."""

    def __init__(self, team: Team) -> None:
        self.team = team
        self.places: dict[Shape, list[Place]] = defaultdict(list)
        self.of: dict[Production, Shape] = {}
        for place, rules in team.s1.by_line.items():
            line = self.line(place)
            written = {tuple(map(self.family, rhs)): rhs for rhs in line.expansions}
            for rule in rules:
                rhs = (
                    rule.rhs
                    if rule.rhs in line.expansions
                    else written[tuple(map(self.family, rule.rhs))]
                )
                self.of.setdefault(rule.production, Shape(line.lhs, rhs))
            for rhs in dict.fromkeys(line.expansions):
                self.places[Shape(line.lhs, rhs)].append(place)
        self.all = list(dict.fromkeys(self.of.values()))
        self.index = {shape: at for at, shape in enumerate(self.all)}

    def line(self, place: Place) -> RuleLine:
        parsed = parse_line(self.team.lines[place[0]][place[1] - 1])
        assert isinstance(parsed, RuleLine)
        return parsed

    def family(self, symbol: str) -> str:
        """`NP[sg]` and `NP[?n]` are both `NP[]`, where the folder has variables."""
        name, values = split_symbol(symbol) if self.team.reading.variables else (symbol, ())
        return f"{name}[{',' * (len(values) - 1)}]" if values else symbol

    def rule(self, shape: Shape) -> Rule:
        """Something that has the shape's place."""
        return Rule(*shape, 1.0, *self.places[shape][0])

    def label(self, shape: Shape) -> str:
        return f"{shape} ({self.rule(shape).place})"

    @cached_property
    def numbers(self) -> Ints:
        """For each production of S1, its shape's index in `all`."""
        return np.array(
            [self.index[self.of[each]] for each in pcfg_of(self.team.s1).productions], np.int64
        )

    @cached_property
    def by_family(self) -> dict[str, list[Shape]]:
        grouped = defaultdict(list)
        for shape in self.all:
            grouped[self.family(shape.lhs)].append(shape)
        return dict(grouped)

    @cached_property
    def slots(self) -> dict[str, list[tuple[Shape, int]]]:
        """Where each family is used."""
        found = defaultdict(list)
        for shape in self.all:
            for at, token in enumerate(() if self.is_word_rule(shape) else shape.rhs):
                found[self.family(token)].append((shape, at))
        return found

    def is_symbol(self, token: str) -> bool:
        return self.family(token) in self.by_family

    def is_word_rule(self, shape: Shape) -> bool:
        return self.team.s1.tags_itself(shape) or not any(map(self.is_symbol, shape.rhs))

    def same_place(self, shape: Shape, position: int) -> list[tuple[Shape, int]]:
        """One symbol of a line with shorthand stands in several of its rules."""
        place, token = self.places[shape][0], shape.rhs[position]
        written = [field.text for field in fields(self.team.lines[place[0]][place[1] - 1])[2:]]
        others = (
            Shape(shape.lhs, rhs)
            for rhs in self.line(place).expansions
            if written.count(token) == 1
        )
        found = [
            (each, each.rhs.index(token))
            for each in others
            if token in each.rhs and each in self.index
        ]
        return list(dict.fromkeys([(shape, position), *found]))

    def rewrite(self, patch: Patch, changes: Mapping[Shape, Sequence[Rewritten]]) -> None:
        """Each line changes in place if it can. If not, it becomes as few lines as will do."""
        for place in dict.fromkeys(place for shape in changes for place in self.places[shape]):
            line, text = self.line(place), patch.text(place)
            shapes = [Shape(line.lhs, rhs) for rhs in line.expansions]
            new = [changes.get(shape, [Rewritten(*shape)]) for shape in shapes]
            in_place = _in_place(text, line, shapes, new)
            patch.replace(place, [in_place] if in_place else _regrouped(patch, place, line, new))


def _in_place(
    text: str, line: RuleLine, shapes: Sequence[Shape], new: Sequence[Sequence[Rewritten]]
) -> str:
    if (
        any(len(each) != 1 for each in new)
        or len({(each[0].lhs, each[0].factor) for each in new}) != 1
    ):
        return ""
    lhs, rhs, factor = new[0][0]
    weight, old_lhs, *tokens = fields(text)
    if shapes[1:] or len(tokens) != len(rhs):
        pairs = {
            pair
            for old, each in zip(shapes, new, strict=True)
            for pair in zip(old.rhs, each[0].rhs, strict=True)
        }
        if len(dict(pairs)) < len(pairs):
            return ""
        rhs = tuple(dict(pairs).get(token.text, token.text) for token in tokens)
    for field, token in reversed(list(zip(tokens, rhs, strict=True))):
        text = text[: field.start] + token + text[field.end :]
    if not line.arrow and _needs_arrow(lhs, rhs):
        after = tokens[0].start if tokens else old_lhs.end
        text = f"{text[:after]}{'-> ' if tokens else ' -> e'}{text[after:]}"
    text = text[: old_lhs.start] + lhs + text[old_lhs.end :]
    return text if factor == 1 else with_weight(text, float(weight.text) * factor, 2)


def _needs_arrow(lhs: str, rhs: Sequence[str]) -> bool:
    needed = bool(VARIABLE.search(" ".join([lhs, *rhs])))
    if needed and (odd := [s for s in rhs if not is_valid_symbol(s) and s[:1] != "{"]):
        raise InputError(
            f"{odd[0]} cannot stand in a line with variables. Give it a tag of its own."
        )
    return needed


def _regrouped(
    patch: Patch, place: Place, line: RuleLine, new: Sequence[Sequence[Rewritten]]
) -> list[str]:
    groups: dict[tuple[str, float], list[tuple[str, ...]]] = defaultdict(list)
    for lhs, rhs, factor in chain(*new):
        groups[lhs, factor].append(rhs)
    comment, lines = patch.text(place).partition("#")[2].strip(), list[str]()
    for (lhs, factor), sides in groups.items():
        weight = line.weight * factor * len(sides) / len(line.expansions)
        arrow = bool(sides[1:]) or _needs_arrow(lhs, sides[0])
        lines.append(
            patch.formatted(
                place, weight, lhs, _shorthand(sides), arrow=arrow, comment="" if lines else comment
            )
        )
    return lines or [f"# {patch.text(place)}"]


def _with_optional_parts(sides: Sequence[tuple[str, ...]]) -> str:
    """As in V (NP) (PP), where that gives exactly these right sides."""
    longest = max(sides, key=len)
    optional = [longest[:at] + longest[at + 1 :] in sides for at in range(len(longest))]
    if 2 ** sum(optional) != len(sides):
        return ""
    parts = list(zip(longest, optional, strict=True))
    ways = product(*([(token,), ()] if may_go else [(token,)] for token, may_go in parts))
    if {tuple(chain(*way)) for way in ways} != set(sides):
        return ""
    return " ".join(f"({token})" if may_go else token for token, may_go in parts)


def _shorthand(sides: Sequence[tuple[str, ...]]) -> str:
    """Several right sides as one, with what they share written once."""
    if len(sides) == 1:
        return " ".join(sides[0])
    if all(sides) and len({rhs[-1] for rhs in sides}) == 1:
        return f"{_shorthand([rhs[:-1] for rhs in sides])} {sides[0][-1]}"
    if optional := _with_optional_parts(sides):
        return optional
    by_first: dict[tuple[str, ...], list[tuple[str, ...]]] = defaultdict(list)
    for rhs in sides:
        by_first[rhs[:1]].append(rhs[1:])
    options = [
        f"{first[0]} {_shorthand(rest)}".strip() if first else " | ".join("e" * len(rest))
        for first, rest in by_first.items()
    ]
    if len(options) == 2 and "e" in options:
        return f"({next(option for option in options if option != 'e')})"
    return options[0] if len(options) == 1 and sides[0] else f"{{{' | '.join(options)}}}"
