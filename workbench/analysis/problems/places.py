"""Where a problem points."""

from dataclasses import replace

from workbench.grammar.lines import fields
from workbench.grammar.problem import Problem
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
