"""Plans "make agree" from what the referee says of S1's phrases."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import combinations, product

import numpy as np

from workbench.coach.fixes.candidates import Candidate
from workbench.coach.fixes.evidence import Evidence
from workbench.coach.fixes.features import Feature, FeaturePassing, RulePlan, Values
from workbench.coach.fixes.labeller import Labeller
from workbench.coach.fixes.shapes import Shape
from workbench.coach.trial import Trial
from workbench.engine.derivations import Derivations
from workbench.engine.pcfg import Pcfg
from workbench.engine.sampler import Sampler
from workbench.grammar.parameters import split_symbol
from workbench.grammar.sentences import Words
from workbench.support.wording import listed

_DRAWN, _LONGEST_PHRASE, _MOST_OBSERVED = 14, 7, 40
_CARRIES = 0.9
_MIXED, _VARIED = 0.87, 3
_DAMPINGS = (1.0, 0.5, 0.2)
_MOST_FAMILIES = 40

Phrase = tuple[Words, dict[int, Words]]
"""Its words, and those of each child that is a symbol."""


class AgreementPlanner:
    """For one feature."""

    def __init__(self, evidence: Evidence, labeller: Labeller, feature: Feature) -> None:
        self._evidence, self._labeller, self._feature = evidence, labeller, feature
        self._shapes, self._trees = evidence.shapes, evidence.trees
        self._index = self._shapes.index
        self._families: dict[str, int | None] = {}
        self._drawn: dict[str, dict[Shape, list[Phrase]]] = {}
        self._varied: dict[str, dict[Shape, list[Phrase]]] = {}

    @cached_property
    def _sampler(self) -> Sampler:
        """With the weights evened out, so that a rare plural is seen too."""
        s1 = self._shapes.team.s1
        even = (
            r._replace(weight=r.weight ** (0.001 if r.lhs in s1.tags else 0.7)) for r in s1.rules
        )
        return Sampler(Pcfg(replace(s1, rules=tuple(even))))

    def _children(self, trees: Derivations, node: int) -> dict[int, int]:
        end = trees.offsets[trees.tree_of[node] + 1]
        below = node + np.flatnonzero(trees.parent[node:end] == node)
        return dict(zip(trees.position[below].tolist(), below.tolist(), strict=True))

    def _phrases(self, family: str) -> dict[Shape, list[Phrase]]:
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

    def _varied_phrases(self, family: str) -> dict[Shape, list[Phrase]]:
        """The same, and more with each child's other values: a draw may miss the one plural."""
        if family not in self._varied:
            found = self._varied[family] = {s: [*own] for s, own in self._phrases(family).items()}
            for shape, phrases in found.items():
                phrases += self._variations(shape, phrases)
        return self._varied[family]

    def _variations(self, shape: Shape, phrases: Sequence[Phrase]) -> list[Phrase]:
        sound = {top: parts for top, parts in phrases if parts and self._values(shape.lhs, top)}
        varied = []
        for top in sorted(sound, key=len)[:_VARIED]:
            for at, words in sound[top].items():
                if self._values(shape.lhs, top) & self._values(shape.rhs[at], words):
                    others = self._exemplars(shape.rhs[at]).values()
                    varied += [sound[top] | {at: other} for other in others]
        made = [
            (tuple(w for at, token in enumerate(shape.rhs) for w in parts.get(at, [token])), parts)
            for parts in varied
        ]
        self._labeller.learn([top for top, _ in made])
        return made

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
            clash = _clash(own, seen, frozenset(self._feature.values))
            if not any(self._is_mixed(shape.rhs[at], [row[at] for row in seen]) for at in clash):
                continue
            names = [split_symbol(shape.rhs[at])[0] for at in clash]
            name = self._feature.name_for(
                [row[at] for row in (own, *seen) for at in clash if row[at]]
            )
            title = (
                f"Make {listed(names)} agree in {name}"
                if clash[1:]
                else f"Make {names[0]} take the right {name}"
            )
            reason = (
                f"{shapes.label(shape)} joins phrases whatever their {name}. A parameter "
                "in [ ] carries it up from the words, so that the rule can ask for it."
            )
            yield Candidate("agree", title, reason, partial(self._changes, shape, clash), 0.3, node)

    def _is_mixed(self, token: str, in_good_sentences: Sequence[Values]) -> bool:
        """A symbol with one value and a few stray words needs no parameter, only fewer words."""
        if any(a.isdisjoint(b) for a, b in combinations(set(filter(None, in_good_sentences)), 2)):
            return True
        tops = (top for own in self._phrases(self._shapes.family(token)).values() for top, _ in own)
        everything = frozenset(self._feature.values)
        found = [own for top in tops if (own := self._values(token, top)) and own != everything]
        commonest = max(sum(value in values for values in found) for value in everything)
        return commonest <= _MIXED * len(found)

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
            for shape, phrases in self._varied_phrases(family).items():
                plans[shape], values = self._plan(shape, phrases)
                ranges[family] |= values
                pending += [shape.rhs[at] for at in plans[shape].carriers]
        if pending:
            return {}
        for shape in shapes.all:
            places = [at for at, token in enumerate(shape.rhs) if shapes.family(token) in ranges]
            if (places or shape == meeting) and not shapes.is_word_rule(shape):
                self._constrain(shape, plans.setdefault(shape, RulePlan()), ranges)
        feature = self._feature
        in_use = (value for symbol in shapes.team.s1.by_lhs for value in split_symbol(symbol)[1])
        wanted = frozenset([*min(feature.variables.values(), key=len), *in_use])
        ranges = _without_idle_values(ranges, plans.values(), wanted, feature.values)
        # A value with few rules of its own gives the recursive lines a larger share than before.
        for damping in _DAMPINGS:
            changes = FeaturePassing(shapes, feature, ranges, plans, damping).changes()
            if not Trial(self._evidence.situation, changes).balloons:
                break
        return changes

    def _plan(self, shape: Shape, phrases: Sequence[Phrase]) -> tuple[RulePlan, Values]:
        """Whether a rule has values of its own, or takes them from some of its children."""
        rows = [(top, parts) for words, parts in phrases if (top := self._values(shape.lhs, words))]
        values = frozenset().union(*(top for top, _ in rows))
        if len({top for top, _ in rows}) < 2:
            family = self._shapes.family
            heads = [at for at, token in enumerate(shape.rhs) if family(token) == family(shape.lhs)]
            if heads and values == set(self._feature.values):  # NP → NP PP hands its case down.
                return RulePlan(None, tuple(heads[:1])), values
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
        accepted = [row for (row, _), fits in zip(tests, verdicts, strict=True) if fits]
        seen += accepted
        everything = frozenset(self._feature.values)
        for a, b in combinations(places, 2):
            pairs, tried = (_shared(rows, a, b, everything) for rows in (seen, accepted))
            if (
                _mostly(map(bool, pairs))
                and 4 * tried.count(frozenset()) <= len(tried)
                and not frozenset.intersection(*filter(None, pairs))
                and not {a, b} <= set(plan.carriers)
            ):
                plan.agreeing.append((a, b))
                seen = [
                    r | dict.fromkeys((a, b), r[a] & r[b]) if r.get(a) and r.get(b) else r
                    for r in seen
                ]
        for at in set(places) - set(plan.carriers):
            if needed := self._fewest_values([r[at] for r in seen if r.get(at)], exemplars[at]):
                plan.allowed[at] = needed

    def _exemplars(self, token: str) -> dict[Values, Words]:
        """A short phrase for each set of values that a symbol has."""
        phrases = self._varied_phrases(self._shapes.family(token))
        tops = {top: None for own in phrases.values() for top, _ in own}
        found = {self._values(token, top): top for top in sorted(tops, key=len, reverse=True)}
        return {values: found[values] for values in sorted(filter(None, found), key=len)[:5]}

    def _fewest_values(self, observed: list[Values], possible: Collection[Values]) -> Values:
        """Of two that serve as well, the one that lets in less: after "can", base and not pl."""
        chosen: set[str] = set()
        for values in sorted(observed, key=len):
            if chosen.isdisjoint(values):
                chosen.add(
                    max(
                        (v for v in self._feature.values if v in values),
                        key=lambda v: (
                            sum(v in o for o in observed),
                            -sum(v in p for p in possible),
                        ),
                    )
                )
        return frozenset(chosen)


