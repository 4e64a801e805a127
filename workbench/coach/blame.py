"""Which line of S1 lets a fault in. Fixes, the margin, drops and contest feedback all ask here.

A fault could be the doing of any rule on the way to its words. Of those, the one to blame is the
one most tied to that kind of fault in all the samples: the Ochiai score of fault localisation.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, islice
from typing import NamedTuple

from workbench.coach import policy
from workbench.coach.faults import Fault, FaultFinder, fault_finder
from workbench.coach.mal_rules import NUMBER, WORD_ORDER
from workbench.coach.referee import Referee, referee_of
from workbench.coach.verdicts import judge_trees
from workbench.coach.written_rules import WrittenRule, WrittenRules
from workbench.edit.safety import good_sentences
from workbench.engine.derivations import Derivations
from workbench.engine.parser import parser_of
from workbench.engine.pcfg import Flags
from workbench.engine.sampler import sampler_of
from workbench.grammar.model import is_punctuation
from workbench.grammar.parameters import split_symbol
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Span, Tree, child_spans, crosses, nodes_over
from workbench.support.limits import MAX_EXPLAINED_WORDS
from workbench.team.folder import Team
from workbench.team.marks import marked_sentences

_Groups = list[tuple[Derivations, Flags]]
"""Trees, and which of them count."""


class Charge(NamedTuple):
    """A rule, and the bad sentence that it is blamed for."""

    tree: Tree
    node: Tree
    rule: WrittenRule
    fault: Fault | None
    """None where cgw is not sure what is wrong."""
    is_a_guess: bool = False
    """Whether the rule does no worse than its siblings, and makes a sound phrase here."""

    @property
    def above(self) -> list[Tree]:
        """The node's parent first."""
        return [n for n in self.tree.nodes() if n is not self.node and self.node in n.nodes()][::-1]


class Clue(NamedTuple):
    """The nodes of a team's tree that could have caused a fault."""

    fault: Fault | None
    meeting: list[Tree]
    """Those where its words meet. Of equals, the first is blamed."""
    below: list[Tree]
    """Those on the way down to the words."""

    @property
    def kind(self) -> str | None:
        return self.fault.kind if self.fault else None


