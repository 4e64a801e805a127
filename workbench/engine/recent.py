"""A cache of what is made from the last few grammars. The larger they are, the fewer it keeps."""

from collections.abc import Callable
from functools import wraps
from itertools import accumulate
from typing import TypeVar

from workbench.grammar.model import Grammar

Made = TypeVar("Made")

_FEWEST, _MOST, _MOST_RULES = 2, 6, 30_000


def for_recent_grammars(make: Callable[[Grammar], Made]) -> Callable[[Grammar], Made]:
    recent: dict[Grammar, Made] = {}  # Newest first. Threads share it, so it is never changed.

    @wraps(make)
    def cached(grammar: Grammar) -> Made:
        nonlocal recent
        known = recent
        if next(iter(known), None) is grammar:
            return known[grammar]
        made = known[grammar] if grammar in known else make(grammar)
        entries = list(({grammar: made} | recent).items())[:_MOST]
        fitting = sum(n <= _MOST_RULES for n in accumulate(len(each.rules) for each, _ in entries))
        recent = dict(entries[: max(_FEWEST, fitting)])
        return made

    return cached
