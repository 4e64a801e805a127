"""Carries a parameter from the words up to the rules where phrases meet: the edit itself."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, product

from workbench.coach.fixes.shapes import Rewritten, Shape, Shapes
from workbench.coach.hints.symbol_names import with_values
from workbench.edit.patch import Patch
from workbench.grammar.parameters import VARIABLE, split_symbol
from workbench.team.backoff import BACKOFF_FILE

Values = frozenset[str]


@dataclass
class RulePlan:
    """What one rule does with the parameter."""

    own: Values | None = None
    """The left side's values, where they do not come from a child."""
    carriers: tuple[int, ...] = ()
    """The children whose value the left side takes."""
    agreeing: list[tuple[int, int]] = field(default_factory=list)
    allowed: dict[int, Values] = field(default_factory=dict)
    """The values that a child may have, where that is not any."""


@dataclass
class Feature:
    """A kind of value, such as number, and the variables that a team may declare for it."""

    name: str
    variables: Mapping[str, tuple[str, ...]]

    @property
    def values(self) -> tuple[str, ...]:
        return max(self.variables.values(), key=len)

    def name_for(self, observed: Collection[Values]) -> str:
        """Of the first variable that has a value for each of these."""
        names = self.name.split(" and ")
        if len(names) != len(self.variables):
            return self.name
        pairs = zip(names, self.variables.values(), strict=True)
        fitting = (name for name, own in pairs if all(each & set(own) for each in observed))
        return next(fitting, names[-1])

    def slot(self, shapes: Shapes, token: str) -> int | None:
        """Which of a symbol's parameters is this one, if it has it already."""
        declared = shapes.team.reading.variables
        for at, value in enumerate(split_symbol(token)[1] if declared else ()):
            if set(declared.get(value.rstrip("0123456789"), [value])) <= set(self.values):
                return at
        return None


