"""Mal-rules: costly rules that each break one constraint of the referee's grammar.

Most are made from the referee's own rules. The others, and all the wording, are in `FAULTS_FILE`.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, permutations
from typing import Any, NamedTuple

from workbench.coach import policy
from workbench.coach.referee import Referee
from workbench.engine.pcfg import pcfg_of
from workbench.grammar.model import Production, RuleLine, is_punctuation
from workbench.grammar.parameters import base_name, domains, instantiate, split_symbol, with_values
from workbench.grammar.read.lines import parse_line
from workbench.support.errors import BadLine, InputError
from workbench.support.files import read_text
from workbench.team import shipped
from workbench.team.shipped import FAULTS_FILE

NUMBER, WORD_ORDER = "number", "word-order"
_AT_FAULT = "*"
_ANY_PARAMETER = '"$phrase" is $found, but in this place it has to be $wanted'


class MalRule(NamedTuple):
    """What it means that a sentence needs one such rule."""

    kind: str
    says: str
    """With `$phrase` and `$other` still to be filled in."""
    child: int
    """The place of the phrase at fault."""
    chance: float
    name: str
    """What would fit there, in words."""
    found: str
    """The phrase's own value, which leads to its head."""
    wanted: str = ""
    """The right value, where a parameter has the wrong one."""
    is_agreement: bool = False
    symbol: str = ""
    fits: str = ""
    """The referee's symbols for the phrase, and for those that could stand in its place."""
    is_local: bool = True
    """Whether nothing outside its phrase could put it right, as it could a missing object."""


