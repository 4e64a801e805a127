"""The command that shows trees and charts: parse."""

import json
import math
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import workbench
from workbench.analysis.parses import describe_count
from workbench.analysis.problems.files import head_problems
from workbench.analysis.problems.sentences import word_problems
from workbench.analysis.problems.weights import rescaled
from workbench.api.grammar import Grammar
from workbench.api.parses import Parse, Parses, model_parses
from workbench.cli.common import (
    AsGiven,
    AsJson,
    Start,
    load_from,
    note,
    print_json,
    say,
    typed_sentence,
    working,
)
from workbench.grammar.sentences import Sentence, read_sentences, too_long
from workbench.render.dependencies import conllu
from workbench.render.svg import svg
from workbench.render.text import fitted
from workbench.support.diffs import lines_of
from workbench.support.encoding import UTF_16_MARKS, decode
from workbench.support.errors import BrokenFiles, InputError
from workbench.support.files import normalised
from workbench.support.wording import shortened
from workbench.team.layout import NLTK_ENDINGS

if TYPE_CHECKING:
    from workbench.treebank.model import Model

Format = Literal["tree", "penn", "arcs", "svg", "latex", "conllu"]


def parse(
    source: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="The team's folder, or a model from cgw train.")
    ],
    sentence: Annotated[
        str | None, typer.Argument(metavar="[SENTENCE]", help="Default: each line of stdin.")
    ] = None,
    start: Start = None,
    best: Annotated[int, typer.Option(min=1, metavar="K", help="Print the K best parses.")] = 1,
    chart: Annotated[bool, typer.Option("--chart", help="Print S1's CKY table first.")] = False,
    form: Annotated[
        Format | None, typer.Option("--format", help="Default: tree, or penn if piped.")
    ] = None,
    heads: Annotated[
        bool, typer.Option("--heads", help="Draw a heavy line to each phrase's head.")
    ] = False,
    as_given: AsGiven = False,
    as_json: AsJson = False,
) -> None:
    if form and as_json:
        raise InputError("--json cannot go with --format. Leave out one of the two.")
    if chart and form in ("svg", "latex", "conllu"):
        raise InputError(f"--chart cannot go with --format {form}. Leave out one of the two.")
    form = form or ("tree" if sys.stdout.isatty() or heads else "penn")
    grammar: Grammar | Model
    is_file = source.is_file() or (source.suffix and not source.exists())
    if is_file and source.suffix not in (".gr", *NLTK_ENDINGS):
        if start or best > 1 or chart or as_given:
            raise InputError(
                "A model gives one parse. Leave out --start, --best, --chart and --as-given."
            )
        grammar = workbench.load_model(source)
    else:
        grammar = load_from(source, start)
        note(*map(str, head_problems(grammar.team) + ([] if as_given else rescaled(grammar.team))))
        grammar = grammar.as_given() if as_given else grammar
    lines_up = form in ("tree", "penn", "arcs") and not as_json
    sentences = (
        _stdin(grammar, lines_up) if sentence is None else [typed_sentence(grammar, sentence)]
    )
    pictured: list[Parse] = []
    with working(may_be_small=True):
        for number, each in enumerate(sentences, 1):
            if problem := too_long(each):
                raise BrokenFiles([problem])
            if isinstance(grammar, Grammar):
                table = grammar.chart(each.words, start) if chart else None
                parses = grammar.parse(each.words, best, start)
                _note_surprises(grammar, each, parses, start)
            else:
                table, parses = None, model_parses(each.words, grammar.parse(each.words))
            if as_json:
                entries = {"chart": [entry.as_json() for entry in table]} if table else {}
                (_print_json_line if sentence is None else print_json)(parses.as_json() | entries)
            elif form == "svg":
                pictured += parses
            else:
                say(*([*table.lines(shutil.get_terminal_size().columns), ""] if table else []))
                _print_parses(parses, form, heads, number)
            sys.stdout.flush()
    if form == "svg":
        if not pictured:
            raise InputError(
                "There is no parse, so there is no picture. For the cause, run cgw why."
            )
        marked = {branch for each in pictured if heads for branch in each.heads.marked}
        print(svg([each.tree for each in pictured], marked), end="")


def _print_json_line(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def _stdin(grammar: "Grammar | Model", lines_up: bool) -> Iterator[Sentence]:
    """Line by line, so that a person or a program gets each answer at once."""
    if sys.stdin.isatty():
        note("Type one sentence a line. Ctrl+C ends this.")
    takes_any_word = not isinstance(grammar, Grammar) or grammar.team.layout.treebank
    for number, line in enumerate(_stdin_lines(), 1):
        if read_sentences("stdin", line):
            words = tuple(line.split())
            if takes_any_word and (split := grammar.words(line)) != words:
                note(
                    f"stdin:{number}: Lines are split only at spaces, so punctuation here is part "
                    f"of a word. A treebank would have: {' '.join(split)}"
                )
            yield Sentence(words, "stdin", number)
        elif lines_up:  # A blank line or a comment is passed on.
            say(line.strip())
            sys.stdout.flush()


def _stdin_lines() -> Iterator[str]:
    for above, data in enumerate(sys.stdin.buffer):
        if data[:2] in UTF_16_MARKS:  # It cannot be cut into lines until it is decoded.
            data += sys.stdin.buffer.read()
        try:
            yield from lines_of(normalised(decode(data, "stdin").text))
        except BrokenFiles as error:
            raise BrokenFiles(replace(p, line=above + p.line) for p in error.problems) from None


def _note_surprises(
    grammar: Grammar, sentence: Sentence, parses: Parses, start: str | None
) -> None:
    if not parses and grammar.team.layout.treebank:
        note(f'No rules from the training trees join up the words of "{shortened(sentence.text)}".')
    elif not parses:
        note(*map(str, word_problems(grammar.team, [sentence])))
    elif parses[0].uses_backoff and not start and grammar.score([sentence.words]).s1_covered:
        note(f'S1 parses "{sentence.text}" too, less probably. To see how, add: --start S1')


def _print_parses(parses: Parses, form: Format, heads: bool, number: int) -> None:
    if not parses:
        failures = {"conllu": conllu(parses.words, (), str(number)), "latex": "% failure\n"}
        print(failures.get(form, "failure\n"), end="")
    for rank, each in enumerate(parses, 1):
        if form == "penn":
            say(each.tree.penn())
        elif form == "latex":
            print(each.latex(heads=heads))
        elif form == "conllu":
            print(each.conllu(f"{number}-{rank}" if parses[1:] else str(number)), end="")
        else:
            total, width = describe_count(parses.total), shutil.get_terminal_size().columns
            marked = each.heads.marked if heads else ()
            drawn = [each.arcs()] if form == "arcs" else fitted(each.tree, width, marked).lines()
            headline = f"Parse {rank} of {total}, log2 probability {each.log2_prob:.3f}"
            say("The model's best parse" if math.isnan(each.log2_prob) else headline, *drawn, "")
