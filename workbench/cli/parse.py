import shutil
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

import typer

from workbench.cli.common import (
    Folder,
    Start,
    load_from,
    note,
    print_table,
    say,
    typed_sentence,
    working,
)
from workbench.grammar.drawing import fitted
from workbench.grammar.problem import BrokenFiles
from workbench.grammar.sentences import Sentence, read_sentences, too_long
from workbench.team.files import decode, normalised
from workbench.team.folder import Team


def parse(
    folder: Folder,
    sentence: Annotated[
        str | None, typer.Argument(metavar="[SENTENCE]", help="Default: each line of stdin.")
    ] = None,
    start: Start = None,
    best: Annotated[int, typer.Option(min=1, metavar="K", help="Print the K best parses.")] = 1,
    chart: Annotated[bool, typer.Option("--chart", help="List every phrase S1 finds.")] = False,
) -> None:
    """Print the best parse. Piped, that is one bracketed tree a line, or "failure"."""
    team = load_from(folder, start)
    with working():
        for each in _stdin() if sentence is None else [typed_sentence(team, sentence)]:
            if problem := too_long(each):
                raise BrokenFiles([problem])
            if chart:
                _print_chart(team, each)
            _print_parses(team, each, start, best)
            sys.stdout.flush()


def _stdin() -> Iterator[Sentence]:
    """Line by line, so that a person or a program gets each answer at once."""
    if sys.stdin.isatty():
        note("Type one sentence a line. Ctrl+C ends this.")
    for number, data in enumerate(sys.stdin.buffer, 1):
        line = normalised(decode(data, "stdin"))
        if read_sentences("stdin", line):
            yield Sentence(tuple(line.split()), "stdin", number)
        else:  # A blank line or a comment is passed on, so that the output lines up.
            say(line.strip())
            sys.stdout.flush()


def _print_parses(team: Team, sentence: Sentence, start: str | None, most: int) -> None:
    from workbench.analysis.parses import describe_count
    from workbench.analysis.problems.sentences import word_problems
    from workbench.engine.forest import Forest
    from workbench.engine.parser import parser_of

    forest = Forest(parser_of(team.whole).chart(sentence.words, every_phrase=start is not None))
    parses = list(islice(forest.parses(start), most))
    by_backoff = parses and any(
        node.label in team.backoff.symbols for node in parses[0].tree.nodes()
    )
    if by_backoff and not start and parser_of(team.s1).score(sentence.words).parses:
        note(f'S1 parses "{sentence.text}" too, less probably. To see how, add: --start S1')
    if not parses:
        say("failure")
        note(*map(str, word_problems(team, [sentence])))
    elif not sys.stdout.isatty():
        say(*(tree.penn() for tree, _ in parses))
    else:
        total = describe_count(forest.count(start))
        for rank, (tree, log2_prob) in enumerate(parses, 1):
            say(f"Parse {rank} of {total}, log2 probability {log2_prob:.3f}")
            say(*fitted(tree, shutil.get_terminal_size().columns).lines(), "")


def _print_chart(team: Team, sentence: Sentence) -> None:
    from workbench.analysis.parses import PhraseChart

    chart = PhraseChart(team, sentence.words)
    print_table(
        ["Span", "Symbol", ">Probability", "Best split"],
        (
            [f"{begin}-{end}", entry.symbol, entry.probability, entry.split]
            for begin, end in chart.spans()
            for entry in chart.entries(begin, end)
        ),
    )
