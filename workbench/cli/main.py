"""The `cgw` entry point."""

import os
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

from workbench.support.errors import InputError, report_fault
from workbench.support.process import (
    before_first_paint,
    expect_a_short_run,
    require_terminal,
    set_up_process,
)
from workbench.support.wording import did_you_mean, printable

COMMANDS = {
    "new": ("folders:new", "Start a team folder. Nothing is ever overwritten."),
    "score": ("grammar:score", "Print S1's coverage and the cross-entropy."),
    "parse": (
        "parse:parse",
        'Print the best parse. Piped, that is one bracketed tree a line, or "failure".',
    ),
    "sample": ("grammar:sample", "Print random sentences from S1, one a line."),
    "check": ("grammar:check", "List the problems, worst first. Exits with 1 if any is an error."),
    "forecast": (
        "coach:forecast",
        "Estimate the contest's three scores, and list what to practise.",
    ),
    "why": ("coach:why", "Explain why S1 misses a sentence, and suggest what to add."),
    "fix": ("coach:fix", "Find the fault in a bad sentence of S1's, and suggest how to mend it."),
    "compare": ("coach:compare", "Review a change: what S1 now says, and what it no longer says."),
    "report": ("coach:report", "Write a page on how the grammar was built, for a write-up."),
    "export": (
        "export:export",
        "Write a copy for the course's grader, and check that it scores the same.",
    ),
    "import": (
        "folders:import_grammar",
        "Make a team folder from NLTK's notation, or from rule counts.",
    ),
    "tune": ("learn:tune", "Learn the weights from sentences."),
    "backoff": (
        "learn:backoff",
        "Train S2 as a bigram model that accepts every string of allowed words.",
    ),
    "induce": ("treebank:induce", "Estimate a grammar from a treebank."),
    "train": ("treebank:train", "Train a tagger and a parser on a treebank."),
    "evaluate": ("treebank:evaluate", "Score a parser against gold trees, as evalb does."),
    "em": ("homework:em", "Show each iteration of plain EM. No file is changed."),
    "agenda": ("homework:agenda", "Show the steps of best-first and A* search."),
    "contest": ("contest:contest", "Run the contest: collect, judge, score."),
}
"""Each one's function and summary. Only the module of the command that is run is loaded."""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    set_up_process()
    first = arguments[0] if arguments else "."
    try:
        if len(arguments) <= 1 and first not in COMMANDS and not first.startswith("-"):
            _refuse_a_mistyped_command(first)
            _open_app(Path(first))
        else:
            _run_command(arguments)
    except InputError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(
            printable(f"{error.filename or 'cgw'}: {error.strerror}. Check the path."),
            file=sys.stderr,
        )
        sys.exit(2)
    except UnicodeEncodeError as error:
        advice = "Set PYTHONUTF8=1 in the environment, and run this again."
        print(f"This system cannot name a file {error.object}. {advice}", file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print("Out of memory. Use a smaller grammar or shorter sentences.", file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        print(report_fault(error), file=sys.stderr)
        sys.exit(3)


def _refuse_a_mistyped_command(name: str) -> None:
    if not os.path.lexists(name) and (advice := did_you_mean(name, COMMANDS)):
        raise InputError(
            f"There is no command or folder {name}.{advice} To start a folder, run: cgw new {name}"
        )


def _open_app(folder: Path) -> None:
    require_terminal()
    before_first_paint()
    from workbench.tui.app import WorkbenchApp

    app = WorkbenchApp(folder)
    app.run()
    if app.fault:
        print(app.fault, file=sys.stderr)
    sys.exit(3 if app.fault else app.return_code)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"cgw {version('cgw')}")
        sys.exit(0)


def _listed() -> None:
    """Stands in the list of commands for each one that is not run, and so need not load."""


def _run_command(arguments: list[str]) -> None:
    import typer

    program = typer.Typer(
        help="A workbench for Competitive Grammar Writing.\n\n"
        "Open the app with:  cgw FOLDER   (it offers to start a folder that is new)",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @program.callback()
    def options(
        version: Annotated[
            bool, typer.Option("--version", help="Print the version.", callback=_print_version)
        ] = False,
    ) -> None:
        pass

    chosen = next((each for each in arguments if not each.startswith("-")), None)
    for name, (function, summary) in COMMANDS.items():
        command = resolve_name(f"workbench.cli.{function}") if name == chosen else _listed
        if isinstance(command, typer.Typer):
            program.add_typer(command, name=name, help=summary)
        else:
            program.command(name, help=summary)(command)
    if chosen != "contest":
        expect_a_short_run()
    program(arguments, prog_name="cgw")
