"""The commands that read a treebank: induce, train and evaluate."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from workbench.api import treebank
from workbench.cli.common import AsJson, print_json, say, working
from workbench.support.errors import InputError
from workbench.support.files import create_folder, read_text, require_unused
from workbench.support.wording import counted, listed
from workbench.treebank.induction import induced, is_count_file, team_of
from workbench.treebank.model import Pass, require_new
from workbench.treebank.span_parser import PASSES

TreeFile = Annotated[
    Path, typer.Argument(metavar="TREES", help="A file or folder of trees, in brackets or JSON.")
]


def induce(
    trees: TreeFile,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new team folder to write.")],
    parents: Annotated[
        bool, typer.Option("--parents", help="Tell phrases apart by their parent's label.")
    ] = False,
    siblings: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help="Let each child depend on only N children before it."
        ),
    ] = None,
    unsmoothed: Annotated[
        bool, typer.Option("--unsmoothed", help="Count the rules just as the trees have them.")
    ] = False,
) -> None:
    require_unused(out)
    if trees.is_file() and is_count_file(read_text(trees)):
        raise InputError(f"{trees} holds counts, and not trees. Run: cgw import {trees} {out}")
    with working(may_be_small=True):
        read = treebank.read_trees(trees)
        texts = induced(read, parents=parents, siblings=siblings, unsmoothed=unsmoothed)
    create_folder(out, texts)
    say(
        f"{counted(len(read), 'tree')} gave {counted(len(team_of(texts).s1.rules), 'rule')}.",
        f"Wrote {listed(texts, 6)}. To measure the grammar, run: cgw evaluate {out} OTHER-TREES",
    )


def train(
    trees: TreeFile,
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A new file to write.")],
    passes: Annotated[int, typer.Option(min=1, metavar="N", help="The parser's passes.")] = PASSES,
    seed: Annotated[int, typer.Option(metavar="K", help="For the order of the sentences.")] = 0,
    dev: Annotated[
        Path | None, typer.Option(metavar="TREES", help="Held-out trees, to score after each pass.")
    ] = None,
) -> None:
    require_new(model)
    with working() as wipe:

        def report(figures: Pass) -> None:
            wipe()
            say(str(figures))
            sys.stdout.flush()

        trained = treebank.train(trees, passes=passes, seed=seed, dev=dev, report=report)
    trained.save(model)
    say(f"Wrote {model}. To measure it, run: cgw evaluate {model} OTHER-TREES")


def evaluate(
    parser: Annotated[
        Path, typer.Argument(metavar="PARSER", help="A folder, a model, or a file of parsed trees.")
    ],
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="The right trees.")],
    as_json: AsJson = False,
) -> None:
    with working(may_be_small=True):
        evaluation = treebank.evaluate(parser, gold)
    if as_json:
        print_json(evaluation.as_json())
    else:
        say(str(evaluation))
