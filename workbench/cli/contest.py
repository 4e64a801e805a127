import secrets
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli.common import AsJson, note, print_json, print_table, say, working
from workbench.cli.main import require_terminal
from workbench.grammar.problem import InputError
from workbench.grammar.sentences import read_words
from workbench.grammar.wording import counted, listed
from workbench.team.files import read_text
from workbench.team.layout import WORD_FILES
from workbench.team.shipped import exercise_words

if TYPE_CHECKING:
    from workbench.contest.standings import Results

contest = typer.Typer(help="Run the contest: collect, judge, score.", no_args_is_help=True)

ContestFolder = Annotated[Path, typer.Argument(metavar="CONTEST", help="The contest's folder.")]
_MOST_COLUMNS = 20


@contest.command()
def collect(
    teams: Annotated[Path, typer.Argument(metavar="TEAMS", help="Holds one folder a team.")],
    root: ContestFolder,
    words: Annotated[
        Path | None,
        typer.Option(
            help="The word list. Default: allowed_words.txt in TEAMS, else the usual 225."
        ),
    ] = None,
    samples: Annotated[int, typer.Option(min=1, max=10_000, help="Samples a team.")] = 20,
    judges: Annotated[
        str, typer.Option(metavar="NAMES", help="Separated by commas. Default: the teams.")
    ] = "",
    judges_per_sentence: Annotated[int, typer.Option(min=1, help="Votes on each sentence.")] = 3,
    seed: Annotated[int | None, typer.Option(help="Default: a random one, recorded.")] = None,
    practice: Annotated[
        bool, typer.Option("--practice", help="Also write the samples, anonymous and unjudged.")
    ] = False,
) -> None:
    """Freeze the teams' folders, draw their samples and write the ballots."""
    from workbench.contest import collect as collecting

    words = words or next((teams / name for name in WORD_FILES if (teams / name).is_file()), None)
    allowed = read_words(read_text(words)) if words else frozenset(exercise_words())
    if not allowed:
        raise InputError(f"{words} holds no word. Write one a line.")
    names = [name.strip() for name in judges.split(",") if name.strip()]
    seed = secrets.randbelow(10**9) if seed is None else seed
    rules = collecting.Rules(allowed, seed, samples, judges_per_sentence, names, practice)
    with working():
        made = collecting.collect(teams, root, rules)
    say(f"Word list: {words or 'built in'}, {counted(len(allowed), 'word')}. Seed: {seed}.", "")
    for entry in made.entries:
        unfit = ", ".join(f"{n} {why}" for why, n in Counter(entry.rejected).items())
        say(
            f"{entry.name}: {len(entry.sentences)} to judge"
            + (f"; ungrammatical: {unfit}" if unfit else "")
        )
        say(*(f"    {line}" for line in entry.notes))
    say(*(f"{name}: NOT ENTERED. {reason}" for name, reason in made.excluded.items()), "")
    if practice:
        say(f"The samples for a practice round are in {root / collecting.PRACTICE_FILE}.")
    say(
        f"Hand each judge their own file from {root / 'ballots'}, and nothing else.",
        "They fill it in a spreadsheet, or with: cgw contest judge BALLOT",
        f"Put the filled files back, then run: cgw contest score {root}",
    )


@contest.command()
def judge(
    ballot: Annotated[Path, typer.Argument(metavar="BALLOT", help="Your .csv file.")],
) -> None:
    """Fill a ballot, one sentence at a time."""
    from workbench.contest.ballots import read_sheet
    from workbench.tui.judge import JudgeApp

    rows = read_sheet(ballot).rows()
    require_terminal()
    app = JudgeApp(ballot, rows)
    app.run()
    raise typer.Exit(app.return_code or 0)


@contest.command()
def score(
    root: ContestFolder,
    pooled: Annotated[
        bool, typer.Option("--pooled", help="Test each team on its own sentences too.")
    ] = False,
    best_parse: Annotated[
        bool, typer.Option("--best-parse", help="Cross-entropy by the best parse alone.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Count the ballots, and write the standings."""
    from workbench.contest import reports
    from workbench.contest.standings import score_contest

    with working():
        results = score_contest(root, pooled=pooled, best_parse=best_parse)
    written = reports.write_reports(root, results)
    if as_json:
        print_json(reports.as_json(results))
    else:
        _print_results(results)
    note(f"Wrote {listed(map(str, written))}.")


def _print_results(results: "Results") -> None:
    from workbench.contest import reports

    def section(title: str, lines: list[str]) -> None:
        if lines:
            say("", title, *(f"  {line}" for line in lines))

    rows = [row.standing for row in results.table]
    say("PROVISIONAL standings" if results.provisional else "Final standings")
    headings = [name if name == "Team" else f">{name}" for name in reports.HEADINGS]
    print_table(headings, map(reports.cells, results.table))
    say("", reports.method(results))
    section(
        "Winners", [f"{s}: {listed(teams, 99) or 'nobody'}" for s, teams in results.winners.items()]
    )
    if len(rows) <= _MOST_COLUMNS:
        say(
            "", "Who parses whom: each S1 (row) on each team's grammatical sentences (column), in %"
        )
        matrix = []
        for number, row in enumerate(rows, 1):
            pairs = (row.parses[other.team] for other in rows)
            shares = [f"{100 * n / total:.0f}" if total else "-" for n, total in pairs]
            matrix.append([f"{number:2}. {row.team}", *shares])
        print_table(["", *(f">{number}" for number in range(1, len(rows) + 1))], matrix)
    section("Stumped the most teams", [f"{n:3} missed: {text}" for text, n in results.stumpers])
    section("Infinite cross-entropy, caused by", [f"{r.team}: {r.cause}" for r in rows if r.cause])
    section("Not entered", [f"{name}: {why}" for name, why in results.contest.excluded.items()])
    section("Missing ballots", list(results.votes.missing.values()))
    section(f"Undecided sentences ({len(results.undecided)})", results.undecided)
