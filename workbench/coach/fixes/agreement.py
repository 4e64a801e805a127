"""Carries a parameter from the words up to the rules where two phrases have to agree."""

from collections.abc import Collection, Mapping
from itertools import chain, count

from workbench.coach.fixes.rewriting import line_for, rewrite
from workbench.coach.fixes.values import RuleValues, Valuer
from workbench.coach.written_rules import WrittenRule, WrittenRules
from workbench.edit.patch import Patch
from workbench.grammar.parameters import VARIABLE, split_symbol, unnumbered, with_values


class Agreement:
    """A symbol that gains the parameter keeps its plain name too, for wherever else it is used."""

    def __init__(self, rules: WrittenRules, valuer: Valuer) -> None:
        self._rules, self._valuer = rules, valuer
        self._declared = rules.team.reading.variables
        self._patch = Patch(rules.team)
        self._variable = self._patch.variable_for(valuer.variable, valuer.values)

    def _slot(self, token: str) -> int | None:
        """Which of a symbol's parameters is this one, if it has it already."""
        for at, value in enumerate(split_symbol(token)[1] if self._declared else ()):
            if set(self._declared.get(unnumbered(value), [value])) & set(self._valuer.values):
                return at
        return None

    def with_value(self, token: str, value: str) -> str:
        (name, values), slot = split_symbol(token), self._slot(token)
        if slot is None:
            return token if values else with_values(name, [value])
        return with_values(name, (*values[:slot], value, *values[slot + 1 :]))

    def _tied(self, rule: WrittenRule, places: Collection[int], own: str = "") -> WrittenRule:
        """These children, and the left side as -1, get one value: any that one has already."""
        tokens = {at: (*rule.rhs, rule.lhs)[at] for at in places}
        slots = ((token, self._slot(token)) for token in tokens.values())
        written = [split_symbol(token)[1][slot] for token, slot in slots if slot is not None]
        taken = VARIABLE.findall(" ".join([rule.lhs, *rule.rhs]))
        free = (v for n in count(1) if (v := self._variable + str(n) * (n > 1)) not in taken)
        value = own or min(written, key=lambda v: (v[0] == "?", len(v)), default="") or next(free)
        new = {at: self.with_value(token, value) for at, token in tokens.items()}
        return rule.having(new)._replace(lhs=new.get(-1, rule.lhs))

    def changes(
        self, meetings: Mapping[WrittenRule, Collection[int]], blamed: WrittenRule, name: str
    ) -> dict[str, str]:
        """`blamed` may be a rule further down, which has the parameter but does not hand it on."""
        rules, plans = self._rules, dict[WrittenRule, RuleValues]()
        pending = [rule.rhs[at] for rule, places in meetings.items() for at in places]
        if blamed not in meetings and self._slot(blamed.lhs) is not None:
            plans[blamed] = self._valuer.of(blamed)
            pending += [blamed.rhs[at] for at in plans[blamed].carriers]
        gaining = list[str]()
        while pending:
            has_one = split_symbol(token := pending.pop())[1] or f"{token}[]" in rules.by_family
            if not has_one and token not in gaining:
                gaining.append(token)
                plans |= {rule: self._valuer.of(rule) for rule in rules.by_family[token]}
                pending += [r.rhs[at] for r in rules.by_family[token] for at in plans[r].carriers]
        changed = {rule: self._tied(rule, places) for rule, places in meetings.items()}
        for rule, (values, carriers) in plans.items():
            own = min(values) if len(values) == 1 else ""
            changed[rule] = self._tied(changed.get(rule, rule), (-1, *carriers), own)
        patch = rewrite(self._patch, rules, changed)
        self._keep_plain_names(patch, gaining, changed)
        if self._variable not in self._declared:
            patch.declare(self._variable, self._valuer.values, name)
        return patch.changes()

    def _keep_plain_names(
        self, patch: Patch, symbols: Collection[str], changed: Mapping[WrittenRule, WrittenRule]
    ) -> None:
        rules, team = self._rules, self._rules.team
        outside = (r.rhs for r in team.whole.rules if (r.file, r.line) not in team.s1.by_line)
        used = set(chain(*outside, *(changed.get(rule, rule).rhs for rule in rules.all)))
        for symbol in used.intersection(symbols):
            last = rules.places[rules.by_family[symbol][-1]][-1]
            either = with_values(symbol, [self._variable])
            patch.add_after(
                last, [line_for(patch, last, 1, symbol, either, f"any {symbol} at all")]
            )
