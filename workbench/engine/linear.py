"""Sparse linear systems x = M x + constant, such as a grammar's expected lengths."""

from typing import NamedTuple

import numpy as np

from workbench.engine.pcfg import Flags, Floats, Ints
from workbench.support.errors import InputError
from workbench.support.progress import checkpoint

_SMALL, _QUICK_DENSE, _LARGEST_DENSE = 200, 1_500, 8_000
_MOST_FILL = 64
"""The entries that eliminating one unknown may add."""
_RESTARTS, _DIRECTIONS, _TOLERANCE, _STALLED = 50, 40, 1e-13, 0.9


class Unsolved(InputError):
    """Iteration has failed, which says nothing about the solution."""


class Sparse(NamedTuple):
    """A square matrix. Repeated entries add."""

    rows: Ints
    columns: Ints
    entries: Floats

    def where(self, keep: Flags | Ints) -> "Sparse":
        return Sparse(self.rows[keep], self.columns[keep], self.entries[keep])

    def times(self, vector: Floats) -> Floats:
        return np.asarray(np.bincount(self.rows, self.entries * vector[self.columns], len(vector)))


def solve_linear(matrix: Sparse, constant: Floats) -> Floats:
    """A singular system gives values that are not finite.

    Most of a large grammar's symbols have few neighbours. Those are eliminated, which leaves a core
    that is small enough to solve densely, or else so well connected that iteration is quick.
    """
    size = len(constant)
    with np.errstate(all="ignore"):
        if size > _SMALL:
            links = matrix.where(matrix.rows != matrix.columns)
            fill = np.bincount(links.rows, None, size) * np.bincount(links.columns, None, size)
            if 20 * (cheap := fill <= _MOST_FILL).sum() > size:
                # Of two linked ones, the dearer waits. The sine breaks ties as if at random.
                cost = fill + np.sin(np.arange(size) ** 2) / 2
                dearer = cost[links.rows] > cost[links.columns]
                cheap[np.where(dearer, links.rows, links.columns)] = False
                return _by_elimination(matrix, constant, cheap)
        if size > _QUICK_DENSE and (solution := _gmres(matrix, constant)) is not None:
            return solution
        if size > _LARGEST_DENSE:
            raise Unsolved(
                f"{size:,} symbols of this grammar depend on one another in long chains, and the "
                f"limit for that is {_LARGEST_DENSE:,}. Use a grammar with fewer symbols."
            )
        return _dense(matrix, constant)


def _by_elimination(matrix: Sparse, constant: Floats, gone: Flags) -> Floats:
    """None of the unknowns that go is in the equation of another."""
    checkpoint()
    from_gone, to_gone = gone[matrix.rows], gone[matrix.columns]
    pivot = 1 - matrix.where(from_gone & to_gone).times(np.ones(len(gone)))
    own, uses = matrix.where(from_gone & ~to_gone), matrix.where(to_gone & ~from_gone)
    own = own._replace(entries=own.entries / pivot[own.rows]).where(np.argsort(own.rows))
    known = np.where(gone, constant / pivot, 0)

    # Each use of an eliminated unknown becomes a copy of that unknown's equation.
    lengths = np.bincount(own.rows, minlength=len(gone))
    copies, ends = lengths[uses.columns], np.cumsum(lengths)[uses.columns]
    use = np.repeat(np.arange(len(copies)), copies)
    term = np.arange(len(use)) + (ends - np.cumsum(copies))[use]
    rest, number, size = matrix.where(~from_gone & ~to_gone), np.cumsum(~gone) - 1, (~gone).sum()
    rows, columns = np.append(rest.rows, uses.rows[use]), np.append(rest.columns, own.columns[term])
    entries = np.append(rest.entries, uses.entries[use] * own.entries[term])
    places, merged = np.unique(number[rows] * size + number[columns], return_inverse=True)
    smaller = Sparse(places // size, places % size, np.asarray(np.bincount(merged, entries)))

    solution = np.zeros(len(gone))
    solution[~gone] = solve_linear(smaller, (constant + uses.times(known))[~gone])
    return np.asarray(solution + known + own.times(solution))


def _dense(matrix: Sparse, constant: Floats) -> Floats:
    system = np.eye(len(constant))
    np.subtract.at(system, (matrix.rows, matrix.columns), matrix.entries)
    try:
        return np.linalg.solve(system, constant).astype(np.float64)
    except np.linalg.LinAlgError:
        return np.full(len(constant), np.nan)


def _gmres(matrix: Sparse, constant: Floats) -> Floats | None:
    """None if it stalls, as it does on chains that are longer than its directions reach."""
    solution, earlier = np.zeros(len(constant)), np.inf
    for _ in range(_RESTARTS):
        checkpoint()
        residual = constant + matrix.times(solution) - solution
        error, goal = np.linalg.norm(residual), _TOLERANCE * np.linalg.norm(solution + constant)
        if not error > goal:
            return solution + residual
        if error > _STALLED * earlier:
            break
        earlier = float(error)
        basis, reduced = np.zeros((_DIRECTIONS + 1, len(constant))), np.eye(_DIRECTIONS + 1)
        basis[0] = residual / error
        for step in range(_DIRECTIONS):
            known, direction = basis[: step + 1], matrix.times(basis[step])
            overlap = known @ direction
            direction = direction - overlap @ known
            length = np.linalg.norm(direction)
            reduced[: step + 2, step] -= np.append(overlap, length)
            system, wanted = reduced[: step + 2, : step + 1], np.append(error, np.zeros(step + 1))
            mixture = np.linalg.lstsq(system, wanted)[0]
            if np.linalg.norm(system @ mixture - wanted) < goal or length < _TOLERANCE:
                break
            basis[step + 1] = direction / length
        solution += mixture @ known
    return None
