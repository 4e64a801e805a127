"""The least solution of x[A] = sum of p * x[left] * x[right] over A's rules.

With words worth 0 this is the probability of being empty; with words worth 1, of finishing.
Arrays over symbols have one extra element at the end, so that NONE indexes a constant.
"""

import warnings
from collections import defaultdict

import numpy as np

from workbench.engine.pcfg import BinaryRules, Flags, Floats, Ints
from workbench.engine.work import checkpoint
from workbench.grammar.graph import components

_DENSE_SIZE = 150
_FACTORED_SIZE = 20_000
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


def solve_linear(rows: Ints, columns: Ints, entries: Floats, constant: Floats) -> Floats:
    """x = M x + constant, for a sparse M whose repeated entries add. NaN if it is singular."""
    size = len(constant)
    if size <= _DENSE_SIZE:
        matrix = np.eye(size)
        np.subtract.at(matrix, (rows, columns), entries)
        try:
            return np.linalg.solve(matrix, constant).astype(np.float64)
        except np.linalg.LinAlgError:
            return np.full(size, np.nan)
    from scipy import sparse  # Imported late: it is slow to load, and small systems do without.
    from scipy.sparse.linalg import lgmres, spsolve

    system = sparse.eye_array(size) - sparse.coo_array((entries, (rows, columns)), (size, size))
    with warnings.catch_warnings(action="ignore"):
        if size > _FACTORED_SIZE:  # The factors of a system this large might not fit in memory.
            return np.asarray(lgmres(system.tocsr(), constant, rtol=1e-12, maxiter=100)[0])
        return np.asarray(spsolve(system.tocsc(), constant))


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
            step = solve_linear(np.tile(rows, 2)[unknown], columns[unknown], slopes[unknown], gap)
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
