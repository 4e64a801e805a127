"""Searches over directed graphs."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reachable(
    roots: Iterable[Node], successors: Callable[[Node], Iterable[Node] | None]
) -> set[Node]:
    """The roots, and all that they lead to."""
    found, newest = set[Node](), set(roots)
    while newest:
        found |= newest
        newest = set(chain.from_iterable(filter(None, map(successors, newest)))) - found
    return found


def is_cyclic(members: Sequence[Node], successors: Mapping[Node, Collection[Node]]) -> bool:
    """Whether a component leads back to itself."""
    return len(members) > 1 or members[0] in successors[members[0]]


def components(successors: Mapping[Node, Iterable[Node]]) -> list[list[Node]]:
    """Tarjan's algorithm. A component comes after all that it leads to. Only keys are nodes."""
    finished = len(successors)
    lowest: dict[Node, int] = {}
    unassigned: list[Node] = []
    found = []
    for root in successors:
        if root in lowest:
            continue
        lowest[root] = 0
        unassigned.append(root)
        path = [(root, 0, iter(successors[root]))]
        while path:
            node, position, untried = path[-1]
            for child in untried:
                if child in lowest:
                    if lowest[child] < lowest[node]:
                        lowest[node] = lowest[child]
                elif child in successors:
                    lowest[child] = len(unassigned)
                    path.append((child, len(unassigned), iter(successors[child])))
                    unassigned.append(child)
                    break
            else:
                path.pop()
                if lowest[node] == position:
                    found.append(unassigned[position:])
                    del unassigned[position:]
                    for member in found[-1]:
                        lowest[member] = finished
                else:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[node])
    return found