class MalRules:
    """For one referee."""

    def __init__(self, referee: Referee) -> None:
        self._grammar, self._variables = referee.grammar, referee.source.reading.variables
        self._glossary, self._frequency = referee.glossary, referee.frequency
        self._right_sides = {(base_name(lhs), rhs) for lhs, rhs in self._grammar.sources}
        self._edition = referee.edition
        own = referee.folder / FAULTS_FILE
        path = own if own.is_file() else shipped.DATA / "grammars/textbook" / FAULTS_FILE
        try:
            self._data: dict[str, Any] = tomllib.loads(read_text(path))
            # Of two phrases that disagree, the later is taken for the one at fault.
            values = sorted(self._wrong_values(), key=lambda pair: pair[1].child)
            found = chain(values, self._wrong_orders(), self._listed(is_own=path == own))
            self.of: dict[Production, MalRule] = {
                rule: meaning for rule, meaning in found if self._is_new(rule)
            }
        except (
            tomllib.TOMLDecodeError,
            BadLine,
            KeyError,
            ValueError,
            TypeError,
            AttributeError,
        ) as error:
            cause = f"{error.args[0]} is missing" if isinstance(error, KeyError) else error
            raise InputError(
                f"{path} cannot be used. Compare it with the format in docs/instructor.md. "
                f"The cause: {cause}"
            ) from None

    def _reworded(self, wording: str) -> str:
        return self._edition.quoted(wording) if self._edition else wording

    def _is_new(self, rule: Production) -> bool:
        """A value that a rule only hands on to its left side is not that rule's constraint."""
        lhs, rhs = rule
        known = all(s in self._grammar.by_lhs or s in self._grammar.words for s in rhs)
        return (
            known and lhs in self._grammar.by_lhs and (base_name(lhs), rhs) not in self._right_sides
        )

    @cached_property
    def _common_rules(self) -> list[tuple[Production, float]]:
        """A broken rule that was far-fetched to begin with is never a sure reading."""
        chances = pcfg_of(self._grammar).probability.items()
        return [
            (rule, p) for rule, p in chances if self._frequency[rule] >= policy.RAREST_RULE_BROKEN
        ]

    @cached_property
    def _value_swaps(self) -> dict[str, dict[str, MalRule]]:
        """By the wanted value and the one that is found."""
        described = self._data.get("parameter", [])
        known = {value for each in described for value in each["values"]}
        others: list[dict[str, Any]] = [
            {
                "kind": self._glossary.get(variable, variable).partition(":")[0],
                "says": _ANY_PARAMETER,
                "values": {value: value for value in values},
            }
            for variable, values in self._variables.items()
            if known.isdisjoint(values) and variable not in self._data.get("fixed", ())
        ]
        swaps: dict[str, dict[str, MalRule]] = {}
        for each in (*described, *others):
            for (wanted, name), (found, other) in permutations(each["values"].items(), 2):
                name = self._reworded(name)
                says = each["says"].replace("$wanted", name).replace("$found", other)
                rule = MalRule(each["kind"], says, 0, each.get("weight", 1.0), name, found, wanted)
                if name:
                    swaps.setdefault(wanted, {}).setdefault(found, rule)
        return swaps

    def _wrong_values(self) -> Iterator[tuple[Production, MalRule]]:
        for (lhs, rhs), chance in self._common_rules:
            for at, (name, values) in enumerate(map(split_symbol, rhs)):
                for wanted in values:
                    # "The ants rides" is best read as a plural subject, not as a singular "the".
                    cost = policy.FAULT_WITHIN if wanted in split_symbol(lhs)[1] else 1.0
                    if cost < 1 and len(rhs) == 1:  # It only hands the value on.
                        continue
                    agrees = sum(wanted in split_symbol(each)[1] for each in rhs) > 1
                    for found, rule in self._value_swaps.get(wanted, {}).items():
                        child = with_values(name, [found if v == wanted else v for v in values])
                        broken = lhs, (*rhs[:at], child, *rhs[at + 1 :])
                        yield (
                            broken,
                            rule._replace(
                                child=at, chance=rule.chance * chance * cost, is_agreement=agrees
                            ),
                        )

    def _wrong_orders(self) -> Iterator[tuple[Production, MalRule]]:
        for (lhs, rhs), chance in self._common_rules if "order" in self._data else ():
            if len(rhs) == 2 and not any(map(is_punctuation, rhs)):
                says = self._data["order"]["says"]
                yield (
                    (lhs, rhs[::-1]),
                    MalRule(
                        WORD_ORDER, says, 1, chance * policy.FAULT_WITHIN, "", "", is_local=False
                    ),
                )

    def _listed(self, *, is_own: bool) -> Iterator[tuple[Production, MalRule]]:
        """English's rules serve another referee only where it has the same symbols."""
        known = {*map(base_name, self._grammar.by_lhs), *self._grammar.words, *self._variables}
        for each in self._data.get("fault", ()):
            if not isinstance(line := parse_line(f"1 {each['rule']}"), RuleLine):
                raise ValueError(f"{each['rule']} is not a rule")
            if not all(any(s.startswith(_AT_FAULT) for s in rhs) for rhs in line.expansions):
                raise ValueError(f"no {_AT_FAULT} marks the phrase at fault, in {each['rule']}")
            used = {
                base_name(s.removeprefix(_AT_FAULT)) for s in chain([line.lhs], *line.expansions)
            }
            if unknown := used.union(re.findall(r"\?[a-z]+", each["rule"])) - known:
                if is_own:
                    raise ValueError(f"the referee has no {min(unknown)}, in {each['rule']}")
                if not self._edition:  # There, the choices that it has the words for remain.
                    continue
            for lhs, _, instances in instantiate(line, domains(line, "", self._variables)).families:
                for marked in instances:
                    at = [symbol.startswith(_AT_FAULT) for symbol in marked].index(True)
                    rhs = tuple(symbol.removeprefix(_AT_FAULT) for symbol in marked)
                    symbol, values = split_symbol(rhs[at])
                    fits, name = each.get("fits", ("", ""))
                    own = (
                        each["kind"],
                        self._reworded(each["says"]),
                        at,
                        each.get("weight", 1.0),
                        name,
                    )
                    yield (
                        (lhs, rhs),
                        MalRule(
                            *own,
                            (*values, "")[0],
                            symbol=symbol,
                            fits=fits,
                            is_local=each.get("local", False),
                        ),
                    )
