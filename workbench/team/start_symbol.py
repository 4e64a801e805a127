"""The start symbol of a grammar from another course, which has no START, TOP or S1."""

from workbench.grammar.graph import components
from workbench.grammar.model import Grammar
from workbench.team.backoff import BACKOFF_SYMBOL, MAIN_SYMBOL

START_SYMBOLS = ("START", "TOP", MAIN_SYMBOL)
_CUSTOMARY = ("root", "start", "top", "sigma", "sentence", "s")


def possible_starts(grammar: Grammar) -> list[str]:
    """The symbols that nothing else leads to. One alone, where the choice is evident."""
    graph = {s: below for s, below in grammar.dependencies.items() if s != BACKOFF_SYMBOL}
    if "ROOT" in graph:
        return ["ROOT"]
    groups = components(graph)
    group_of = {symbol: number for number, members in enumerate(groups) for symbol in members}
    led_to = {
        group_of[child]
        for symbol, below in grammar.dependencies.items()
        for child in below
        if child in group_of and group_of[child] != group_of.get(symbol)
    }
    tops = [symbol for symbol in graph if group_of[symbol] not in led_to]
    tops = [symbol for symbol in tops if graph[symbol]] or tops  # An unused tag is no rival.
    for name in _CUSTOMARY:
        if named := [symbol for symbol in tops if symbol.lower() == name]:
            return named[:1]
    # Most formats start at the first rule. That is evident if it also leads to most symbols.
    first = next(iter(graph), "")
    if first in tops and 2 * len(grammar.reachable(first)) > len(graph):
        return [first]
    return [*(["S"] if "S" in graph and len(tops) > 1 else []), *tops]