class Blame:
    """From S1's samples as they are judged, the marked sentences and the dev sentences."""

    def __init__(
        self, team: Team, marks: Mapping[str, bool], count: int = policy.MANY_SAMPLES
    ) -> None:
        self.rules, referee = WrittenRules(team), referee_of(team)
        self._referee, self._finder = referee, fault_finder(referee) if referee else None
        wanted = range(policy.affordable(team, count) if referee else 0)
        drawn = sampler_of(team.s1).draw(wanted, most_words=policy.SHORT_SAMPLE)
        samples = judge_trees(team, referee, marks, drawn)
        marked_good, marked_bad = (
            parser_of(team.s1).best_parses([w for w in own if len(w) <= MAX_EXPLAINED_WORDS])
            for own in (good_sentences(team, marks), marked_sentences(marks, False))
        )
        good = [(marked_good, marked_good.exists), (drawn, samples.good & drawn.exists)]
        bad = [(marked_bad, marked_bad.exists), (drawn, samples.bad & drawn.exists)]
        self._good, self._bad = good, bad
        self._good_uses, self._bad_uses = self._uses(good), self._uses(bad)
        self._judged = sum(int(among.sum()) for _, among in (*good, *bad))
        self.has_samples = bool((drawn.exists & (samples.good | samples.bad)).any())

    def _uses(self, groups: _Groups) -> Counter[WrittenRule]:
        """The number of these trees that have each rule."""
        uses = Counter[WrittenRule]()
        for trees, among in groups:
            nodes, rules = (
                among[trees.tree_of],
                [*map(self.rules.of.__getitem__, trees.pcfg.productions)],
            )
            used = map(rules.__getitem__, trees.production[nodes].tolist())
            uses.update(r for _, r in set(zip(trees.tree_of[nodes].tolist(), used, strict=True)))
        return uses

    @cached_property
    def _bad_trees(self) -> list[Tree]:
        return list(_trees(self._bad))

    @cached_property
    def _clues(self) -> list[list[Clue]]:
        """For each bad tree."""
        sentences = [tree.words() for tree in self._bad_trees]
        found = self._finder.faults(sentences) if self._finder else [[] for _ in sentences]
        return [*map(self._clues_in, self._bad_trees, found)]

    def _clues_in(self, tree: Tree, faults: Sequence[Fault]) -> list[Clue]:
        clues = clues_in(tree, faults, self._finder) if self._finder else []
        return clues or [self._clue_without_a_fault(tree)]

    def _clue_without_a_fault(self, tree: Tree) -> Clue:
        nodes = list(tree.spans())
        return Clue(None, self._unsound(tree) or [n for n in nodes if not n.is_tag], nodes)

    def _unsound(self, tree: Tree) -> list[Tree]:
        found = self._finder.unsound(tree) if self._finder else []
        return [node for node in found if self._rule(node) not in self._halves]

    @cached_property
    def _halves(self) -> set[WrittenRule]:
        """The rules that make no phrase even in good sentences, such as one for "and the king"."""
        some = islice(_trees(self._good), policy.NEW_SAMPLES)
        found = map(self._finder.unsound, some) if self._finder else ()
        return set(map(self._rule, chain.from_iterable(found)))

    def _rule(self, node: Tree) -> WrittenRule:
        return self.rules.of[node.production]

    @cached_property
    def _votes(self) -> Counter[tuple[object, ...]]:
        """The bad trees with a kind of fault at a rule; and at a rule under a meeting rule."""
        votes = Counter[tuple[object, ...]]()
        for clues in self._clues:
            own = ((c, self._rule(node)) for c in clues for node in (*c.meeting, *c.below))
            keys = (((c.kind, rule), (c.kind, rule, self._top(c))) for c, rule in own)
            votes.update(set(chain.from_iterable(keys)))
        return votes

    def _top(self, clue: Clue) -> WrittenRule:
        return self._rule((clue.meeting or clue.below)[0])

    @cached_property
    def misfits(self) -> set[WrittenRule]:
        """The rules that are in far fewer good sentences than their siblings lead one to expect."""
        found, good, bad = set[WrittenRule](), self._good_uses, self._bad_uses
        for own in self.rules.by_family.values():
            all_good, all_bad = (sum(map(uses.__getitem__, own)) for uses in (good, bad))
            for rule in own:
                share = (all_good - good[rule]) / max(
                    1, all_good + all_bad - good[rule] - bad[rule]
                )
                bar = policy.MISFIT_WORD if self.rules.is_word_rule(rule) else policy.MISFIT_PHRASE
                if good[rule] + 0.5 < bar * share * (good[rule] + bad[rule]):
                    found.add(rule)
        return found

    def _candidates(self, clue: Clue) -> list[Tree]:
        """A rule further down must be wrong wherever it is, or be in nearly every such fault."""
        top, rules = self._top(clue), self.rules

        def is_telling(rule: WrittenRule) -> bool:
            if not rules.is_word_rule(rule):
                votes, everything = (self._votes[clue.kind, each, top] for each in (rule, top))
                return rule in self.misfits or votes >= policy.NEARLY_ALL * everything
            # Where many verbs of a class lack an object, the class is in the wrong place.
            own = rules.by_family[rules.family(rule.lhs)]
            is_common = 4 * len(self.misfits.intersection(own)) > max(4, len(own))
            is_about_class = clue.fault and clue.fault.rule and clue.fault.rule.fits
            return rule in self.misfits and not (is_common and is_about_class)

        def has_a_say(rule: WrittenRule) -> bool:
            return len(rule.rhs) != 1 or len(rules.by_family[rules.family(rule.lhs)]) > 1

        nodes = [*clue.meeting, *(node for node in clue.below if is_telling(self._rule(node)))]
        return [node for node in nodes if has_a_say(self._rule(node))] or nodes or clue.below

    def _score(self, clue: Clue, node: Tree) -> float:
        kind, rule = clue.kind, self._rule(node)
        uses = self._good_uses[rule] + self._bad_uses[rule] + 1
        # Where any rule of the tree could be at fault, votes by mere chance do not count. Nor do
        # those that a rule further down has on its own account, as NP has for "a ants".
        own = 0 if node in clue.meeting else self._votes[kind, rule, rule]
        return (
            self._votes[kind, rule] + 1 - (own if kind else uses * self._unexplained)
        ) / math.sqrt(uses)

    @cached_property
    def _unexplained(self) -> float:
        return sum(not clues[0].kind for clues in self._clues) / (self._judged + 1)

    def _ranked(self, tree: Tree, clues: Sequence[Clue]) -> list[Charge]:
        """A charge for each clue, the best supported first."""
        pairs = [(c, max(self._candidates(c), key=partial(self._score, c))) for c in clues]
        pairs.sort(key=lambda pair: -self._score(*pair))
        return [Charge(tree, node, self._rule(node), clue.fault) for clue, node in pairs]

    @cached_property
    def charges(self) -> list[Charge]:
        """One for each bad sample and thumbs-down sentence, whether its fault is sure or not."""
        return [ranked[0] for ranked in map(self._ranked, self._bad_trees, self._clues)]

    @cached_property
    def habits(self) -> set[tuple[str | None, WrittenRule]]:
        """The kinds of fault that each rule is blamed for again and again."""
        seen = Counter((each.fault.kind, each.rule) for each in self.charges if each.fault)
        return {habit for habit, times in seen.items() if times >= policy.FEWEST_WITNESSES}

    def suspects(self) -> dict[WrittenRule, float]:
        """The rules that make the most bad sentences, each with its share of them."""
        counts, total = Counter(charge.rule for charge in self.charges), len(self.charges)
        worst = counts.most_common(policy.MOST_SUSPECTS)
        return {rule: n / total for rule, n in worst if n >= policy.LEAST_BLAME * total}

    def is_guilty(self, rule: WrittenRule) -> bool:
        """Whether it is blamed in most of the bad sentences that have it, and in several."""
        blamed = sum(charge.rule == rule for charge in self.charges)
        return blamed >= policy.FEWEST_WITNESSES and 2 * blamed > self._bad_uses[rule]

    def alike(self, charge: Charge) -> list[Charge]:
        """The other clear cases of a fault, whichever rule they are blamed on."""

        def sort(each: Charge) -> object:
            rule = each.fault.rule if each.fault else None
            return rule and (rule.kind, rule.wanted, rule.fits)

        clear = (each for each in self.charges if each.fault and each.fault.is_clear)
        return [each for each in clear if sort(each) == sort(charge)]

    def proofs(self, rule: WrittenRule) -> list[Words]:
        """The bad sentences that a rule is blamed for, shortest first."""
        own = (charge.tree.words() for charge in self.charges if charge.rule == rule)
        return sorted(dict.fromkeys(own), key=len)

    def charge(self, tree: Tree, pointed_at: Fault | None = None) -> Charge:
        """For any bad tree of S1's. The team may have pointed at some of its words."""
        ranked = self._ranked(tree, self._clues_in(tree, [*self._readings(tree)]))
        sure = [each for each in ranked if each.fault and self._is_sure(each.fault, each.rule)]
        if pointed_at:
            sure = [each for each in sure if each.fault and each.fault.touches(pointed_at)]
            sure += self._ranked(tree, [*filter(None, [_located(pointed_at, tree, tree.spans())])])
        if sure:
            good = _trees(
                [(t, among & t.using([sure[0].node.production])) for t, among in self._good]
            )
            if not pointed_at and fits_elsewhere(sure[0], good, self._referee):
                return Charge(tree, sure[0].above[0], self._rule(sure[0].above[0]), None)
            return sure[0]
        (guess,) = self._ranked(tree, [self._clue_without_a_fault(tree)])
        for each in (guess, ranked[0]):
            if each.rule in self.misfits or each.node in self._unsound(tree):
                return each._replace(fault=None)
        return guess._replace(is_a_guess=True)

    def _readings(self, tree: Tree) -> Iterator[Fault]:
        """The likeliest reading's faults, and the kind that its rules show in other samples."""
        if self._finder:
            yield from (faults := self._finder.faults([tree.words()])[0])
            nodes, kinds = (
                list(tree.nodes()),
                {c.kind: c for clues in self._clues for c in clues if c.kind},
            )
            pairs = ((c._replace(meeting=nodes), node) for c in kinds.values() for node in nodes)
            voted = [pair for pair in pairs if self._votes[pair[0].kind, self._rule(pair[1])]]
            kind = max(voted, key=lambda pair: self._score(*pair))[0].kind if voted else None
            if kind and all(fault.kind != kind for fault in faults):
                others = self._finder.faults([tree.words()], kind)[0]
                yield from (fault._replace(is_clear=False) for fault in others)

    def _is_sure(self, fault: Fault, rule: WrittenRule) -> bool:
        """Where a reading is not clear, other samples have to show its fault at that rule."""
        uses = self._good_uses[rule] + self._bad_uses[rule]
        if fault.kind == WORD_ORDER:  # Almost any string is some other one in the wrong order.
            return 2 * self._votes[WORD_ORDER, rule] >= uses
        seen = (each.fault for each in self.charges if each.rule == rule)
        alike = sum(bool(each and each.is_clear and each.kind == fault.kind) for each in seen)
        return fault.is_clear or alike >= max(
            policy.FEWEST_WITNESSES, policy.WITNESS_SHARE * self._bad_uses[rule]
        )


