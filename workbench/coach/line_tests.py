"""Tests the lines that an edit brings into use, on short sentences that go through them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from workbench.coach import policy
from workbench.coach.blame import Charge, Clue, clues_in, fits_elsewhere, value_lost_at
from workbench.coach.faults import Fault, fault_finder, stranger_in
from workbench.coach.mal_rules import WORD_ORDER
from workbench.coach.trial import Situation
from workbench.coach.verdicts import verdicts
from workbench.coach.written_rules import WrittenRule, WrittenRules
from workbench.engine.sampler import SteeredSampler
from workbench.grammar.model import Grammar, Place, Production
from workbench.grammar.parameters import base_name
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.support.progress import checkpoint

_SPARE = 3
"""So many are drawn for each one that is kept, since the shortest are the easiest to judge."""


class Case(NamedTuple):
    """A sentence that goes through a new line."""

    words: Words
    tree: Tree
    places: frozenset[Place]
    """The new lines in it."""
    is_new: bool
    is_good: bool | None


class LineFault(NamedTuple):
    """A line that lets bad sentences in."""

    file: str
    line: int
    kind: str | None
    """None where cgw is not sure what is wrong."""
    example: Words
    explanation: str
    share: float
    """Of the line's sentences that were tried, those with this fault."""


def _in_use(s1: Grammar) -> dict[Production, Place]:
    live = s1.reachable()
    return {
        r.production: (r.file, r.line) for r in reversed(s1.rules) if r.weight and r.lhs in live
    }


def _kind(charge: Charge) -> str | None:
    return charge.fault.kind if charge.fault else None


