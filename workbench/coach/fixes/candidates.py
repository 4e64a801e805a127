"""Candidates for the fixes that take something away: remove, split and make rare."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from workbench.coach.fixes.evidence import Evidence
from workbench.coach.fixes.shapes import Rewritten, Shape, Shapes
from workbench.coach.fixes.split import Slot, Split, choices_at, name_for, passes_through
from workbench.edit.patch import Patch
from workbench.engine.pcfg import NONE, Flags, Ints
from workbench.grammar.parameters import split_symbol
from workbench.support.wording import counted, listed

_MOST_BLAMED = 2
_ONLY_HIDES = "This only hides the fault: S1 still parses the sentence, but hardly ever writes it."
_FRAMES, _MOST_SISTERS = 6, 3
_BAD_FOR_EACH_FLUKE = 40
"""The referee may accept a misfit now and then, by reading the sentence in another way."""
_SELDOM, _BAD_FOR_EACH_LOST = 0.45, 6
"""Of the usual share of good samples; bad samples for an example lost."""
_RARE, _OVERUSED, _MOST_RARE_LINES = 0.03, 1.5, 30

Narrowed = tuple[Sequence[Slot], list[Shape]]
"""Some places, and the choices that they lose."""


class Candidate(NamedTuple):
    """A fix that has yet to be tried."""

    kind: str
    title: str
    reason: str
    write: Callable[[], dict[str, str]]
    promise: float
    """About how much it would raise the logarithm of the odds that a sample is good."""
    node: int
    """Where it acts, in the bad sentence's tree."""


