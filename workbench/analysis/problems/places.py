"""Where a problem points."""

from dataclasses import replace

from workbench.grammar.lines import RuleLine, fields, parse_line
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


def with_an_arrow(team: Team, rule: Rule) -> tuple[str, Mend] | None:
    """The rule's line as shorthand, if it can be read so, and the mend that writes that."""
    line = team.lines[rule.file][rule.line - 1]
    begin, end = (fields(line)[2].start if rule.rhs else fields(line)[1].end), fields(line)[-1].end
    rhs = line[begin:end]
    rhs = f"{{{rhs}}}" if "|" in rhs and "{" not in rhs else rhs
    meant = line[:begin] + (f"-> {rhs}" if rhs else " -> e") + line[end:]
    if not isinstance(parse_line(meant), RuleLine):
        return None
    shown = " ".join(meant.partition("#")[0].split())
    return shown, Mend("Add the arrow", ((rule.file, rule.line, (meant,)),))