def _shared(rows: Sequence[dict[int, Values]], a: int, b: int, everything: Values) -> list[Values]:
    """What two children have in common, where each has something to say."""
    telling = (
        r for r in rows if all(r.get(at) not in (None, frozenset(), everything) for at in (a, b))
    )
    return [row[a] & row[b] for row in telling]


def _clash(
    own: dict[int, Values], seen: Sequence[dict[int, Values]], everything: Values
) -> tuple[int, ...]:
    """Two children that agree in good sentences, or one with a value that they never need."""
    for a, b in combinations(own, 2):
        if not own[a] & own[b] and _mostly(map(bool, _shared(seen, a, b, everything))):
            return a, b
    for at, values in own.items():
        # "The king" has either case, so only the pronouns tell which one a place takes.
        if _mostly(not values & r[at] for r in seen if r[at] not in (frozenset(), everything)):
            return (at,)
    return ()


def _without_idle_values(
    ranges: dict[str, Values], plans: Collection[RulePlan], wanted: Values, order: Sequence[str]
) -> dict[str, Values]:
    """Where no rule asks for a base form, "ride" is only a plural, and needs only one line."""
    wanted = wanted.union(*(values for plan in plans for values in plan.allowed.values()))
    for value in reversed(order):
        if value not in wanted and all(plan.own != frozenset([value]) for plan in plans):
            ranges = {family: values - {value} or values for family, values in ranges.items()}
            for plan in plans:
                plan.own = plan.own and plan.own - {value}
    return ranges


def _mostly(outcomes: Iterator[bool]) -> bool:
    found = list(outcomes)
    return bool(found) and sum(found) >= 0.95 * len(found)
