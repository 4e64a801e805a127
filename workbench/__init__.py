"""cgw: a workbench for Competitive Grammar Writing. Start with `workbench.load(FOLDER)`."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "ChartEntry",
    "CkyTable",
    "Dependency",
    "Explanation",
    "FaultReport",
    "Forecast",
    "Grammar",
    "InputError",
    "Parse",
    "Parses",
    "Problem",
    "Review",
    "Sample",
    "Scores",
    "Tree",
    "WriteUp",
    "load",
    "loads",
]

if TYPE_CHECKING:
    from workbench.analysis.cky import ChartEntry, CkyTable
    from workbench.analysis.samples import Sample
    from workbench.analysis.scores import Scores
    from workbench.api.grammar import Grammar, load, loads
    from workbench.api.parses import Parse, Parses
    from workbench.coach.explanation import Explanation
    from workbench.coach.fault_report import FaultReport
    from workbench.coach.forecast import Forecast
    from workbench.coach.review import Review
    from workbench.coach.write_up import WriteUp
    from workbench.grammar.tree import Tree
    from workbench.render.heads import Dependency
    from workbench.support.errors import InputError, Problem
else:
    _HOMES = {
        "ChartEntry": "analysis.cky",
        "CkyTable": "analysis.cky",
        "Dependency": "render.heads",
        "Explanation": "coach.explanation",
        "FaultReport": "coach.fault_report",
        "Forecast": "coach.forecast",
        "Grammar": "api.grammar",
        "InputError": "support.errors",
        "Parse": "api.parses",
        "Parses": "api.parses",
        "Problem": "support.errors",
        "Review": "coach.review",
        "Sample": "analysis.samples",
        "Scores": "analysis.scores",
        "Tree": "api.parses",
        "WriteUp": "coach.write_up",
        "load": "api.grammar",
        "loads": "api.grammar",
    }

    def __getattr__(name):
        """Each name loads on first use, because every command and the app import this package."""
        if name in _HOMES:
            return getattr(import_module(f"workbench.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
