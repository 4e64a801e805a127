"""The commands that start a team folder: new and import."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.common import Folder, say, working
from workbench.support.errors import InputError
from workbench.support.files import create_folder, read_text, require_unused
from workbench.support.wording import listed
from workbench.team import shipped
from workbench.team.new_folders import copy_starter, import_nltk, new_folder
from workbench.team.origins import IS_KEPT
from workbench.team.word_table import TABLE_FILE


def new(
    folder: Folder,
    source: Annotated[
        str,
        typer.Option(
            "--from",
            metavar="starter|english|harbour|PATH",
            help="The grammar or folder to begin with.",
        ),
    ] = "starter",
    words: Annotated[
        Path | None,
        typer.Option(help="For an edition: on each line a word, then any known words it is like."),
    ] = None,
    sentences: Annotated[
        Path | None, typer.Option(help="With --words: the dev sentences, one a line.")
    ] = None,
) -> None:
    if (words and source != "starter") or (sentences and not words):
        raise InputError("For your own words, run: cgw new FOLDER --words FILE [--sentences FILE]")
    if source == "harbour":
        example = shipped.DATA / "grammars" / source
        words, sentences = example / TABLE_FILE, example / "dev.sen"
    notes: list[str] = []
    if words:
        from workbench.coach.new_edition import new_edition

        with working():
            written, notes = new_edition(folder, words, sentences)
    elif source in ("starter", "english"):
        written = new_folder(folder, source)
    else:
        written = copy_starter(Path(source).expanduser(), folder)
    say(f"Wrote {listed(written, 12)} in {folder}.", *notes, IS_KEPT, f"Open it with: cgw {folder}")


def import_grammar(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .cfg or .pcfg file, or counts.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new team folder to write.")],
) -> None:
    from workbench.treebank.induction import from_counts, is_count_file
    from workbench.treebank.reader import first_bracket

    if first_bracket(text := read_text(file) if file.is_file() else ""):
        raise InputError(f"{file} begins as trees do. For those, run: cgw induce {file} {out}")
    if is_count_file(text):
        require_unused(out)
        create_folder(out, texts := from_counts(str(file), text))
        report = [f"Wrote {listed(texts, 6)} in {out}. The weights are the counts."]
    else:
        report = import_nltk(file, out)
    say(*report, f"Open it with: cgw {out}")