class LineTests:
    """Of the lines that `new` uses and `old` does not."""

    def __init__(self, old: Situation, new: Situation) -> None:
        self._old, self._new, had = old, new, _in_use(old.team.s1)
        self.places = {p: at for p, at in reversed(_in_use(new.team.s1).items()) if p not in had}

    @cached_property
    def groups(self) -> list[list[Production]]:
        """Each line of phrases by itself, and then the new words of each tag together."""
        groups, tags = defaultdict[object, list[Production]](list), self._new.team.s1.tags
        for production, place in sorted(self.places.items(), key=lambda pair: pair[0][0] in tags):
            groups[base_name(production[0]) if production[0] in tags else place].append(production)
        return [*groups.values()]

    @property
    def tried(self) -> list[list[Production]]:
        most = policy.MOST_REVIEWED // policy.FEWEST_REVIEWED
        return self.groups[: policy.affordable(self._new.team, most)]

    @cached_property
    def cases(self) -> list[Case]:
        """Shortest first."""
        groups, found = self.tried, dict[Words, Case]()
        for done, group in enumerate(groups):
            checkpoint("Trying the changed lines", done, len(groups))
            wanted = min(policy.REVIEWED + len(group), policy.MOST_REVIEWED // len(groups))
            own = self._through(group, wanted)
            bad = sum(each.is_good is False for each in own)
            if 0 < bad < policy.ALARM * len(own) and self._is_sound:
                own = self._through(group, policy.SECOND_LOOK * wanted)
            found = {each.words: each for each in own} | found
        return sorted(found.values(), key=lambda each: len(each.words))

    @cached_property
    def _is_sound(self) -> bool:
        """The more bad sentences S1 has already, the more it takes to blame a new line."""
        return (self._old.samples.share or 0) >= policy.NEARLY_ALL

    def _through(self, group: Sequence[Production], wanted: int) -> list[Case]:
        """Sentences that are new come first, and then short ones."""
        new, steering = self._new, SteeredSampler(self._new.team.s1, group)
        drawn = steering.draw(range(_SPARE * wanted * steering.is_possible), policy.LONGEST_WRITTEN)
        numbers = {drawn.sentences[at]: at for at in drawn.exists.nonzero()[0].tolist()}
        # The very shortest alone would favour some kinds of phrase, and so some kinds of fault.
        short = sorted(numbers, key=lambda w: max(len(w), policy.SHORT_PHRASE))[: 2 * wanted]
        is_old = dict(zip(short, self._old.parsed(short).tolist(), strict=True))
        chosen = sorted(short, key=is_old.__getitem__)[:wanted]
        judged = zip(chosen, verdicts(new.team, new.referee, new.marks, chosen), strict=True)
        return [
            Case(words, tree, self._new_lines(tree.nodes()), not is_old[words], is_good)
            for words, is_good in judged
            if (tree := drawn.tree(numbers[words]))
        ]

    def _new_lines(self, nodes: Iterable[Tree]) -> frozenset[Place]:
        return frozenset(filter(None, (self.places.get(node.production) for node in nodes)))

    @cached_property
    def _rules(self) -> WrittenRules:
        return WrittenRules(self._new.team)

    def _clues(self, cases: Sequence[Case]) -> Iterator[list[Clue]]:
        referee, allowed = self._new.referee, self._new.team.allowed_words
        finder = fault_finder(referee) if referee else None
        readings = finder.faults([each.words for each in cases]) if finder else [[] for _ in cases]
        for case, faults in zip(cases, readings, strict=True):
            checkpoint()
            if stranger := stranger_in(case.words, allowed):
                word = case.words[stranger.begin]
                yield [Clue(stranger, [n for n in case.tree.nodes() if word in n.children], [])]
            else:
                yield clues_in(case.tree, faults, finder) if finder else []

    def _suspects(self, case: Case, clues: Sequence[Clue]) -> list[Charge]:
        """The new rules on the way to a fault, unless an old one there is known for that fault."""
        old, found = self._old.blame, []
        for clue in clues or [Clue(None, list(case.tree.nodes()), [])]:
            nodes = [*dict.fromkeys([*clue.meeting, *clue.below])]
            known = [old.rules.of[n.production] for n in nodes if n.production not in self.places]
            if clue.fault and any((clue.kind, rule) in old.habits for rule in known):
                continue
            if clue.fault or old.misfits.isdisjoint(known):
                new = [node for node in nodes if node.production in self.places]
                new = new if clue.fault else [node for node in new if not node.is_tag] or new
                found += [
                    Charge(case.tree, n, self._rules.of[n.production], clue.fault) for n in new
                ]
        return found

    @cached_property
    def _old_lines(self) -> set[str]:
        return set(chain(*self._old.team.lines.values()))

    def _written_rules(self, case: Case) -> set[WrittenRule]:
        return {
            self._rules.of[n.production] for n in case.tree.nodes() if n.production in self.places
        }

    def _place(self, charge: Charge) -> Place:
        return self.places[charge.node.production]

    def faults(self, *, new: bool) -> list[LineFault]:
        """Worst first: in the sentences that are new, or else in those that S1 said before too."""
        if self._new.team.layout.help == "off":
            return []
        judged = [each for each in self.cases if each.is_new == new and each.is_good is not None]
        bad = [each for each in judged if not each.is_good]
        uses = Counter(chain.from_iterable(each.places for each in judged))
        suspects = [*filter(None, map(self._suspects, bad, self._clues(bad)))]
        rule_uses = Counter(chain.from_iterable(map(self._written_rules, judged)))
        votes = Counter(chain.from_iterable({(c.rule, _kind(c)) for c in own} for own in suspects))

        def support(charge: Charge) -> tuple[bool, bool, float]:
            """A phrase rule that was just written, and often fails, is blamed before its words."""
            file, line = self._place(charge)
            against, tried = votes[charge.rule, _kind(charge)], rule_uses[charge.rule]
            is_fresh = self._new.team.lines[file][line - 1] not in self._old_lines
            is_phrase = charge.node.label not in self._new.team.s1.tags
            is_likely = is_fresh and is_phrase and against >= policy.ALARM * tried
            return value_lost_at(charge) is charge.node, is_likely, against / math.sqrt(tried)

        by_line = defaultdict[Place, list[Charge]](list)
        for charge in (max(own, key=support) for own in suspects):
            by_line[self._place(charge)].append(charge)
        found = (self._verdict(place, own, uses[place]) for place, own in by_line.items())
        worst_first = sorted(
            filter(None, found), key=lambda each: -each.share * (uses[each[:2]] or 1)
        )
        lines_in, kept = {each.words: each.places for each in bad}, dict[Place, LineFault]()
        for each in worst_first:  # What goes through a worse line may be that line's doing.
            if lines_in[each.example].isdisjoint(kept):
                kept.setdefault(each[:2], each)
        return list(kept.values())

    def _verdict(self, place: Place, charges: Sequence[Charge], uses: int) -> LineFault | None:
        """One fault must show again and again. Failing that, most sentences must be bad."""
        clear = [(each, each.fault) for each in charges if each.fault and each.fault.is_clear]
        kind, times = next(iter(Counter(fault.kind for _, fault in clear).most_common()), (None, 0))
        is_news = self._is_sound or all(kind != habit for habit, _ in self._old.blame.habits)
        alarm = policy.ALARM_IF_NEWS if is_news else policy.ALARM
        # Almost any string is some other one in the wrong order.
        needed = (policy.MOSTLY if kind == WORD_ORDER else alarm) * uses
        if times >= max(needed, policy.ALARM * len(charges), min(2, len(self.cases))):
            return self._explained(
                *next(pair for pair in clear if pair[1].kind == kind), times / uses
            )
        is_all_bad = self._old.referee and (self._old.samples.share or 0) < policy.MOSTLY
        needed = (policy.MOSTLY if self._is_sound else policy.NEARLY_ALL) * uses
        if is_all_bad or len(charges) < needed:
            return None
        why = (
            f"It goes through line {place[1]} of {place[0]}. cgw is not sure what is wrong with it."
        )
        return LineFault(*place, None, charges[0].tree.words(), why, len(charges) / uses)

    def _explained(self, charge: Charge, fault: Fault, share: float) -> LineFault:
        """Where a line may be right by itself, the line that uses it is named too, or instead."""
        place, words, rules = self._place(charge), charge.tree.words(), self._rules
        good = [each.tree for each in self.cases if each.is_good and place in each.places]
        if elsewhere := fits_elsewhere(charge, good, self._new.referee):
            user = charge.above[0]
            phrase = " ".join(charge.node.words())
            how = rules.what_it_does(user, charge.tree, fault)
            why = f'"{phrase}" cannot stand there, though it can in "{" ".join(elsewhere)}" {how}'
            return LineFault(*rules.places[rules.of[user.production]][0], None, words, why, share)
        node = value_lost_at(charge)
        why = f"{fault.explanation}. {rules.what_it_does(node, charge.tree, fault)}"
        if node is not charge.node:
            place = rules.places[rules.of[node.production]][0]
        elif node.is_tag and charge.above:
            use = charge.above[0].production
            if use in self.places or len(good) >= policy.FEWEST_WITNESSES:
                why += f" Or the fault is in its use: {rules.label(rules.of[use])}."
        return LineFault(*place, fault.kind, words, why, share)
