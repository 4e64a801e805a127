"""The `cgw` entry point."""

import atexit
import gc
import io
import os
import sys
from pathlib import Path
from typing import Annotated

from workbench.grammar.problem import InputError
from workbench.grammar.wording import did_you_mean, printable

COMMANDS = (
    "new",
    "score",
    "parse",
    "sample",
    "check",
    "forecast",
    "why",
    "fix",
    "export",
    "import",
    "tune",
    "backoff",
    "induce",
    "contest",
)

_MODULES = {"import": "importing"}
"""For a command whose name Python reserves."""


def set_up_process() -> None:
    # The matrices here are small, and idle BLAS threads would compete with the parser's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Textual waits this many ms for a key to join an Esc. "Esc, then 4" can be typed in its 100.
    os.environ.setdefault("ESCDELAY", "25")
    # A new figure waits for the next frame. Frames are drawn only when something has changed.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    # A grammar is many small objects and no cycles, and the default would sweep them constantly.
    gc.set_threshold(100_000, 20, 100)
    atexit.register(gc.freeze)  # Nor need it be swept on the way out.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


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
        from workbench.faults import report_fault

        print(report_fault(error), file=sys.stderr)
        sys.exit(3)


def _refuse_a_mistyped_command(name: str) -> None:
    if not os.path.lexists(name) and (advice := did_you_mean(name, COMMANDS)):
        raise InputError(
            f"There is no command or folder {name}.{advice} To start a folder, run: cgw new {name}"
        )


def _open_app(folder: Path) -> None:
    require_terminal()
    gc.disable()  # Until the first paint.
    from workbench.tui.app import WorkbenchApp

    app = WorkbenchApp(folder)
    app.run()
    if app.fault:
        print(app.fault, file=sys.stderr)
    sys.exit(3 if app.fault else app.return_code)


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("This needs a terminal. For the commands that do not, run: cgw --help")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"cgw {version('cgw')}")
        sys.exit(0)


def _run_command(arguments: list[str]) -> None:
    from importlib import import_module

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

    for name in arguments[:1] if arguments[0] in COMMANDS else COMMANDS:
        module = _MODULES.get(name, name)
        command = getattr(import_module(f"workbench.cli.{module}"), module)
        if isinstance(command, typer.Typer):
            program.add_typer(command, name=name)
        else:
            program.command(name)(command)
    if arguments[0] != "contest":  # The others end before their few cycles could matter.
        gc.set_threshold(10_000_000)
    program(arguments, prog_name="cgw")
