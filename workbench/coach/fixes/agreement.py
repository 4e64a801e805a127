"""Plans "make agree" from what the referee says of S1's phrases."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import combinations, product

import numpy as np

from workbench.coach.fixes.carrying import Carrying, Feature, RulePlan, Values
from workbench.coach.fixes.evidence import Evidence
from workbench.coach.fixes.narrowing import Candidate
from workbench.coach.fixes.shapes import Shape
from workbench.coach.referee import Referee
from workbench.coach.textbook import textbook_of
from workbench.engine.derivations import Derivations
from workbench.engine.parser import Parser
from workbench.engine.sampler import Sampler
from workbench.grammar.parameters import split_symbol
from workbench.grammar.sentences import Words
from workbench.grammar.wording import listed

_DRAWN, _LONGEST_PHRASE, _MOST_OBSERVED = 14, 7, 40
_FITS, _CARRIES = 0.3, 0.9
_MIXED = 0.87
_MOST_FAMILIES, _MOST_FEATURES = 40, 2


def features_of(referee: Referee) -> list[Feature]:
    """Its declared variables, with those whose values overlap taken as one: ?n goes with ?f."""
    groups: list[dict[str, tuple[str, ...]]] = []
    for variable, values in referee.source.reading.variables.items():
        if group := next(
            (g for g in groups if any(set(values) & set(own) for own in g.values())), None
        ):
            group |= {variable: values} if len(group) < 2 else {}
        else:
            groups.append({variable: values})
    names = (
        listed(referee.glossary.get(v, v).partition(":")[0] for v in group) for group in groups
    )
    return [Feature(name, group) for name, group in zip(names, groups, strict=True)][
        :_MOST_FEATURES
    ]


class Labeller:
    """The values that the referee gives to a phrase, as each of its families of symbols."""

    def __init__(self, referee: Referee) -> None:
        self._parsers: list[Parser] = list(
            dict.fromkeys([textbook_of(referee).parser, referee.parser])
        )
        self._rows: dict[Words, np.ndarray] = {}
        self._columns = [split_symbol(s) for p in self._parsers for s in p.pcfg.nonterminal_ids]

    def learn(self, phrases: Sequence[Words]) -> None:
        if new := [words for words in dict.fromkeys(phrases) if words not in self._rows]:
            self._rows |= zip(
                new, np.hstack([parser.labels(new) for parser in self._parsers]), strict=True
            )

    @lru_cache(maxsize=4)  # noqa: B019  A labeller lives for one search.
    def _table(self, values: tuple[str, ...]) -> tuple[list[str], np.ndarray]:
        names = list(dict.fromkeys(name for name, own in self._columns if set(own) & set(values)))
        table = np.zeros((len(self._columns), len(names), len(values)), np.float32)
        for column, (name, own) in enumerate(self._columns):
            for value in set(own) & set(values):
                table[column, names.index(name), values.index(value)] = 1
        return names, table

    def family(self, feature: Feature, phrases: Sequence[Words]) -> int | None:
        """The referee's family that most of these phrases belong to, and that tells them apart."""
        self.learn(phrases)
        rows = np.array([row for words in phrases if (row := self._rows[words]).any()])
        if not len(rows) or not self._table(feature.values)[0]:
            return None
        found = np.tensordot(rows, self._table(feature.values)[1], 1) > 0
        fits = found.any(axis=2).mean(axis=0)
        best = int((fits + 0.05 * found.any(axis=0).sum(axis=1) / len(feature.values)).argmax())
        return best if fits[best] >= _FITS else None

    def values(self, feature: Feature, family: int, words: Words) -> Values:
        found = self._rows[words] @ self._table(feature.values)[1][:, family]
        return frozenset(
            value for value, n in zip(feature.values, found.tolist(), strict=True) if n
        )


