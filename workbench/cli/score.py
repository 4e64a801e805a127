from pathlib import Path
from typing import Annotated

import typer

from workbench.analysis.scores import score_team
from workbench.cli.common import AsJson, Folder, note, print_json, print_table, say, working
from workbench.grammar.problem import InputError
from workbench.grammar.wording import bits, counted
from workbench.team.files import read_sentence_file
from workbench.team.folder import load_team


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

    team = load_team(folder)
    if not (sentences or team.sentences or team.sentence_errors):
        note(*team.describe_files())
        raise InputError(
            "There is no sentence to score. Write one a line in "
            f"{team.layout.sentence_file or 'dev.sen'}, "
            f"or name a file of them: cgw score {folder} FILE"
        )
    chosen = read_sentence_file(sentences) if sentences else None
    with working():
        scores = score_team(team, chosen)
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