def blame_of(team: Team, marks: Mapping[str, bool], count: int = policy.MANY_SAMPLES) -> Blame:
    """A thumbs-down that the referee agrees with is no news, so the blame is ready after one."""
    referee, texts = referee_of(team), [text for text, is_good in marks.items() if not is_good]
    opinions = referee.judge([tuple(text.split()) for text in texts]) if referee else []
    known = {
        (text, False) for text, opinion in zip(texts, opinions, strict=False) if opinion is False
    }
    return _blame(team, frozenset(marks.items() - known), count)


@lru_cache(maxsize=1)
def _blame(team: Team, marks: frozenset[tuple[str, bool]], count: int) -> Blame:
    return Blame(team, dict(sorted(marks)), count)


def _trees(groups: _Groups) -> Iterator[Tree]:
    return filter(
        None, (trees.tree(at) for trees, among in groups for at in among.nonzero()[0].tolist())
    )


def value_lost_at(charge: Charge) -> Tree:
    """A symbol such as Nbar[pl] is not at fault over a plural. The node that is, or the charge's.

    That is the lowest one whose symbol has the wrong value, or else the one where the two meet.
    """
    fault, spans = charge.fault, charge.tree.spans()
    if not (fault and fault.other and fault.rule and fault.rule.wanted):
        return charge.node
    values, both = (fault.rule.found, fault.rule.wanted), nodes_over(spans, *fault.parts)
    sides = [[n for n in nodes_over(spans, part) if n not in both] for part in fault.parts]

    def having(wanted: Sequence[str]) -> list[Tree]:
        pairs = zip(sides, wanted, strict=True)
        return [n for side, value in pairs for n in side if value in split_symbol(n.label)[1]]

    return [*having(values[::-1]), both[0]][0] if charge.node in having(values) else charge.node


