"""Expands variables such as the `?n` in `VP[?n]` into ordinary symbols."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from sys import intern
from typing import NamedTuple

from workbench.grammar.model import RuleLine
from workbench.grammar.notation import terminal
from workbench.support.errors import BadLine
from workbench.support.wording import did_you_mean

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


def with_values(name: str, values: Sequence[str]) -> str:
    return f"{name}[{','.join(values)}]" if values else name


def unnumbered(variable: str) -> str:
    """`?n2` takes its values from `?n`."""
    return variable.rstrip("0123456789")


def base_name(symbol: str) -> str:
    return split_symbol(symbol)[0]


@lru_cache(maxsize=5_000)
def _variables(line: RuleLine) -> tuple[str, ...]:
    symbols = dict.fromkeys([line.lhs, *itertools.chain(*line.expansions)])
    return tuple(dict.fromkeys(VARIABLE.findall(" ".join(symbols))))


def domains(line: RuleLine, text: str, declared: Mapping[str, tuple[str, ...]]) -> Domains:
    found = []
    for variable in _variables(line):
        values = declared.get(variable) or declared.get(unnumbered(variable))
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
    symbols = set(itertools.chain.from_iterable(rhs for f in families for rhs in f.instances))
    return Instances(families, frozenset(s for s in symbols if "[" in s and split_symbol(s)[1]))


def _families(
    line: RuleLine, values: Mapping[str, tuple[str, ...]], share: float
) -> Iterator[Family]:
    own = list(dict.fromkeys(VARIABLE.findall(line.lhs)))
    left_sides = _filled((line.lhs,), own, values)
    sides = []
    for rhs in line.expansions:
        variables = list(dict.fromkeys([*own, *VARIABLE.findall(" ".join(rhs))]))
        sides.append(_filled(rhs, variables, values))
    for number, (lhs,) in enumerate(left_sides):
        for instances in sides:
            size = len(instances) // len(left_sides)
            yield Family(lhs, share, instances[number * size : (number + 1) * size])


def _filled(
    symbols: Sequence[str], variables: list[str], values: Mapping[str, tuple[str, ...]]
) -> tuple[tuple[str, ...], ...]:
    """The symbols under every choice of values. The first variable changes the slowest."""
    picks = list(itertools.product(*map(values.__getitem__, variables)))

    def column(symbol: str) -> Iterator[str]:
        pieces = _AROUND_VARIABLES.split(symbol)
        if not pieces[1:]:
            return itertools.repeat(intern(symbol), len(picks))
        own_values = itemgetter(*map(variables.index, pieces[1::2]))
        template = "%s".join(piece.replace("%", "%%") for piece in pieces[::2])
        return map(intern, map(template.__mod__, map(own_values, picks)))

    return tuple(zip(*map(column, symbols), strict=True)) if symbols else ((),) * len(picks)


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
