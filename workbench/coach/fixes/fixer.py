"""Plans the fixes that follow from a fault, and tries each."""

from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from workbench.coach import policy
from workbench.coach.advice import Advice, best_first
from workbench.coach.blame import Charge
from workbench.coach.fixes.agreement import Agreement
from workbench.coach.fixes.rewriting import rewrite
from workbench.coach.fixes.split import Narrowing, Split
from workbench.coach.fixes.values import Valuer
from workbench.coach.mal_rules import MalRule
from workbench.coach.trial import Situation, Trial, balloons
from workbench.coach.written_rules import Slot, WrittenRule
from workbench.edit.patch import Patch
from workbench.grammar.parameters import base_name
from workbench.grammar.tree import Span, nodes_over
from workbench.grammar.writing import name_for_word
from workbench.support.wording import listed

_NOT_NEEDED = "None of the good sentences that cgw tried needs this rule."


class Plan(NamedTuple):
    """A fix that has yet to be tried."""

    kind: str
    title: str
    reason: str
    changes: dict[str, str]


class Fixer:
    """For one bad sentence, which has a thumbs-down in `situation`."""

    def __init__(self, situation: Situation, charge: Charge) -> None:
        self._situation, self._charge = situation, charge
        self._alike = [charge, *situation.blame.alike(charge)]
        """The bad sentences with this fault, whose rules are mended together."""
        self._rules = situation.blame.rules
        self.has_a_long_fix = False

    def fixes(self, *, may_remove: bool) -> list[Advice]:
        """Best first. Each keeps every dev and thumbs-up sentence."""
        plans = [*(self._removals() if may_remove else ()), *self._narrowings()]
        distinct = {tuple(plan.changes.items()): plan for plan in plans if plan.changes}
        return best_first(filter(None, map(self._tried, distinct.values())))[: policy.MOST_ADVICE]

    def _removals(self) -> Iterator[Plan]:
        """Of the rule that is blamed, and of the word's tag. The trial says which can go."""
        rules, charge = self._rules, self._charge
        lowest = nodes_over(charge.tree.spans(), charge.fault[:2])[:1] if charge.fault else []
        for rule in dict.fromkeys(rules.of[node.production] for node in (charge.node, *lowest)):
            if len(rules.by_family[rules.family(rule.lhs)]) > 1:
                title = f"Remove {rules.label(rule)}"
                if rules.is_word_rule(rule) and rule.lhs in rules.team.s1.tags:
                    title = f"Take the tag {rule.lhs} from {' '.join(rule.rhs)}"
                slots = self._slots(charge, charge.fault[:2]) if charge.fault else []
                alike = (rules.same_place(*s, exactly=True) for s in slots if s[0] == rule)
                gone = dict.fromkeys([rule, *(each for each, _ in next(alike, []))])
                changes = rewrite(Patch(rules.team), rules, gone).changes()
                yield Plan("remove", title, _NOT_NEEDED, changes)

    def _slots(self, charge: Charge, span: Span) -> list[Slot]:
        """The places that lead down to some words, lowest first."""
        nodes, of = nodes_over(charge.tree.spans(), span), self._rules.of
        return [(of[up.production], up.children.index(n)) for n, up in pairwise(nodes)]

    def _narrowings(self) -> Iterator[Plan]:
        fault, referee = self._charge.fault, self._situation.referee
        if fault and not fault.rule:
            yield from self._exclusions(fault[:2])
        elif fault and fault.rule and referee and (fault.rule.wanted or fault.rule.fits):
            valuer = Valuer(self._rules, referee, fault.rule)
            yield from self._splits(valuer, fault.rule, fault[:2])
            if fault.rule.is_agreement and fault.other:
                mirrored = fault.rule._replace(wanted=fault.rule.found, found=fault.rule.wanted)
                yield from self._splits(valuer, mirrored, fault.other)
            if fault.rule.wanted:
                yield from self._agreements(valuer, fault.rule, fault.parts)

    def _exclusions(self, span: Span) -> Iterator[Plan]:
        """With only the team's word for it: a place keeps out the one choice that it has here."""
        places = zip(
            self._slots(self._charge, span),
            nodes_over(self._charge.tree.spans(), span),
            strict=False,
        )
        if found := next((pair for pair in places if pair[0][0].rhs[1:]), None):
            choice = self._rules.of[found[1].production]
            suffix = "_".join(name_for_word(base_name(token)) for token in choice.rhs)
            yield self._split(
                [found[0]], lambda r: None if r == choice else (), lambda x: f"{x}_no_{suffix}"
            )

    def _splits(self, valuer: Valuer, fault: MalRule, span: Span) -> Iterator[Plan]:
        """At the blamed rule, or for a word at the rules nearest to it."""

        def narrowing(rule: WrittenRule) -> tuple[int, ...] | None:
            values, carriers = valuer.of(rule)
            is_unknown_word = not values and self._rules.is_word_rule(rule)
            return carriers if (fault.wanted or fault.fits) in values or is_unknown_word else None

        def name(old: str) -> str:
            if fault.fits.startswith(old[:-1] if old == fault.symbol else old):
                return fault.fits
            suffix = f"_{fault.wanted or fault.name}"
            return old + ("_only" if old.endswith(suffix) else suffix)

        slots = self._slots(self._charge, span)
        joining = next((n for n, (rule, _) in enumerate(slots) if rule.rhs[1:]), len(slots))
        own = [slot for slot in slots if slot[0] == self._charge.rule]
        for rule, at in dict.fromkeys([*own[:1], *slots[: joining + 1]]):
            if len(valuer.of_symbol(rule.rhs[at])) < 2:
                continue
            family = self._rules.family(rule.rhs[at])
            others = (
                (other, place)
                for each in self._alike
                for other, place in self._slots(each, each.fault[:2] if each.fault else span)
                if self._rules.family(other.rhs[place]) == family
                and (other == each.rule or self._rules.is_word_rule(each.rule))
            )
            for chosen in (
                [(rule, at)],
                [(rule, at), *[*dict.fromkeys(others)][: policy.MOST_LINES_ALIKE]],
            ):
                lines = (self._rules.same_place(*s, exactly=bool(fault.fits)) for s in chosen)
                yield self._split([*dict.fromkeys(chain([(rule, at)], *lines))], narrowing, name)

    def _split(self, slots: list[Slot], narrowing: Narrowing, name: Callable[[str], str]) -> Plan:
        (rule, at), split = slots[0], Split(self._rules, narrowing, name, slots)
        changes = split.changes()
        left_out = listed((" ".join(each.rhs) or "nothing" for each in split.left_out), 4)
        reason = f"Not every {rule.rhs[at]} fits there, so the rule asks for a narrower symbol."
        also = " and lines like it" * (len({self._rules.places[r][0] for r, _ in slots}) > 1)
        title = f"Split {rule.rhs[at]} for {self._rules.label(rule)}{also}"
        return Plan(
            "split", title, reason + f" It leaves out {left_out}." * bool(left_out), changes
        )

    def _agreements(self, valuer: Valuer, fault: MalRule, parts: list[Span]) -> Iterator[Plan]:
        rules, agreement = self._rules, Agreement(self._rules, valuer)
        spans = self._charge.tree.spans()
        node = nodes_over(spans, *parts)[0]
        holders = {each for part in parts for each in nodes_over(spans, part)}
        rule = rules.of[node.production]
        places = [at for at, child in enumerate(node.children) if child in holders]
        symbols = [rule.rhs[at] for at in places]
        if fault.is_agreement and sum(len(valuer.of_symbol(each)) > 1 for each in symbols) == 2:
            left, right = (dict(rules.same_place(rule, at)) for at in places)
            meetings = {each: (left[each], right[each]) for each in left if each in right}
            reason = (
                f"{rules.label(rule)} joins phrases whatever their {fault.kind}. A parameter in "
                "[ ] carries it up from the words, so that the rule can ask for the same on both."
            )
            title = f"Make {listed(map(base_name, symbols))} agree in {fault.kind}"
            changes = agreement.changes(meetings, self._charge.rule, fault.kind)
            yield Plan("agree", title, reason, changes)
        else:
            for rule, at in self._slots(self._charge, parts[0]):
                token = rule.rhs[at]
                if rule == self._charge.rule and rules.family(token) != token:
                    new = agreement.with_value(token, fault.wanted)
                    changed = {
                        each: each.having({n: new}) for each, n in rules.same_place(rule, at)
                    }
                    changes = rewrite(Patch(rules.team), rules, changed).changes()
                    title = f"Ask for {new} in {rules.label(rule)}"
                    yield Plan("agree", title, f"That place takes {fault.name}.", changes)

    def _tried(self, plan: Plan) -> Advice | None:
        situation, words = self._situation, self._charge.tree.words()
        trial = Trial(situation, plan.changes)
        if not trial.is_safe or balloons(trial.before.team, trial.team):
            return None
        if trial.edit.unparsed_words or trial.costs_too_much:
            return None
        gone, stopped = not trial.after.parsed([words])[0], trial.stopped
        is_needed = plan.kind == "remove" and (
            trial.lost(situation.examples[0])
            or (trial.old_sentences.share or 0) > policy.MOST_GOOD_REMOVED
        )
        if is_needed or not (gone or stopped):
            return None
        if trial.lines_added > policy.MOST_LINES_ADDED:
            self.has_a_long_fix = True
            return None
        outcome = "S1 stops saying it" if gone else "S1 can still say it in another way"
        if len(stopped) > gone:
            outcome += f", and {len(stopped) / len(situation.bad):.0%} of its bad sentences"
        said = trial.old_sentences
        unsaid = dict.fromkeys([*stopped, *said.shortest(said.counted & ~said.good)])
        examples = sorted((w for w in unsaid if w != words), key=len)[: policy.MOST_EXAMPLES]
        return Advice(plan.kind, plan.title, plan.reason, trial, outcome, examples, gone)
