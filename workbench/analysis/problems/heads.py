"""Lines under [heads] in cgw.toml that decide nothing."""

from workbench.grammar.problem import Problem
from workbench.grammar.wording import did_you_mean
from workbench.team.folder import Team
from workbench.team.settings import SETTINGS_FILE


def head_problems(team: Team) -> list[Problem]:
    problems = []
    for choice in team.layout.heads:
        if all(choice.child_of(production) is None for production in team.whole.sources):
            known = {symbol.partition("[")[0] for symbol in team.whole.nonterminals}
            lhs, rhs = choice.sides
            names = (lhs, *rhs, *(() if isinstance(choice.wanted, int) else choice.wanted))
            slips = (did_you_mean(name, known) for name in names if name not in known)
            message = (
                f'Under [heads], "{choice.key}" fits no rule with such a child, so it does nothing.'
                f"{next(filter(None, slips), '')} Correct the line, or delete it."
            )
            problems.append(Problem(SETTINGS_FILE, 0, "unused-head", "warning", message))
    return problems
