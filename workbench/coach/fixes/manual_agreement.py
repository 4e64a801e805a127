"""Plans "make agree" from words that the team has sorted into classes itself."""

from collections.abc import Iterator, Mapping, Sequence

from workbench.coach.fixes.features import Feature, FeaturePassing, RulePlan, Values
from workbench.coach.fixes.shapes import Shape, Shapes
from workbench.support.errors import InputError
from workbench.support.graphs import reachable


class HandAgreement:
    """For some children of one rule."""

    def __init__(self, shapes: Shapes, rule: Shape, positions: Sequence[int]) -> None:
        self._shapes, self._rule, self._positions = shapes, rule, positions
        self._seeds = [shapes.family(rule.rhs[at]) for at in positions]

    def _below(self, family: str) -> list[str]:
        own = self._shapes.by_family[family]
        symbols = (t for shape in own if not self._shapes.is_word_rule(shape) for t in shape.rhs)
        return [self._shapes.family(token) for token in symbols if self._shapes.is_symbol(token)]

    def _own(self, seed: str) -> set[str]:
        """The symbols under a child that hold none of the children again, as a PP holds an NP."""
        stops = {*self._seeds, self._shapes.family(self._rule.lhs)}

        def inward(family: str) -> list[str]:
            inside = (each for each in self._below(family) if each not in stops)
            return [each for each in inside if stops.isdisjoint(self._leads_with(each))]

        return reachable([seed], inward)

    def _leads_with(self, family: str) -> list[str]:
        """What every rule of a symbol has in it."""
        rules = [set(map(self._shapes.family, s.rhs)) for s in self._shapes.by_family[family]]
        return list(set.intersection(*rules))

    def _within(self, own: set[str], family: str) -> set[str]:
        return reachable([family], lambda above: [f for f in self._below(above) if f in own])

    def words(self) -> list[Shape]:
        """The word rules that the team has to sort."""
        own = set().union(*map(self._own, self._seeds))
        shapes = self._shapes
        return [
            s
            for s in shapes.all
            if shapes.family(s.lhs) in own and s.rhs and shapes.is_word_rule(s)
        ]

    def _meetings(self) -> Iterator[tuple[Shape, list[int]]]:
        """The same children in each rule of the line, as in NP V (NP)."""
        shapes, rule = self._shapes, self._rule
        chosen = {(rule.rhs[at], rule.rhs[:at].count(rule.rhs[at])) for at in self._positions}
        for rhs in dict.fromkeys(shapes.line(shapes.places[rule][0]).expansions):
            if found := [at for at, t in enumerate(rhs) if (t, rhs[:at].count(t)) in chosen]:
                yield Shape(rule.lhs, rhs), found

    def changes(self, feature: Feature, classes: Mapping[Shape, Values]) -> dict[str, str]:
        """A word that is in no class goes with every value."""
        shapes, everything = self._shapes, frozenset(feature.values)
        sorted_families = {
            shapes.family(shape.lhs) for shape, own in classes.items() if own != everything
        }
        plans, ranges = dict[Shape, RulePlan](), dict[str, Values]()
        for seed in self._seeds:
            own = self._own(seed)
            carrying = {family for family in own if self._within(own, family) & sorted_families}
            if seed not in carrying:
                raise InputError(f"No word under {seed} is sorted yet. Put some into each class.")
            for family in carrying:
                if (
                    "[" in family
                    and feature.slot(shapes, shapes.by_family[family][0].lhs) is not None
                ):
                    continue
                ranges[family] = everything
                for shape in shapes.by_family[family]:
                    inside = [at for at, t in enumerate(shape.rhs) if shapes.family(t) in carrying]
                    heads = [at for at in inside if shapes.family(shape.rhs[at]) == family][:1]
                    lexical = shapes.is_word_rule(shape)
                    plans[shape] = RulePlan(
                        classes.get(shape), () if lexical else tuple(heads or inside)
                    )
        for shape, (first, *others) in self._meetings():
            plans.setdefault(shape, RulePlan()).agreeing += [(first, other) for other in others]
        return FeaturePassing(shapes, feature, ranges, plans).changes()
