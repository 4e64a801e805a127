from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import AsJson, Folder, note, print_json, print_table, say, working
from workbench.grammar.wording import bits, counted


def score(
    folder: Folder,
    sentences: Annotated[
        Path | None,
        typer.Argument(metavar="[SENTENCES]", help="One a line. Default: the dev sentences."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print S1's coverage and the cross-entropy."""
    from workbench.analysis.problems.parameters import parameter_problems
    from workbench.analysis.problems.sentences import word_problems
    from workbench.api import load

    grammar = load(folder)
    team = grammar.team
    team.require_readable()
    if not (sentences or team.sentences or team.sentence_errors):
        note(*team.describe_files())  # They may show why there is no sentence to score.
    with working(may_be_small=True):
        scores = grammar.score(sentences)
    failed = [each.sentence for each in scores.sentences if not each.parses]
    note(*map(str, parameter_problems(team) + word_problems(team, failed, 10)))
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
