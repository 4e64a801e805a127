"""What `import workbench` offers, and what the commands call."""

from workbench.analysis.cky import ChartEntry, CkyTable
from workbench.analysis.samples import Sample
from workbench.analysis.scores import Scores
from workbench.api.explanation import Explanation
from workbench.api.forecast import Forecast
from workbench.api.grammar import Grammar, load, loads
from workbench.api.parses import Parse, Parses
from workbench.grammar.heads import Dependency
from workbench.grammar.problem import InputError, Problem
from workbench.grammar.tree import Tree

__all__ = [
    "ChartEntry",
    "CkyTable",
    "Dependency",
    "Explanation",
    "Forecast",
    "Grammar",
    "InputError",
    "Parse",
    "Parses",
    "Problem",
    "Sample",
    "Scores",
    "Tree",
    "load",
    "loads",
]
