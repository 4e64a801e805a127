"""How the textbook's symbols are written in one team's grammar."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from workbench.coach.hints.symbol_matches import Match, Values
from workbench.coach.textbook import Textbook, sentence_symbol
from workbench.grammar.parameters import base_name, split_symbol, with_values
from workbench.grammar.writing import is_valid_symbol
from workbench.team.folder import Team


class NameTaken(Exception):
    """The team uses both of a textbook symbol's names for something else."""


@dataclass
class SymbolFamily:
    """One textbook symbol with all its values, as the team writes it or would."""

    name: str
    style: Literal["parameter", "flat", "by value", "one value"]
    """As NP[sg] and NP[pl]; as one NP for both; as NP_sg and NP_pl; or as NP for sg alone."""
    members: dict[Values, str] = field(default_factory=dict)
    """The team's symbols as they are now."""

    @property
    def renames(self) -> dict[str, str]:
        """A symbol that has had one value so far gains a parameter when it first needs another."""
        members = self.members.items() if self.style == "parameter" else ()
        return {own: with_values(own, values) for values, own in members if own == self.name}


class SymbolNames:
    """One choice of which of the team's symbols to use."""

    def __init__(
        self, team: Team, book: Textbook, matches: Sequence[Match], trusted: Sequence[Match]
    ) -> None:
        """All the `matches` show the team's habits, and only the `trusted` ones are used."""
        self.team, self.book = team, book
        self._values: dict[str, list[Values]] = defaultdict(list)
        for symbol in book.grammar.nonterminals:
            self._values[base_name(symbol)].append(split_symbol(symbol)[1])
        chosen, habits = self._assign(trusted), self._assign(matches)
        by_value = {f: own for f, own in habits.items() if self._is_by_value(own)}
        phrasal = [s for own in by_value.values() for s in own.values() if s not in team.s1.tags]
        self.uses_variables = bool(team.reading.variables) or not phrasal
        self.uses_arrows = self.uses_variables or bool(team.reading.arrow_lines)
        self._taken = (
            {base_name(s) for s in team.whole.nonterminals} | team.vocabulary | {*team.whole.words}
        )
        self.families = {name: self._family(name, own) for name, own in chosen.items()}
        root = sentence_symbol(team.s1)
        self.families[book.root] = SymbolFamily(root, "flat", {(): root})
        self.meaning = {
            symbol: with_values(name, values)
            for name, family in reversed(self.families.items())
            for values, symbol in reversed(family.members.items())
        }
        """For each of the team's symbols that is in use here, the textbook's."""

    def keep_names(self, needed: Iterable[str]) -> None:
        """Gives no symbol a parameter unless the `needed` ones call for it.

        Symbols with the same values gain it together, so that NP, Det and Noun still agree.
        """
        single = {name: family for name, family in self.families.items() if family.renames}
        outgrown = {
            frozenset(self._values[name])
            for name, values in map(split_symbol, needed)
            if name in single and values not in single[name].members
        }
        for name, family in single.items():
            if frozenset(self._values[name]) not in outgrown:
                family.style = "one value"

    def can_spell(self, token: str) -> bool:
        name, values = split_symbol(token)
        family = self.family(name) if self.is_symbol(token) else None
        return not family or family.style != "one value" or values in family.members

    def _assign(self, matches: Sequence[Match]) -> dict[str, dict[Values, str]]:
        chosen: dict[str, dict[Values, str]] = {}
        owner: dict[str, str] = {}
        for match in matches:
            name = base_name(match.symbol)
            own = chosen.get(match.family, {})
            free = [v for v in match.values or self._values[match.family] if v not in own]
            if (
                free
                and (match.values or not own)
                and owner.setdefault(name, match.family) == match.family
            ):
                chosen[match.family] = own | dict.fromkeys(free, match.symbol)
        return chosen

    def _is_by_value(self, own: Mapping[Values, str]) -> bool:
        symbols = set(own.values())
        written = all(split_symbol(symbol)[1] == values for values, symbol in own.items())
        one_name = len({base_name(symbol) for symbol in symbols}) == 1
        return len(symbols) > 1 and not (written and one_name)

    def _family(self, name: str, own: dict[Values, str]) -> SymbolFamily:
        symbols = set(own.values())
        first, values = split_symbol(next(iter(own.values())))
        if len(symbols) == 1 and len(own) == len(self._values[name]):
            return SymbolFamily(next(iter(symbols)), "flat", own)
        one_each = len(symbols) == len(own) and values in ((), next(iter(own)))
        if self.uses_variables and one_each and not self._is_by_value(own):
            return SymbolFamily(first, "parameter", own)
        return SymbolFamily(name, "by value", own)

    def family(self, name: str) -> SymbolFamily:
        if name not in self.families:
            spelt = name if is_valid_symbol(name) else re.sub(r"\W", "", name) or "Phrase"
            fresh = self._free(spelt, self.book.other_names[name])
            style: Literal["parameter", "by value"] = (
                "parameter" if self.uses_variables else "by value"
            )
            self.families[name] = SymbolFamily(
                fresh, "flat" if self._values[name] == [()] else style
            )
        return self.families[name]

    def _free(self, name: str, other: str) -> str:
        """A number would not say how two symbols differ."""
        for each in (name, other):
            if each not in self._taken and each not in self.team.whole.nonterminals:
                self._taken.add(each)
                return each
        raise NameTaken

    def is_symbol(self, token: str) -> bool:
        return token in self.book.grammar.nonterminals or (
            bool(split_symbol(token)[1]) and base_name(token) in self._values
        )

    def spell(self, token: str) -> str:
        """A word stays as it is. A variable may be left in, unless the family is by value."""
        if not self.is_symbol(token):
            return token
        name, values = split_symbol(token)
        family = self.family(name)
        if family.style != "by value":
            return with_values(family.name, values if family.style == "parameter" else ())
        if values not in family.members:
            suffix = "".join(f"_{value}" for value in values)
            other = self.book.other_names[name]
            family.members[values] = self._free(family.name + suffix, other + suffix)
        return family.members[values]

    def unit(self, token: str) -> str:
        """What has to be defined for a token to be usable: a whole family, or one symbol."""
        family = self.family(base_name(token))
        return self.spell(token) if family.style == "by value" else family.name

    def exists(self, token: str) -> bool:
        family = self.family(base_name(token))
        return (
            self.spell(token) in self.team.s1.by_lhs
            if family.style == "by value"
            else bool(family.members)
        )
