"""Expands variables such as the `?n` in `VP[?n]` into ordinary symbols."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from workbench.grammar.lines import RuleLine
from workbench.grammar.problem import BadLine
from workbench.grammar.terminals import terminal
from workbench.grammar.wording import did_you_mean

_PARAMETERISED = re.compile(terminal("PARAMETERISED"))
VARIABLE = re.compile(terminal("PARAMETER"))
_AROUND_VARIABLES = re.compile(f"({VARIABLE.pattern})")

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
    if not choices:
        return len(line.expansions)
    sizes = {variable: len(values) for variable, values in choices}
    return sum(
        math.prod(sizes[v] for v in set(VARIABLE.findall(" ".join([line.lhs, *rhs]))))
        for rhs in line.expansions
    )


@lru_cache(maxsize=5_000)
def instantiate(line: RuleLine, choices: Domains) -> Instances:
    share = line.weight / len(line.expansions)
    if choices:
        families = tuple(_families(line, dict(choices), share))
    else:
        families = tuple(Family(line.lhs, share, (rhs,)) for rhs in line.expansions)
    symbols = {symbol for family in families for rhs in family.instances for symbol in rhs}
    return Instances(families, frozenset(s for s in symbols if "[" in s and split_symbol(s)[1]))


def _families(
    line: RuleLine, values: Mapping[str, tuple[str, ...]], share: float
) -> Iterator[Family]:
    def fillings(pieces: list[str], fixed: dict[str, str]) -> Iterator[tuple[str, dict[str, str]]]:
        """`pieces` is a text with its variables at the odd places."""
        variables, filled = pieces[1::2], pieces.copy()
        free = [variable for variable in dict.fromkeys(variables) if variable not in fixed]
        for pick in itertools.product(*map(values.__getitem__, free)):
            binding = fixed | dict(zip(free, pick, strict=True))
            filled[1::2] = map(binding.__getitem__, variables)
            yield "".join(filled), binding

    sides = [_AROUND_VARIABLES.split(" ".join(rhs)) for rhs in line.expansions]
    for lhs, fixed in fillings(_AROUND_VARIABLES.split(line.lhs), {}):
        for rhs in sides:
            instances = [tuple(map(intern, text.split())) for text, _ in fillings(rhs, fixed)]
            yield Family(intern(lhs), share, tuple(instances))


def symbols_without_rules(lines: Sequence[Instances], plain: Iterable[str]) -> set[str]:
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