class CandidateFinder:
    """For one bad tree among the evidence."""

    def __init__(self, evidence: Evidence, tree: int) -> None:
        self._evidence, self._shapes, self._trees = evidence, evidence.shapes, evidence.trees
        self._nodes = range(self._trees.offsets[tree], self._trees.offsets[tree + 1])
        self._is_word_rule = np.array([*map(self._shapes.is_word_rule, self._shapes.all)])
        self._index = self._shapes.index

    @cached_property
    def _choice(self) -> Ints:
        """For each node, the shape that fills it, looking through rules that only hand on."""
        through = np.array([passes_through(self._shapes, s) for s in self._shapes.all])[
            self._evidence.shape
        ]
        ends = np.flatnonzero(~through)
        return self._evidence.shape[ends[ends.searchsorted(np.arange(len(through)))]]

    def _promise(self, gone: Sequence[int]) -> float:
        """Of losing some shapes everywhere."""
        evidence, shapes = self._evidence, self._shapes
        families = {shapes.family(shapes.all[number].lhs) for number in gone}
        siblings = [self._index[shape] for family in families for shape in shapes.by_family[family]]
        return evidence.gain(np.isin(evidence.shape, gone), np.isin(evidence.shape, siblings))

    def _seldom_good(self, key: Ints, nodes: Flags) -> Flags:
        """The shapes that, among these nodes, make many bad sentences for each good one."""
        evidence = self._evidence
        keep, example, good, bad = (
            evidence.counts(key, nodes, among)
            for among in (
                evidence.must_keep,
                evidence.is_example,
                evidence.good & evidence.is_sample,
                evidence.bad,
            )
        )
        usual = evidence.count(nodes, evidence.good & evidence.is_sample) / max(
            1, evidence.count(nodes, evidence.is_sample)
        )
        few_good = good <= _SELDOM * max(usual, evidence.good_share) * (good + bad)
        return np.asarray(
            (keep == 0)
            & (bad > 0)
            & (example * _BAD_FOR_EACH_LOST * evidence.is_sample.sum() <= bad * 1000)
            & few_good
        )

    def _misfits(
        self, choices: Sequence[Shape], nodes: Flags, key: Ints, own: Shape | None = None
    ) -> list[Shape]:
        """Phrase rules go by their record. Words are too many for that, so each is tried out."""
        evidence, seldom_good = self._evidence, self._seldom_good(key, nodes)
        seen = evidence.counts(key, nodes, evidence.must_keep | evidence.is_example) > 0
        words = [
            s for s in choices if self._is_word_rule[self._index[s]] and not seen[self._index[s]]
        ]
        if not evidence.situation.referee or not evidence.count(nodes, evidence.good):
            return [shape for shape in choices if seldom_good[self._index[shape]]]
        fitting = self._fitting(words, nodes, key)
        good, bad = (evidence.counts(key, nodes, among) for among in (evidence.good, evidence.bad))
        never_good = good * _BAD_FOR_EACH_FLUKE <= bad
        rejected = {s for s in words if s not in fitting and never_good[self._index[s]]}
        by_record = seldom_good & ~self._is_word_rule
        if own and own not in fitting and seldom_good[self._index[own]]:
            rejected.add(own)  # The thumbs-down counts against it too.
        return [s for s in choices if s in rejected or by_record[self._index[s]]]

    def _fitting(self, words: Sequence[Shape], nodes: Flags, key: Ints) -> set[Shape]:
        """Those that the referee accepts in the place of another word, in some good sentence."""
        evidence = self._evidence
        # In singular sentences alone, every plural would misfit.
        frames = {*evidence.frames(nodes, _FRAMES), *evidence.varied_frames(nodes, key, _FRAMES)}
        tests = [(s, frame) for s in words for frame in frames if key[frame] != self._index[s]]
        verdicts = evidence.accepted([evidence.substituted({f: s.rhs}) for s, f in tests])
        return {s for (s, _), fits in zip(tests, verdicts, strict=True) if fits is not False}

    def removals(self) -> Iterator[Candidate]:
        evidence, shapes = self._evidence, self._shapes
        seldom_good = self._seldom_good(evidence.shape, np.ones(len(evidence.shape), np.bool_))
        blamed = [each.shape for each in evidence.suspects(_MOST_BLAMED)]
        for number, node in {int(evidence.shape[node]): node for node in self._nodes}.items():
            shape = shapes.all[number]
            is_tag = shapes.family(shape.lhs) in map(shapes.family, shapes.team.s1.tags)
            siblings = shapes.by_family[shapes.family(shape.lhs)]
            # Good sentences that use a blamed rule may have another parse. The trial will tell.
            if not (seldom_good[number] or (shape in blamed and not is_tag)) or not siblings[1:]:
                continue
            gone, title = [shape], f"Remove {shapes.label(shape)}"
            reason = "No good sentence needs this rule."
            if not evidence.situation.referee:
                reason = "No dev or thumbs-up sentence needs this rule, but others may."
            if self._is_word_rule[number] and (is_tag or shape not in blamed):
                own = np.isin(evidence.shape, [self._index[each] for each in siblings])
                words = [each for each in siblings if self._is_word_rule[self._index[each]]]
                gone = self._misfits(words, own, evidence.shape, shape)
                if shape not in gone or len(gone) == len(siblings):
                    continue
                gone.sort(key=lambda each: each != shape)
                title = (
                    f"Take the tag {shape.lhs} from {listed([' '.join(s.rhs) for s in gone], 3)}"
                )
                reason = (
                    f"Where good sentences have a {split_symbol(shape.lhs)[0]}, this cannot stand."
                )
            write = partial(self._rewritten, {each: [] for each in gone})
            yield Candidate(
                "remove",
                title,
                reason,
                write,
                self._promise([self._index[each] for each in gone]),
                node,
            )

    def splits(self) -> Iterator[Candidate]:
        evidence, shapes, trees, done = self._evidence, self._shapes, self._trees, set()
        for node in self._nodes:
            if (parent := trees.parent[node]) == NONE:
                continue
            rule, position = shapes.all[evidence.shape[parent]], int(trees.position[node])
            own = shapes.all[self._choice[node]]
            here = self._where_it_fails(shapes.same_place(rule, position), own)
            nodes = self._at(here)
            only_way = len(rule.rhs) == 1 and not shapes.by_family[shapes.family(rule.lhs)][1:]
            if (
                only_way
                or (rule, position, own) in done
                or not self._seldom_good(self._choice, nodes)[self._choice[node]]
            ):
                continue
            done.add((rule, position, own))
            choices = choices_at(shapes, token := rule.rhs[position])
            banned = sorted(
                self._misfits(choices, nodes, self._choice, own), key=lambda each: each != own
            )
            if own not in banned or len(banned) == len(choices):
                continue
            options: dict[tuple[Slot, ...], list[Shape]] = {here: banned}
            elsewhere, common = self._wherever_it_misfits(token, own, banned)
            if not set(elsewhere) <= set(here):
                options[tuple(dict.fromkeys([*here, *elsewhere]))] = common
            for places, gone in self._with_careful_ones(options, own):
                split = Split(
                    shapes, places, gone, name_for(places, shapes.same_place(rule, position))
                )
                others = len({shapes.places[each][0] for each, _ in places}) - 1
                also = f" and {counted(others, 'line')} like it" if others else ""
                named = listed([" ".join(each.rhs) or "nothing" for each in gone], 4)
                reason = (
                    f"Not every {token} fits in {rule}{also}, so a narrower symbol "
                    f"there leaves out: {named}."
                )
                title = f"Split {token} for {shapes.label(rule)}{also}"
                found = Candidate(
                    "split",
                    title,
                    reason,
                    split.changes,
                    evidence.gain(self._uses(places, gone), self._at(places)),
                    node,
                )
                yield found
                if sisters := self._sisters(places, own):
                    yield self._together(found, [(places, gone), *sisters])

    def _with_careful_ones(
        self, options: dict[tuple[Slot, ...], list[Shape]], own: Shape
    ) -> Iterator[Narrowed]:
        """Each again without what any example needs, in case it costs too much recall."""
        evidence = self._evidence
        for places, gone in options.items():
            yield places, gone
            needed = evidence.counts(self._choice, self._at(places), evidence.is_example)
            spare = [shape for shape in gone if not needed[self._index[shape]]]
            if own in spare and spare != gone:
                yield places, spare

    def _sisters(self, places: Sequence[Slot], own: Shape) -> list[Narrowed]:
        """Where VP → VerbSg NP loses "migrates", VP → VerbPl NP should lose "migrate"."""
        shapes, evidence = self._shapes, self._evidence
        if not self._is_word_rule[self._index[own]] or not evidence.situation.referee:
            return []

        def context(rule: Shape, at: int) -> tuple[object, ...]:
            return shapes.family(rule.lhs), rule.rhs[:at], rule.rhs[at + 1 :]

        contexts = {context(rule, at) for rule, at in places if rule.rhs[1:]}
        taken = {
            shapes.family(s.lhs) for rule, at in places for s in choices_at(shapes, rule.rhs[at])
        }
        found: list[Narrowed] = []
        for family, slots in shapes.slots.items():
            alike, words = (
                [s for s in slots if context(*s) in contexts],
                shapes.by_family.get(family),
            )
            if (
                family in taken
                or not alike
                or not words
                or not all(map(shapes.is_word_rule, words))
            ):
                continue
            gone = self._misfits(words, self._at(alike), self._choice)
            if 0 < len(gone) < len(words):
                found.append((tuple(alike), gone))
        return found[:_MOST_SISTERS]

    def _together(self, first: Candidate, splits: Sequence[Narrowed]) -> Candidate:
        def write() -> dict[str, str]:
            team, changes = self._shapes.team, dict[str, str]()
            for places, gone in splits:
                shapes = Shapes(team.edited(changes)) if changes else self._shapes
                changes |= Split(shapes, places, gone, name_for(places)).changes()
            return changes

        everywhere = self._at(slot for places, _ in splits for slot in places)
        uses = np.logical_or.reduce([self._uses(places, gone) for places, gone in splits])
        tokens = listed([rule.rhs[at] for (rule, at), *_ in (places for places, _ in splits)])
        words = listed([" ".join(each.rhs) for _, gone in splits[1:] for each in gone], 4)
        return first._replace(
            title=f"Split {tokens} for {self._shapes.label(splits[0][0][0][0])} and lines like it",
            reason=f"{first.reason} The lines like it leave out: {words}.",
            write=write,
            promise=self._evidence.gain(uses, everywhere),
        )

    def _uses(self, places: Iterable[Slot], choices: Iterable[Shape]) -> Flags:
        return self._at(places) & np.isin(self._choice, [self._index[each] for each in choices])

    def _where_it_fails(self, slots: Sequence[Slot], own: Shape) -> tuple[Slot, ...]:
        """In V (NP), a verb may suit the rule without the NP and misfit in the one with it."""
        number = self._index[own]
        if not slots[1:] or self._seldom_good(self._choice, self._at(slots))[number]:
            return tuple(slots)
        evidence, chosen = self._evidence, self._choice == number
        others = (s for s in slots[1:] if not evidence.count(self._at([s]) & chosen, evidence.good))
        return slots[0], *others

    def _at(self, places: Iterable[Slot]) -> Flags:
        return np.asarray(
            np.logical_or.reduce([self._evidence.at(self._index[r], at) for r, at in places])
        )

    def _wherever_it_misfits(
        self, token: str, own: Shape, banned: list[Shape]
    ) -> tuple[list[Slot], list[Shape]]:
        """All the places of a symbol where this choice fails, and what they can all lose."""
        evidence, shapes, trees = self._evidence, self._shapes, self._trees
        family = shapes.family(token)
        inside = {shapes.family(shape.lhs) for shape in choices_at(shapes, token)} | {family}
        record: dict[tuple[Slot, ...], list[int]] = {
            tuple(sorted(shapes.same_place(rule, at))): []
            for rule, at in shapes.slots[family]
            if not (passes_through(shapes, rule) and shapes.family(rule.lhs) in inside)
        }
        trees_at = {slot: found for slots, found in record.items() for slot in slots}
        for node in np.flatnonzero((self._choice == self._index[own]) & (trees.parent != NONE)):
            slot = shapes.all[evidence.shape[trees.parent[node]]], int(trees.position[node])
            trees_at.get(slot, []).append(trees.tree_of[node])
        places = [
            slot
            for slots, among in record.items()
            if self._fails(own, slots, among)
            for slot in slots
        ]
        if not places[1:]:
            return [], []
        nodes = self._at(places)
        seen, good, bad = (
            evidence.counts(self._choice, nodes, among)
            for among in (evidence.must_keep | evidence.is_example, evidence.good, evidence.bad)
        )
        fails = (seen == 0) & (good <= _SELDOM * evidence.good_share * (good + bad))
        return places, [shape for shape in banned if shape == own or fails[self._index[shape]]]

    def _fails(self, own: Shape, slots: Sequence[Slot], trees: list[int]) -> bool:
        """By the trees that have this choice in these places, or for a word by trying it out."""
        evidence = self._evidence
        needed = (evidence.must_keep | evidence.is_example)[trees].any()
        if needed or evidence.good[trees].sum() > _SELDOM * evidence.good_share * len(trees):
            return False
        if self._is_word_rule[self._index[own]] and evidence.situation.referee:
            nodes = self._at(slots)
            if evidence.count(nodes, evidence.good):
                return not self._fitting([own], nodes, self._choice)
        return bool(evidence.bad[trees].any())

    def rarities(self) -> Iterator[Candidate]:
        """The rules that S1 chooses far more often than good sentences do: many, then fewer."""
        evidence, shapes, tree_of = self._evidence, self._shapes, self._trees.tree_of
        families = {family: at for at, family in enumerate(shapes.by_family)}
        family = np.array([families[shapes.family(shape.lhs)] for shape in shapes.all])
        bad, good = (
            np.bincount(evidence.shape[among[tree_of]], minlength=len(family))
            for among in (evidence.bad, evidence.good)
        )
        in_bad, in_good = (
            each / np.maximum(np.bincount(family, each), 1)[family] for each in (bad, good + 0.3)
        )
        nodes = {int(evidence.shape[node]): node for node in self._nodes}
        excess = bad * (1 - in_good / np.maximum(in_bad, 1e-9))
        overused = (in_bad > _OVERUSED * in_good) & (excess > 0.01 * evidence.bad.sum())
        own = sorted((n for n in nodes if excess[n] > 0), key=lambda n: in_good[n] / in_bad[n])
        if not own:
            return
        chosen = sorted((n for n in own if overused[n]), key=lambda n: -excess[n]) or own[:1]
        alike = np.flatnonzero(overused & ~self._is_word_rule)
        chosen = list(dict.fromkeys([*chosen, *alike[np.argsort(-excess[alike])].tolist()]))[
            :_MOST_RARE_LINES
        ]
        first = chosen[0]
        chosen.sort(key=lambda n: in_good[n] / in_bad[n] if n != first else 0)
        for size in dict.fromkeys([len(chosen), -(-2 * len(chosen) // 3), -(-len(chosen) // 3), 1]):
            rare = [shapes.all[number] for number in chosen[:size]]
            write = partial(self._rewritten, {each: [Rewritten(*each, _RARE)] for each in rare})
            also = f" and {counted(size - 1, 'rule')} like it" if size > 1 else ""
            title = f"Make {shapes.label(rare[0])}{also} rare"
            yield Candidate(
                "rare", title, _ONLY_HIDES, write, self._promise(chosen[:size]), nodes[first]
            )

    def _rewritten(self, changes: dict[Shape, list[Rewritten]]) -> dict[str, str]:
        patch = Patch(self._shapes.team)
        self._shapes.rewrite(patch, changes)
        return patch.changes()
