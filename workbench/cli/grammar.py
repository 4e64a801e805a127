"""The commands that measure a grammar: score, check and sample."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from workbench.analysis.problems.check import length_note
from workbench.analysis.problems.parameters import parameter_problems
from workbench.analysis.problems.sentences import word_problems
from workbench.api.grammar import load
from workbench.cli.common import (
    AsJson,
    Folder,
    Start,
    load_from,
    note,
    print_json,
    print_table,
    say,
    working,
)
from workbench.engine import jit
from workbench.engine.termination import termination_of
from workbench.support.limits import MAX_SENTENCE_WORDS
from workbench.support.wording import bits, counted

_SECONDS_A_SAMPLE = 3e-4
"""In plain Python, for a small grammar."""


def score(
    folder: Folder,
    sentences: Annotated[
        Path | None,
        typer.Argument(metavar="[SENTENCES]", help="One a line. Default: the dev sentences."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    grammar = load(folder)
    team = grammar.team
    team.require_readable()
    if not (sentences or team.sentences or team.sentence_errors):
        note(*team.describe_files())  # They may show why there is no sentence to score.
    with working(may_be_small=True):
        scores = grammar.score(sentences)
    failed = [each.sentence for each in scores.sentences if not each.parses]
    note(*map(str, parameter_problems(team)))
    if not team.layout.treebank:
        note(*map(str, word_problems(team, failed, 10)))
    elif unseen := sum(
        w not in team.known_words for s in scores.sentences for w in s.sentence.words
    ):
        note(
            f"Not in the grammar: {counted(unseen, 'word')}. Such a word is scored like one seen "
            "once, so compare the cross-entropy only between grammars with the same words."
        )
    if as_json:
        print_json({**scores.as_json(), "grammar_files": team.layout.grammar_files})
        return
    note(*team.describe_files(str(sentences) if sentences else None))
    print_table(
        ["Parsed by", ">Bits/word", "Sentence"],
        ([each.status, bits(each.bits_per_word), each.sentence.text] for each in scores.sentences),
    )
    say(
        "",
        f"S1 coverage:    {scores.covered} of {len(scores.sentences)}",
        f"Cross-entropy:  {bits(scores.cross_entropy, 5)} bits/word over {scores.words:,} words",
        f"By best parse:  {bits(scores.best_parse_cross_entropy, 5)} bits/word",
    )
    if failed:
        rest = bits(scores.cross_entropy_of_rest, 5)
        say(
            f"No parse for {counted(len(failed), 'sentence')}; over the rest, {rest} bits/word. "
            f"For the cause, run: cgw check {folder}"
        )


def check(folder: Folder, as_json: AsJson = False) -> None:
    grammar = load(folder)
    team = grammar.team
    with working():
        problems = grammar.check()
    if as_json:
        keys = ("file", "line", "column", "code", "severity", "message")
        print_json([{key: getattr(problem, key) for key in keys} for problem in problems])
    else:
        note(*team.describe_files())
        say(*(f"{p.place}: {p.severity} [{p.code}] {p.message}" for p in problems))
        total = counted(sum(problem.severity != "info" for problem in problems), "problem")
        say(f"{total}. {length_note(team, problems)}".strip())
    raise typer.Exit(int(any(problem.severity == "error" for problem in problems)))


def sample(
    folder: Folder,
    number: Annotated[int, typer.Option("-n", min=0, metavar="N", help="How many to draw.")] = 20,
    seed: Annotated[int, typer.Option(metavar="K", help="0 gives the app's samples.")] = 0,
    start: Start = None,
    trees: Annotated[bool, typer.Option("--trees", help="Print bracketed trees.")] = False,
) -> None:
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
