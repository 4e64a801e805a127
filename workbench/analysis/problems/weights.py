"""Numbers that look like probabilities, and that cgw rescales because they do not add up to 1."""

import math

from workbench.grammar.problem import Problem
from workbench.grammar.wording import listed
from workbench.team.folder import Team

_ROUNDING = 1e-4


def rescaled(team: Team) -> list[Problem]:
    """Weights look like probabilities if none passes 1, and only a symbol's sole rule has 1."""
    by_lhs = team.whole.by_lhs
    if any(r.weight > 1 or (r.weight == 1 and own[1:]) for own in by_lhs.values() for r in own):
        return []
    totals = {symbol: math.fsum(rule.weight for rule in own) for symbol, own in by_lhs.items()}
    odd = {
        symbol: total for symbol, total in totals.items() if total and abs(total - 1) > _ROUNDING
    }
    if not odd:
        return []
    sums = listed((f"{symbol} ({total:.4g})" for symbol, total in odd.items()), 8)
    message = (
        f"The numbers look like probabilities, but do not add up to 1 for {sums}. cgw rescales "
        "them so that they do. For the figures that you would get by hand, use cgw parse with "
        "--as-given."
    )
    return [by_lhs[next(iter(odd))][0].problem("rescaled", "info", message)]
