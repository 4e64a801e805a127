"""The least solution of x[A] = sum of p * x[left] * x[right] over A's rules.

With words worth 0 this is the probability of being empty; with words worth 1, of finishing.
Arrays over symbols have one extra element at the end, so that NONE indexes a constant.
"""

from collections import defaultdict

import numpy as np

from workbench.engine.linear import Sparse, solve_linear
from workbench.engine.pcfg import BinaryRules, Flags, Floats, Ints
from workbench.support.graphs import components
from workbench.support.progress import checkpoint

_NEWTON_STEPS = 200


def derivable(rules: BinaryRules, given: Flags) -> Flags:
    """The symbols that can be rewritten to nothing but `given` symbols."""
    known = given.copy()
    known[-1] = True
    while True:
        checkpoint()
        new = known[rules.left] & known[rules.right] & ~known[rules.parent]
        if not new.any():
            return known
        known[rules.parent[new]] = True


def least_solution(rules: BinaryRules, given: Flags) -> Floats:
    """Symbols in `given` are worth 1. Infinity marks a sum that diverges."""
    usable = derivable(rules, given)
    rules = rules.where(usable[rules.left] & usable[rules.right])
    values = given.astype(np.float64)
    values[-1] = 1.0
    own: dict[int, list[int]] = defaultdict(list)
    children: dict[int, list[int]] = defaultdict(list)
    left, right, weight = rules.left.tolist(), rules.right.tolist(), rules.probability.tolist()
    for index, parent in enumerate(rules.parent.tolist()):
        own[parent].append(index)
        children[parent] += left[index], right[index]
    for members in components(children):
        symbol = members[0]
        if len(members) == 1 and symbol not in children[symbol]:
            total = sum(weight[r] * values[left[r]] * values[right[r]] for r in own[symbol])
            values[symbol] = 1.0 if abs(total - 1) < 1e-15 else total
        else:
            inside = np.array([index for member in members for index in own[member]])
            _newton(rules.where(inside), np.array(members), values)
    return values


def _newton(rules: BinaryRules, members: Ints, values: Floats) -> None:
    """Solve one component in place. Plain iteration would crawl on a critical grammar."""
    position = np.full(len(values), -1)
    position[members] = np.arange(len(members))
    rows = position[rules.parent]
    columns = np.concatenate([position[rules.left], position[rules.right]])
    unknown = columns >= 0

    def residual() -> Floats:
        terms = rules.probability * values[rules.left] * values[rules.right]
        return np.bincount(rows, terms, len(members)) - values[members]

    with np.errstate(all="ignore"):
        for _ in range(_NEWTON_STEPS):
            checkpoint()
            gap = residual()
            if (np.abs(gap) <= 1e-15 * values[members]).all():
                break
            slopes = np.tile(rules.probability, 2) * values[np.append(rules.right, rules.left)]
            step = solve_linear(Sparse(np.tile(rows, 2), columns, slopes).where(unknown), gap)
            if not (step >= -1e-7 * np.maximum(values[members], np.abs(step).max())).all():
                break
            values[members] += np.maximum(step, 0)
            if (step <= 1e-15 * values[members]).all():
                break
        if not (np.abs(residual()) <= 1e-9 * values[members]).all():
            values[members] = np.inf
            return
    # At a double root rounding stops Newton's method 1e-8 short, and the next component up would
    # take the square root of that error. So where 1 is a root and is this close, take it.
    found = values[members]
    if (np.abs(found - 1) < 1e-6).all():
        values[members] = 1.0
        if np.abs(residual()).max() > 1e-13:
            values[members] = found
