"""cgw: a workbench for Competitive Grammar Writing. Start with `workbench.load(FOLDER)`."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Agenda",
    "ChartEntry",
    "CkyTable",
    "Dependency",
    "Evaluation",
    "Explanation",
    "FaultReport",
    "Forecast",
    "Grammar",
    "InputError",
    "Iteration",
    "Model",
    "Parse",
    "Parses",
    "Problem",
    "Review",
    "Sample",
    "Scores",
    "Tagger",
    "Tree",
    "WriteUp",
    "evaluate",
    "induce",
    "load",
    "load_model",
    "loads",
    "read_trees",
    "train",
    "train_tagger",
]

if TYPE_CHECKING:
    from workbench.analysis.agenda import Agenda
    from workbench.analysis.cky import ChartEntry, CkyTable
    from workbench.analysis.samples import Sample
    from workbench.analysis.scores import Scores
    from workbench.api.grammar import Grammar, load, loads
    from workbench.api.parses import Parse, Parses
    from workbench.api.treebank import evaluate, induce, read_trees, train, train_tagger
    from workbench.coach.explanation import Explanation
    from workbench.coach.fault_report import FaultReport
    from workbench.coach.forecast import Forecast
    from workbench.coach.review import Review
    from workbench.coach.write_up import WriteUp
    from workbench.grammar.tree import Tree
    from workbench.learn.plain_em import Iteration
    from workbench.render.heads import Dependency
    from workbench.support.errors import InputError, Problem
    from workbench.treebank.evaluation import Evaluation
    from workbench.treebank.model import Model, load_model
    from workbench.treebank.tagger import Tagger
else:
    _HOMES = {
        "Agenda": "analysis.agenda",
        "ChartEntry": "analysis.cky",
        "CkyTable": "analysis.cky",
        "Dependency": "render.heads",
        "Evaluation": "treebank.evaluation",
        "Explanation": "coach.explanation",
        "FaultReport": "coach.fault_report",
        "Forecast": "coach.forecast",
        "Grammar": "api.grammar",
        "InputError": "support.errors",
        "Iteration": "learn.plain_em",
        "Model": "treebank.model",
        "Parse": "api.parses",
        "Parses": "api.parses",
        "Problem": "support.errors",
        "Review": "coach.review",
        "Sample": "analysis.samples",
        "Scores": "analysis.scores",
        "Tagger": "treebank.tagger",
        "Tree": "api.parses",
        "WriteUp": "coach.write_up",
        "evaluate": "api.treebank",
        "induce": "api.treebank",
        "load": "api.grammar",
        "load_model": "api.treebank",
        "loads": "api.grammar",
        "read_trees": "api.treebank",
        "train": "api.treebank",
        "train_tagger": "api.treebank",
    }

    def __getattr__(name):
        """Each name loads on first use, because every command and the app import this package."""
        if name in _HOMES:
            return getattr(import_module(f"workbench.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
