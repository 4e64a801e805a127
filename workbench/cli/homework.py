"""The commands that show an algorithm step by step: em and agenda."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.analysis.problems.sentences import word_problems
from workbench.analysis.problems.weights import rescaled
from workbench.cli.common import (
    AsGiven,
    AsJson,
    Folder,
    Start,
    load_from,
    note,
    print_json,
    say,
    typed_sentence,
    working,
)


def em(
    folder: Folder,
    sentences: Annotated[
        Path | None,
        typer.Argument(metavar="[SENTENCES]", help="One a line. Default: the dev sentences."),
    ] = None,
    iterations: Annotated[int, typer.Option("-n", min=1, metavar="N", help="How many.")] = 5,
    as_json: AsJson = False,
) -> None:
    grammar = load_from(folder)
    with working():
        steps = grammar.em(sentences, iterations)
    if as_json:
        print_json([each.as_json() for each in steps])
    else:
        say("\n\n".join(map(str, steps)))


def agenda(
    folder: Folder,
    sentence: Annotated[str, typer.Argument(metavar="SENTENCE")],
    start: Start = None,
    as_given: AsGiven = False,
    as_json: AsJson = False,
) -> None:
    grammar = load_from(folder, start)
    note(*map(str, [] if as_given else rescaled(grammar.team)))
    with working(may_be_small=True):
        read = typed_sentence(grammar, sentence)
        found = (grammar.as_given() if as_given else grammar).agenda(read.words, start)
    if not (found.tree or grammar.team.layout.treebank):
        note(*map(str, word_problems(grammar.team, [read])))
    if as_json:
        print_json(found.as_json())
    else:
        say(str(found))
