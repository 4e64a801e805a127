"""Where a problem points."""

from collections.abc import Iterable
from dataclasses import replace

from workbench.grammar.lines import fields
from workbench.grammar.model import Rule
from workbench.grammar.problem import Mend, Problem
from workbench.team.folder import Team

MOST_LISTED = 200
"""Of one kind of problem."""


def pointing_at(team: Team, problem: Problem, symbol: str) -> Problem:
    """Narrow a problem from its line to one symbol on it."""
    line = team.lines[problem.file][problem.line - 1]
    for field in fields(line)[1:]:
        if field.text == symbol:
            return replace(problem, column=field.start + 1, length=len(symbol))
    return problem


def respelling(team: Team, rules: Iterable[Rule], wrong: str, right: str) -> Mend:
    """On these rules' lines."""
    edits = []
    for file, number in dict.fromkeys((rule.file, rule.line) for rule in rules):
        line = team.lines[file][number - 1]
        for field in reversed(fields(line)[1:]):
            if field.text == wrong:
                line = line[: field.start] + right + line[field.end :]
        edits.append((file, number, (line,)))
    return Mend(f"Change it to {right}", tuple(edits))