class AgreementPlanner:
    """For one feature."""

    def __init__(self, evidence: Evidence, labeller: Labeller, feature: Feature) -> None:
        self._evidence, self._labeller, self._feature = evidence, labeller, feature
        self._shapes, self._trees = evidence.shapes, evidence.trees
        self._index = {shape: at for at, shape in enumerate(self._shapes.all)}
        self._families: dict[str, int | None] = {}
        self._drawn: dict[str, dict[Shape, list[tuple[Words, dict[int, Words]]]]] = {}

    @cached_property
    def _sampler(self) -> Sampler:
        """With the weights evened out, so that a rare plural is seen too."""
        s1 = self._shapes.team.s1
        even = (
            r._replace(weight=r.weight ** (0.001 if r.lhs in s1.tags else 0.7)) for r in s1.rules
        )
        return Sampler(replace(s1, rules=tuple(even)))

    def _children(self, trees: Derivations, node: int) -> dict[int, int]:
        end = trees.offsets[trees.tree_of[node] + 1]
        below = node + np.flatnonzero(trees.parent[node:end] == node)
        return dict(zip(trees.position[below].tolist(), below.tolist(), strict=True))

    def _phrases(self, family: str) -> dict[Shape, list[tuple[Words, dict[int, Words]]]]:
        """For each rule of a family: some of its phrases, each with its children's."""
        if family not in self._drawn:
            shapes, pcfg = self._shapes, self._sampler.pcfg
            own = shapes.by_family[family]
            found = self._drawn[family] = {
                s: [(s.rhs, {})] if shapes.is_word_rule(s) else [] for s in own
            }
            instances = {
                s: np.flatnonzero(shapes.numbers == self._index[s]).tolist()
                for s in own
                if not found[s]
            }
            wanted = [
                (s, numbers[n % len(numbers)])
                for s, numbers in instances.items()
                for n in range(_DRAWN)
            ]
            starts, spines = (
                [pcfg.productions[p][0] for _, p in wanted],
                [[(p, -1)] for _, p in wanted],
            )
            drawn = self._sampler.draw(range(len(wanted)), 0, starts, spines, _LONGEST_PHRASE)
            seen = [
                (s, drawn, drawn.offsets[at])
                for at, (s, _) in enumerate(wanted)
                if drawn.exists[at]
            ]
            seen += [
                (s, self._trees, node) for s in instances for node in self._good_nodes(s)[:_DRAWN]
            ]
            for shape, trees, node in seen:
                parts = {
                    at: trees.phrase(child) for at, child in self._children(trees, node).items()
                }
                found[shape].append((trees.phrase(node), parts))
            self._labeller.learn(
                [
                    w
                    for each in found.values()
                    for top, parts in each
                    for w in (top, *parts.values())
                ]
            )
        return self._drawn[family]

    def _good_nodes(self, shape: Shape) -> list[int]:
        """Those of the sentences to keep come first."""
        evidence, tree_of = self._evidence, self._trees.tree_of
        nodes = np.flatnonzero((evidence.shape == self._index[shape]) & evidence.good[tree_of])
        order = 1 * evidence.is_sample[tree_of[nodes]] - 1 * evidence.must_keep[tree_of[nodes]]
        return list(nodes[np.argsort(order, kind="stable")][:_MOST_OBSERVED].tolist())

    def _values(self, token: str, words: Words) -> Values:
        family = self._shapes.family(token)
        if family not in self._families:
            tops = [top for own in self._phrases(family).values() for top, _ in own]
            self._families[family] = self._labeller.family(self._feature, tops)
        if (found := self._families[family]) is None:
            return frozenset()
        self._labeller.learn([words])
        return self._labeller.values(self._feature, found, words)

    def _observed(self, shape: Shape, positions: Sequence[int]) -> list[dict[int, Values]]:
        """The children's values, in good sentences."""
        rows = [
            {
                at: self._trees.phrase(c)
                for at, c in self._children(self._trees, node).items()
                if at in positions
            }
            for node in self._good_nodes(shape)
        ]
        self._labeller.learn([words for row in rows for words in row.values()])
        return [
            {at: self._values(shape.rhs[at], words) for at, words in row.items()} for row in rows
        ]

    def candidates(self, tree: int) -> Iterator[Candidate]:
        """Where the tree joins values that no good sentence does. Lowest first."""
        shapes, trees, evidence = self._shapes, self._trees, self._evidence
        for node in reversed(range(trees.offsets[tree], trees.offsets[tree + 1])):
            shape = shapes.all[evidence.shape[node]]
            children = self._children(trees, node) if len(shape.rhs) > 1 else {}
            own = {
                at: v
                for at, c in children.items()
                if (v := self._values(shape.rhs[at], trees.phrase(c)))
            }
            seen = self._observed(shape, list(own)) if own else []
            clash = next(
                (
                    (a, b)
                    for a, b in combinations(own, 2)
                    if not own[a] & own[b]
                    and _mostly(bool(r[a] & r[b]) for r in seen if r[a] and r[b])
                ),
                None,
            ) or next(
                ((at,) for at in own if _mostly(not own[at] & r[at] for r in seen if r[at])), None
            )
            if clash and any(self._is_mixed(shape.rhs[at]) for at in clash):
                names = [split_symbol(shape.rhs[at])[0] for at in clash]
                feature = self._feature.name.replace(" and ", " or ")
                title = (
                    f"Make {listed(names)} agree in"
                    if clash[1:]
                    else f"Make {names[0]} take the right"
                )
                reason = (
                    f"{shapes.label(shape)} joins phrases whatever their {feature}. A parameter "
                    "in [ ] carries it up from the words, so that the rule can ask for it."
                )
                name = self._name_of(
                    frozenset().union(
                        *(own[at] for at in clash),
                        *(r[at] for r in seen for at in clash if len(r[at]) == 1),
                    )
                )
                yield Candidate(
                    "agree",
                    f"{title} {name}",
                    reason,
                    partial(self._changes, shape, clash),
                    0.3,
                    node,
                )

    def _is_mixed(self, token: str) -> bool:
        """A symbol with one value and a few stray words needs those words gone, and no parameter."""
        tops = (top for own in self._phrases(self._shapes.family(token)).values() for top, _ in own)
        found = [values for top in tops if (values := self._values(token, top))]
        commonest = max(sum(value in values for values in found) for value in self._feature.values)
        return commonest <= _MIXED * len(found)

    def _name_of(self, values: Values) -> str:
        names = self._feature.name.split(" and ")
        fitting = (
            name
            for name, own in zip(names, self._feature.variables.values(), strict=False)
            if values <= set(own)
        )
        return next(fitting, names[-1])

    def _changes(self, meeting: Shape, positions: Sequence[int]) -> dict[str, str]:
        shapes, plans = self._shapes, dict[Shape, RulePlan]()
        ranges: dict[str, Values] = {}
        pending = [meeting.rhs[at] for at in positions]
        while pending and len(ranges) < _MOST_FAMILIES:
            family = shapes.family(token := pending.pop())
            if family in ranges or self._feature.slot(shapes, token) is not None:
                continue
            if "[" in family and family == token:  # Its brackets are only letters.
                return {}
            ranges[family] = frozenset()
            for shape, phrases in self._phrases(family).items():
                plans[shape], values = self._plan(shape, phrases)
                ranges[family] |= values
                pending += [shape.rhs[at] for at in plans[shape].carriers]
        if pending:
            return {}
        for shape in shapes.all:
            places = [at for at, token in enumerate(shape.rhs) if shapes.family(token) in ranges]
            if (places or shape == meeting) and not shapes.is_word_rule(shape):
                self._constrain(shape, plans.setdefault(shape, RulePlan()), ranges)
        return Carrying(shapes, self._feature, ranges, plans).changes()

    def _plan(
        self, shape: Shape, phrases: Sequence[tuple[Words, dict[int, Words]]]
    ) -> tuple[RulePlan, Values]:
        """Whether a rule has values of its own, or takes them from some of its children."""
        rows = [(top, parts) for words, parts in phrases if (top := self._values(shape.lhs, words))]
        values = frozenset().union(*(top for top, _ in rows))
        if len({top for top, _ in rows}) < 2:
            return RulePlan(values or None), values
        carriers = []
        for at in rows[0][1]:
            pairs = [
                (top, own) for top, parts in rows if (own := self._values(shape.rhs[at], parts[at]))
            ]
            follows = (
                sum(top <= own for top, own in pairs) >= _CARRIES * len(pairs) > 0.5 * len(rows)
            )
            if follows and not all(values <= own for _, own in pairs):
                carriers.append(at)
        return RulePlan(None if carriers else values, tuple(carriers)), values

    def _constrain(self, shape: Shape, plan: RulePlan, ranges: dict[str, Values]) -> None:
        """Allow what good sentences show, and what the referee accepts when it is put into them."""
        shapes, evidence = self._shapes, self._evidence
        places = [
            at
            for at, token in enumerate(shape.rhs)
            if shapes.is_symbol(token)
            and (shapes.family(token) in ranges or self._feature.slot(shapes, token) is not None)
        ]
        frames = evidence.frames(evidence.shape == self._index[shape], 3)
        if set(places) <= set(plan.carriers) or not frames:
            return
        seen, exemplars = (
            self._observed(shape, places),
            {at: self._exemplars(shape.rhs[at]) for at in places},
        )
        tests = [
            (
                dict(zip(group, (v for v, _ in picked), strict=True)),
                {children[at]: w for at, (_, w) in zip(group, picked, strict=True)},
            )
            for children in (self._children(self._trees, frame) for frame in frames)
            for group in [*combinations(places, 1), *combinations(places[:3], 2)]
            for picked in product(*(exemplars[at].items() for at in group))
        ]
        verdicts = evidence.accepted([evidence.substituted(phrases) for _, phrases in tests])
        seen += [row for (row, _), accepted in zip(tests, verdicts, strict=True) if accepted]
        for a, b in combinations(places, 2):
            pairs = [r[a] & r[b] for r in seen if r.get(a) and r.get(b)]
            if (
                _mostly(map(bool, pairs))
                and not frozenset.intersection(*filter(None, pairs))
                and not {a, b} <= set(plan.carriers)
            ):
                plan.agreeing.append((a, b))
                seen = [
                    r | dict.fromkeys((a, b), r[a] & r[b]) if r.get(a) and r.get(b) else r
                    for r in seen
                ]
        for at in set(places) - set(plan.carriers):
            if needed := self._fewest_values([r[at] for r in seen if r.get(at)]):
                plan.allowed[at] = needed

    def _exemplars(self, token: str) -> dict[Values, Words]:
        """A short phrase for each set of values that a symbol has."""
        tops = [top for own in self._phrases(self._shapes.family(token)).values() for top, _ in own]
        found = {self._values(token, top): top for top in sorted(tops, key=len, reverse=True)}
        return {values: found[values] for values in sorted(filter(None, found), key=len)[:5]}

    def _fewest_values(self, observed: list[Values]) -> Values:
        chosen: set[str] = set()
        for values in sorted(observed, key=len):
            if chosen.isdisjoint(values):
                chosen.add(
                    max(
                        (v for v in self._feature.values if v in values),
                        key=lambda v: sum(v in o for o in observed),
                    )
                )
        return frozenset(chosen)


def _mostly(outcomes: Iterator[bool]) -> bool:
    found = list(outcomes)
    return bool(found) and sum(found) >= 0.95 * len(found)
