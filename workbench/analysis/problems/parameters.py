"""Misspelt values, and lines whose every instance was dropped."""

from collections import defaultdict
from itertools import chain

from workbench.analysis.lines import pointing_at
from workbench.analysis.problems.slips import with_an_arrow
from workbench.grammar.model import Rule
from workbench.grammar.parameters import VARIABLE, domains, instantiate, split_symbol
from workbench.grammar.read.lines import fields
from workbench.grammar.read.reader import ArrowLine
from workbench.support.errors import Problem
from workbench.support.limits import MOST_LISTED
from workbench.support.wording import closest, did_you_mean, listed
from workbench.team.folder import Team

Position = tuple[str, int, int]
"""A symbol's name, its number of parameters, and one position among them."""


def _positions(symbol: str) -> list[tuple[Position, str]]:
    name, values = split_symbol(symbol)
    return [((name, len(values), position), value) for position, value in enumerate(values)]


def lacking_an_arrow(team: Team) -> list[Rule]:
    """Plain lines that hold a variable, which only an arrow line fills in."""
    whole = team.whole
    named = (s for s in chain(whole.by_lhs, whole.used) if "?" in s and VARIABLE.search(s))
    if not (symbols := set(named)):
        return []
    return [rule for rule in whole.rules if not symbols.isdisjoint((rule.lhs, *rule.rhs))]


def _arrow_problem(team: Team, rule: Rule) -> Problem:
    shown, mend = with_an_arrow(team, rule) or ("1 S -> NP[?n] VP[?n]", None)
    message = f"A line with variables needs an arrow. {'Write' if mend else 'For example'}: {shown}"
    return rule.problem("parameter", "error", message, mend)


def parameter_problems(team: Team) -> list[Problem]:
    variables = team.reading.variables
    if arrowless := lacking_an_arrow(team):
        return [_arrow_problem(team, rule) for rule in arrowless[:MOST_LISTED]]
    if not variables:
        return []
    lines = {
        line: instantiate(line.parsed, domains(line.parsed, line.text, variables))
        for line in team.reading.arrow_lines
    }
    written = {*team.whole.by_lhs, *(f.lhs for each in lines.values() for f in each.families)}
    needed = {symbol for each in lines.values() for symbol in each.needs}
    needed.update(team.whole.used)
    defined: dict[Position, set[str]] = defaultdict(set)
    used: dict[Position, set[str]] = defaultdict(set)
    for values, symbols in ((defined, written), (used, needed)):
        for symbol in symbols:
            for position, value in _positions(symbol):
                values[position].add(value)
    declared = {value for values in variables.values() for value in values}

    slips, emptied = [], []
    for line, instances in lines.items():
        lhs, *rhs = (field.text for field in fields(line.text)[1:])
        faults = [(lhs, _left_fault(lhs, used, declared))]
        faults += [(symbol, _right_fault(symbol, defined, written)) for symbol in rhs]
        if found := next(((symbol, fault) for symbol, fault in faults if fault), None):
            slips.append(pointing_at(team, _problem(line, found[1]), found[0]))
        elif (line.file, line.number) not in team.whole.by_line:
            lacking = sorted(instances.needs.difference(team.whole.by_lhs))
            message = (
                f"This line gives no rule, because it needs {listed(lacking, 3)}, for which there "
                f"are no rules. Add one, as in: 1 {lacking[0]} -> …"
            )
            emptied.append((written.issuperset(lacking), _problem(line, message)))
    # A line that only needs another emptied line is an effect, not a cause.
    causes = slips or [problem for effect, problem in emptied if not effect]
    return causes or [problem for _, problem in emptied[:1]]


def _problem(line: ArrowLine, message: str) -> Problem:
    return Problem(line.file, line.number, "parameter", "error", message)


def _left_fault(symbol: str, used: dict[Position, set[str]], declared: set[str]) -> str:
    for position, value in _positions(symbol):
        wanted = used.get(position, set())
        if value[:1] != "?" and value not in declared | wanted and closest(value, wanted):
            return f"No rule asks for {value} in {symbol}.{did_you_mean(value, wanted)}"
    return ""


def _right_fault(symbol: str, defined: dict[Position, set[str]], written: set[str]) -> str:
    for position, value in _positions(symbol):
        name, size, _ = position
        if position not in defined:
            if sizes := sorted({other[1] for other in defined if other[0] == name}):
                return (
                    f"The rules for {name} have {sizes[0]} values in [ ], not {size}. Use as many."
                )
            if name in written:
                return (
                    f"The rules for {name} have no value in [ ]. Give each of them one on its left "
                    f"side, or write a plain {name} here."
                )
            # Any two names of two letters are one slip apart.
            advice = did_you_mean(name, {other[0] for other in defined}) if name[2:] else ""
            return f"{symbol} has no rules.{advice or f' Add one, as in: 1 {symbol} -> …'}"
        if value[:1] != "?" and value not in defined[position]:
            advice = did_you_mean(value, defined[position])
            options = listed(sorted(defined[position]), 8)
            cause = f"{value} is not a value of {name}, so what needs it is dropped."
            return f"{cause}{advice} The rules for {name} have {options}."
    return ""
