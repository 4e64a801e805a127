import typer

from workbench.cli.common import AsJson, Folder, note, print_json, say, working
from workbench.grammar.wording import counted


def check(folder: Folder, as_json: AsJson = False) -> None:
    """List the problems, worst first. Exits with 1 if any is an error."""
    from workbench.analysis.problems.check import length_note
    from workbench.api import load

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
