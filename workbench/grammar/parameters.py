"""Expands variables such as the `?n` in `VP[?n]` into ordinary symbols."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from workbench.grammar.lines import RuleLine
from workbench.grammar.problem import BadLine
from workbench.grammar.wording import did_you_mean

_PARAMETERISED = re.compile(r"([^\[\]]+)\[([^\[\]]+)\]")
VARIABLE = re.compile(r"(?<=[\[,])\?[^\W\d]\w*(?=[\],])")

Domains = tuple[tuple[str, tuple[str, ...]], ...]
"""Each variable of a line with its values."""


class Family(NamedTuple):
    """One expansion of a line, for one left side: its instances share the weight."""

    lhs: str
    weight: float
    instances: tuple[tuple[str, ...], ...]


class Instances(NamedTuple):
    """A line with every variable filled in."""

    families: tuple[Family, ...]
    needs: frozenset[str]
    """The parameterised symbols on their right sides."""


@lru_cache(maxsize=50_000)
def split_symbol(symbol: str) -> tuple[str, tuple[str, ...]]:
    """`NP[sg,subj]` gives `NP` and its values. Any other symbol has no values."""
    found = _PARAMETERISED.fullmatch(symbol)
    return (found[1], tuple(found[2].split(","))) if found else (symbol, ())


@lru_cache(maxsize=5_000)
def _variables(line: RuleLine) -> tuple[str, ...]:
    symbols = dict.fromkeys([line.lhs, *itertools.chain(*line.expansions)])
    return tuple(dict.fromkeys(VARIABLE.findall(" ".join(symbols))))


def domains(line: RuleLine, text: str, declared: Mapping[str, tuple[str, ...]]) -> Domains:
    found = []
    for variable in _variables(line):
        values = declared.get(variable) or declared.get(variable.rstrip("0123456789"))
        if not values:
            raise BadLine(
                f"{variable} is not declared.{did_you_mean(variable, declared)} Declare a variable "
                f"on a line of its own, as in: {variable.rstrip('0123456789')} = sg | pl",
                text.find(variable),
                len(variable),
                "parameter",
            )
        found.append((variable, values))
    return tuple(found)


@lru_cache(maxsize=5_000)
def count_instances(line: RuleLine, choices: Domains) -> int:
    sizes = {variable: len(values) for variable, values in choices}
    return sum(
        math.prod(sizes[v] for v in set(VARIABLE.findall(" ".join([line.lhs, *rhs]))))
        for rhs in line.expansions
    )


@lru_cache(maxsize=5_000)
def instantiate(line: RuleLine, choices: Domains) -> Instances:
    values = dict(choices)

    def fillings(text: str, fixed: dict[str, str]) -> list[tuple[str, dict[str, str]]]:
        free = [v for v in dict.fromkeys(VARIABLE.findall(text)) if v not in fixed]
        picks = itertools.product(*(values[variable] for variable in free))
        bindings = [fixed | dict(zip(free, pick, strict=True)) for pick in picks]
        return [(_filled(text, binding), binding) for binding in bindings]

    share = line.weight / len(line.expansions)
    families = tuple(
        Family(lhs, share, tuple(tuple(text.split()) for text, _ in fillings(" ".join(rhs), fixed)))
        for lhs, fixed in fillings(line.lhs, {})
        for rhs in line.expansions
    )
    symbols = {symbol for family in families for rhs in family.instances for symbol in rhs}
    return Instances(families, frozenset(s for s in symbols if split_symbol(s)[1]))


def _filled(text: str, binding: dict[str, str]) -> str:
    return VARIABLE.sub(lambda variable: binding[variable[0]], text)


def symbols_without_rules(lines: Sequence[Instances], plain: Collection[str]) -> set[str]:
    """What is left without rules once every instance that needs such a symbol is dropped."""
    needed = set().union(*(line.needs for line in lines)).difference(plain)
    support: Counter[str] = Counter()
    for line in lines:
        for family in line.families:
            support[family.lhs] += len(family.instances)
    missing = needed.difference(support)
    if not missing:
        return missing
    users: dict[str, list[list[str]]] = defaultdict(list)
    for line in lines:
        if line.needs:
            for lhs, _, instances in line.families:
                for rhs in instances:
                    standing = [lhs]  # Emptied when the instance is dropped.
                    for symbol in rhs:
                        users[symbol].append(standing)
    pending = list(missing)
    while pending:
        for standing in users[pending.pop()]:
            if standing:
                lhs = standing.pop()
                support[lhs] -= 1
                if not support[lhs] and lhs in needed:
                    missing.add(lhs)
                    pending.append(lhs)
    return missing