def fits_elsewhere(charge: Charge, good: Iterable[Tree], referee: Referee | None) -> Words:
    """A good sentence with the very phrase whose parts seem to clash, by the same rule.

    "She carry" is no fault of its own rule if "he suggests she carry" is English.
    """
    fault, (begin, end) = charge.fault, charge.tree.spans()[charge.node]
    if not (referee and fault and fault.other and fault.rule and fault.rule.wanted):
        return ()
    if not (charge.above and all(begin <= a and b <= end for a, b in fault.parts)):
        return ()
    phrase = charge.node.words()
    places = (
        (tree.words()[:a] + phrase + tree.words()[b:], (a, a + len(phrase)))
        for tree in good
        for node, (a, b) in tree.spans().items()
        if node.production == charge.node.production
    )
    tries = dict(islice(places, policy.FEWEST_REVIEWED))
    trees = map(referee.parser.best_parses([*tries]).tree, range(len(tries)))
    # It must be a phrase there too, and not words that happen to read in another way.
    fits = [
        w
        for w, tree in zip(tries, trees, strict=True)
        if tree and tries[w] in tree.spans().values()
    ]
    return min(fits, key=len) if len(fits) > 1 else ()


def clues_in(tree: Tree, faults: Sequence[Fault], finder: FaultFinder) -> list[Clue]:
    """Where the sentence has no clear reading, its smallest broken phrases are read as well."""
    within = [] if any(fault.is_clear for fault in faults) else finder.faults_within(tree)
    spans = tree.spans()
    return [*filter(None, (_located(fault, tree, spans) for fault in (*within, *faults)))]


def _located(fault: Fault, tree: Tree, spans: Mapping[Tree, Span]) -> Clue | None:
    words, parts = tree.words(), fault.parts
    first, last = min(begin for begin, _ in parts), max(end for _, end in parts)
    holding = nodes_over(spans, *parts)
    wider = next((node for node in holding if spans[node] != (first, last)), tree)
    lowest = holding[0] if fault.other else wider
    if fault.kind == WORD_ORDER and not set(parts) <= set(child_spans(lowest, spans)):
        return None
    begin, end = spans[lowest]
    while end > last and is_punctuation(words[end - 1]):
        end -= 1
    heads = {(a, b) for a, b in parts if b - a > 1} if fault.kind == NUMBER else set()
    if crosses((begin, end), fault.phrases) or not heads.issubset(spans.values()):
        fault = fault._replace(is_clear=False)  # The team's tree groups the words in another way.
    # Where no two phrases disagree, one is broken, or else it is sound but in the wrong place.
    is_a_clash = fault.rule and (fault.rule.wanted or fault.kind == WORD_ORDER)
    meeting = [lowest] if is_a_clash else holding[: holding.index(wider) + 1]
    below = dict.fromkeys(node for part in parts for node in nodes_over(spans, part))
    inside = set(meeting[-1].nodes())
    phrases = [node for node in meeting if not node.is_tag] or [wider]
    return Clue(fault, phrases, [node for node in below if node in inside])
