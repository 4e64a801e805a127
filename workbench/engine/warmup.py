"""Loads the kernels, and says so when they have to be compiled first."""

from collections.abc import Callable
from typing import Any

from workbench.grammar.model import Grammar, Rule

COMPILING = "Compiling the parser (first run only)"


def warm_up(on_compile: Callable[[], None], *, sampling: bool = False) -> None:
    """Numba compiles only what its cache lacks, and only then is `on_compile` called."""
    from numba.core import event

    from workbench.engine.forest import Forest
    from workbench.engine.parser import Parser
    from workbench.engine.sampler import Sampler

    class Announcer(event.Listener):  # type: ignore[misc]
        announced = False

        def on_start(self, _: Any) -> None:
            if not self.announced:
                self.announced = True
                on_compile()

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        parser = Parser(Grammar((Rule("START", ("word",), 1.0),), "START"))
        parser.scores([("word",)])
        Forest(parser.chart(("word",))).best()
        if sampling:
            Sampler(parser.pcfg.grammar).draw([0])