class FeaturePassing:
    """Writes a plan. `ranges` has the values of each family that gains the parameter.

    `damping` multiplies the weight of each of their rules that holds its own left side.
    """

    def __init__(
        self,
        shapes: Shapes,
        feature: Feature,
        ranges: Mapping[str, Values],
        plans: Mapping[Shape, RulePlan],
        damping: float = 1.0,
    ) -> None:
        self._damping = damping
        self._shapes, self._feature, self._ranges, self._plans = shapes, feature, ranges, plans
        self._declared = dict(shapes.team.reading.variables)

    def changes(self) -> dict[str, str]:
        shapes, team = self._shapes, self._shapes.team
        touched = [
            shape
            for shape in shapes.places
            if shape in self._plans
            or any(shapes.family(t) in self._ranges for t in (shape.lhs, *shape.rhs))
        ]
        patch, hidden = Patch(team), team.backoff_symbols | self._only_for_the_backoff()
        own = [
            shape
            for shape in touched
            if shape.lhs not in hidden or shapes.family(shape.lhs) in self._ranges
        ]
        shapes.rewrite(patch, {shape: list(self._rewritten(shape)) for shape in own})
        self._serve_the_backoff(patch, hidden)
        for variable, values in self._declared.items():
            if variable not in team.reading.variables:
                name = self._feature.name_for([frozenset([value]) for value in values])
                patch.declare(variable, values, name)
        return patch.changes()

    def _only_for_the_backoff(self) -> set[str]:
        team = self._shapes.team
        return (
            team.whole.reachable() - team.s1.reachable() if team.layout.s1_files is None else set()
        )

    def _serve_the_backoff(self, patch: Patch, hidden: Collection[str]) -> None:
        """S2 goes on using the old symbols, through one line for each."""
        shapes, team = self._shapes, self._shapes.team
        s1_files = team.layout.s1_files
        outside = [
            r for r in team.whole.rules if (r.file not in s1_files if s1_files else r.lhs in hidden)
        ]
        own = {
            rule.lhs for rule in outside if shapes.family(rule.lhs) not in self._ranges or s1_files
        }
        users = {
            s: r
            for r in outside
            for s in r.rhs
            if shapes.family(s) in self._ranges and s not in own
        }
        for symbol, rule in users.items():
            place, values = (rule.file, rule.line), self._ranges[shapes.family(symbol)]
            sides = " | ".join(
                self._with(symbol, value) for value in self._feature.values if value in values
            )
            heading = f"any {symbol}" if rule.file == BACKOFF_FILE else f"any {symbol}, for S2"
            patch.add_after(
                place,
                [patch.formatted(place, 1, symbol, f"{{{sides}}}", arrow=True, comment=heading)],
            )

    def _with(self, token: str, value: str) -> str:
        name, values = split_symbol(token)
        if (slot := self._feature.slot(self._shapes, token)) is None:
            return with_values(name, (*values, value))
        return with_values(name, (*values[:slot], value, *values[slot + 1 :]))

    def _variable_for(self, values: Values, *, exactly: bool) -> str | None:
        """The narrowest variable that has these values, declared if need be."""
        offered = {
            v: own
            for v, own in self._feature.variables.items()
            if set(own) not in map(set, self._declared.values())
        }
        usable = {
            v: own for v, own in self._declared.items() if set(own) <= set(self._feature.values)
        }
        options = [*usable.items(), *offered.items()]
        fitting = [
            (v, own)
            for v, own in options
            if values == set(own) or (not exactly and values <= set(own))
        ]
        if not fitting:
            return None
        variable, own = min(fitting, key=lambda pair: len(pair[1]))
        while self._declared.setdefault(variable, own) != own:
            variable += "x"
        return variable

    def _rewritten(self, shape: Shape) -> Iterator[Rewritten]:
        shapes, plan, feature = self._shapes, self._plans.get(shape, RulePlan()), self._feature
        tokens = {
            -1: shape.lhs,
            **({} if shapes.is_word_rule(shape) else dict(enumerate(shape.rhs))),
        }
        new = {at for at, token in tokens.items() if shapes.family(token) in self._ranges}
        groups = {at: {at} for at in tokens}
        for one, other in [*((-1, at) for at in plan.carriers), *plan.agreeing]:
            joined = groups[one] | groups[other]
            groups |= dict.fromkeys(joined, joined)
        used = set(VARIABLE.findall(" ".join(tokens.values())))
        choices, replaced = [], dict[str, str]()
        for group in map(sorted, {frozenset(each): None for each in groups.values()}):
            written = [
                split_symbol(tokens[at])[1][slot]
                for at in group
                if at not in new and (slot := feature.slot(shapes, tokens[at])) is not None
            ]
            if written:  # The group has a variable or a value already, and the others take it.
                first = min(written, key=lambda value: value[0] == "?")
                replaced |= {value: first for value in written if value[0] == "?"}
                limit = plan.allowed.get(group[0]) if len(group) == 1 and first[0] == "?" else None
                if not limit or " ".join(tokens.values()).count(first) > 1:
                    choices.append((group, [first]))
                    continue
            elif new.isdisjoint(group):
                continue
            ranges = [self._ranges[shapes.family(tokens[at])] for at in group if at in new]
            limits = [plan.allowed[at] for at in group if at in plan.allowed]
            limits += [plan.own] if -1 in group and plan.own else []
            values = frozenset.intersection(*ranges, *limits) or frozenset.union(*ranges, *limits)
            free = all(values >= each for each in ranges[:1]) and len(ranges) > (group == [-1])
            variable = self._variable_for(values, exactly=not free) if len(values) > 1 else None
            if variable:
                numbered = (f"{variable}{n if n > 1 else ''}" for n in count(1))
                used.add(variable := next(each for each in numbered if each not in used))
            choices.append(
                (group, [variable] if variable else [v for v in feature.values if v in values])
            )
        splitting = [len(options) for group, options in choices if -1 not in group]
        recurs = -1 in new and shapes.family(shape.lhs) in map(shapes.family, shape.rhs)
        factor = (self._damping if recurs else 1) / math.prod(splitting)
        for picked in product(*(options for _, options in choices)):
            done = {
                at: VARIABLE.sub(lambda v: replaced.get(v[0], v[0]), token)
                for at, token in tokens.items()
            }
            for (group, _), value in zip(choices, picked, strict=True):
                done |= {
                    at: self._with(done[at], value)
                    for at in group
                    if at in new or feature.slot(shapes, done[at]) is not None
                }
            rhs = tuple(done.get(at, token) for at, token in enumerate(shape.rhs))
            yield Rewritten(done[-1], rhs, factor)
