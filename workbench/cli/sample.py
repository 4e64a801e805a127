from itertools import islice
from typing import Annotated

import typer

from workbench.cli.common import Folder, Start, load_from, note, say
from workbench.engine import jit
from workbench.grammar.limits import MAX_SENTENCE_WORDS

_SECONDS_A_SAMPLE = 3e-4
"""In plain Python, for a small grammar."""


def sample(
    folder: Folder,
    number: Annotated[int, typer.Option("-n", min=0, metavar="N", help="How many to draw.")] = 20,
    seed: Annotated[int, typer.Option(metavar="K", help="0 gives the app's samples.")] = 0,
    start: Start = None,
    trees: Annotated[bool, typer.Option("--trees", help="Print bracketed trees.")] = False,
) -> None:
    """Print random sentences from S1, one a line."""
    from workbench.engine.termination import termination_of

    grammar = load_from(folder, start)
    s1 = grammar.team.s1
    jit.expect(number * _SECONDS_A_SAMPLE)
    runaways = 0
    for tree, text in islice(grammar.samples(seed, start), number):
        if tree is None:
            runaways += 1
            say("# ran away")  # A comment, so that the output is still a sentence file.
        else:
            say(tree.penn() if trees else text)
    never_end = 1 - termination_of(s1).finishes[start or s1.start]
    if runaways or never_end > 1e-9:
        note(
            f"{runaways} of {number} samples ran away, and were stopped before "
            f"{MAX_SENTENCE_WORDS:,} words. Exactly, {never_end:.1%} of derivations never end. "
            f"For the rules at fault, run: cgw check {folder}"
        )
