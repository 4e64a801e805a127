"""Loads the kernels ahead of the work that will need them."""

from workbench.engine import jit
from workbench.grammar.model import Grammar, Rule


def warm_up() -> None:
    from workbench.engine.forest import Forest
    from workbench.engine.parser import Parser
    from workbench.engine.sampler import Sampler

    jit.compile_kernels()
    parser = Parser(Grammar((Rule("START", ("word",), 1.0),), "START"))
    parser.scores([("word",)])
    Forest(parser.chart(("word",))).best()
    Sampler(parser.pcfg).draw([0])
