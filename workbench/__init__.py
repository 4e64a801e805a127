"""cgw: a workbench for Competitive Grammar Writing. Start with `workbench.load(FOLDER)`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.api import (
        ChartEntry,
        CkyTable,
        Dependency,
        Explanation,
        Grammar,
        InputError,
        Outlook,
        Parse,
        Parses,
        Problem,
        Sample,
        Scores,
        Tree,
        load,
        loads,
    )

__all__ = [
    "ChartEntry",
    "CkyTable",
    "Dependency",
    "Explanation",
    "Grammar",
    "InputError",
    "Outlook",
    "Parse",
    "Parses",
    "Problem",
    "Sample",
    "Scores",
    "Tree",
    "load",
    "loads",
]


def __getattr__(name: str) -> object:
    """The API loads on first use, because every command and the app import this package."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("workbench.api"), name)


def __dir__() -> list[str]:
    return __all__
