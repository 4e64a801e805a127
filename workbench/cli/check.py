import typer

from workbench.cli.common import AsJson, Folder, note, print_json, say, working
from workbench.grammar.wording import counted
from workbench.team.folder import open_team


def check(folder: Folder, as_json: AsJson = False) -> None:
    """List the problems, worst first. Exits with 1 if any is an error."""
    from workbench.analysis.problems.check import find_problems
    from workbench.analysis.problems.endings import describe_length

    team = open_team(folder)
    with working():
        problems = find_problems(team)
    if as_json:
        keys = ("file", "line", "column", "code", "severity", "message")
        print_json([{key: getattr(problem, key) for key in keys} for problem in problems])
    else:
        note(*team.describe_files())
        say(*(f"{p.place}: {p.severity} [{p.code}] {p.message}" for p in problems))
        scorable = not team.errors and all(problem.code != "limit" for problem in problems)
        length = f" {describe_length(team.s1)}." if scorable else ""
        say(f"{counted(sum(p.severity != 'info' for p in problems), 'problem')}.{length}")
    raise typer.Exit(int(any(problem.severity == "error" for problem in problems)))
