"""Splits a class: some places get a new symbol, with only the words and rules that fit there."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from workbench.coach.fixes.rewriting import line_for, rewrite
from workbench.coach.written_rules import Slot, WrittenRule, WrittenRules
from workbench.edit.patch import Patch
from workbench.grammar.parameters import base_name
from workbench.grammar.writing import as_choices

Narrowing = Callable[[WrittenRule], Collection[int] | None]
"""For a rule of the class: None if it does not fit, or else the children to narrow in turn."""


class Split:
    """The old class stays as it is, for every other place and for S2."""

    def __init__(
        self,
        rules: WrittenRules,
        narrowing: Narrowing,
        name: Callable[[str], str],
        slots: Sequence[Slot],
    ):
        self._rules, self._narrowing, self._name, self._slots = rules, narrowing, name, slots
        self._patch, self._done = Patch(rules.team), set[str]()
        self.left_out: list[WrittenRule] = []

    def changes(self) -> dict[str, str]:
        changed = dict[WrittenRule, WrittenRule]()
        for rule, at in self._slots:
            changed[rule] = changed.get(rule, rule).having({at: self._narrow(rule.rhs[at])})
        return rewrite(self._patch, self._rules, changed).changes()

    def _renamed(self, token: str) -> str:
        return self._name(base_name(token)) + token.removeprefix(base_name(token))

    def _narrow(self, token: str) -> str:
        """A class that has the name already, as after an earlier split, is used again."""
        rules, new = self._rules, self._renamed(token)
        if not rules.is_symbol(new) and rules.family(new) not in self._done:
            self._done.add(rules.family(new))
            last = rules.places[(own := rules.by_family[rules.family(token)])[-1]][-1]
            lines, words = list[str](), defaultdict[tuple[str, float], list[str]](list)
            for rule in own:
                lhs, weight = self._renamed(rule.lhs), rules.weight(rule)
                if (inner := self._narrowing(rule)) is None:
                    self.left_out.append(rule)
                elif rules.is_word_rule(rule) and rule.rhs:
                    words[lhs, round(weight, 6)].append(" ".join(rule.rhs))
                else:
                    copy = rule.having({at: self._narrow(rule.rhs[at]) for at in inner})
                    lines.append(line_for(self._patch, last, weight, lhs, " ".join(copy.rhs)))
            for (lhs, weight), sides in words.items():
                lines += (
                    line_for(self._patch, last, n * weight, lhs, rhs)
                    for rhs, n in as_choices(sides)
                )
            heading = f"{base_name(new)} is a part of {base_name(token)}."
            self._patch.add_paragraph(last, heading, lines)
        return new
