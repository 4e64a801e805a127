"""The commands of the instructor, under `cgw contest`."""

import secrets
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from workbench.cli.common import AsJson, note, print_json, print_table, say, working
from workbench.support.errors import InputError
from workbench.support.process import require_terminal
from workbench.support.wording import listed
from workbench.team.folder import load_team

if TYPE_CHECKING:
    from workbench.contest.score.standings import ContestResults

contest = typer.Typer(no_args_is_help=True)

ContestFolder = Annotated[Path, typer.Argument(metavar="CONTEST", help="The contest's folder.")]
Teams = Annotated[
    Path, typer.Argument(metavar="TEAMS", help="The folder or zip with the submissions.")
]
Roster = Annotated[Path | None, typer.Option(help="A CSV file of student and team.")]
WordFile = Annotated[
    Path | None,
    typer.Option(help="The word list, or an edition's table. Default: what most teams show."),
]
Starter = Annotated[
    Path | None, typer.Option(help="The folder that you handed out, with its words and referee.")
]
Samples = Annotated[int, typer.Option(min=1, max=10_000, help="Samples a team.")]
_MOST_COLUMNS = 20


@contest.command()
def collect(
    teams: Teams,
    root: ContestFolder,
    roster: Roster = None,
    words: WordFile = None,
    starter: Starter = None,
    earlier: Annotated[
        list[Path] | None,
        typer.Option(help="Another year's download or entry, to look for copies of. Repeatable."),
    ] = None,
    samples: Samples = 20,
    judges: Annotated[
        str, typer.Option(metavar="NAMES", help="Separated by commas. Default: the teams.")
    ] = "",
    judges_per_sentence: Annotated[
        int | None, typer.Option(min=1, help="Default: 3, or fewer in a small class.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Default: a random one, recorded.")] = None,
    practice: Annotated[
        bool, typer.Option("--practice", help="Also write the samples, anonymous and unjudged.")
    ] = False,
) -> None:
    """Enter the teams, draw their samples, and write the ballots and the judges' codes."""
    from workbench.contest.collect.new_contest import PRACTICE_FILE, Setup, collect_teams
    from workbench.contest.collect.report import REPORT_FILE
    from workbench.contest.judge.codes import SLIPS_FILE

    names = [name.strip() for name in judges.split(",") if name.strip()]
    seed = secrets.randbelow(10**9) if seed is None else seed
    setup = Setup(
        seed, words, roster, samples, judges_per_sentence, names, practice, starter, earlier or ()
    )
    with working():
        made, report = collect_teams(teams, root, setup)
    say(*report, "", f"This report is kept in {root / REPORT_FILE}.")
    if practice:
        say(f"The samples for a practice round are in {root / PRACTICE_FILE}.")
    if made.excluded:
        say(f"To enter a late or mended team: cgw contest add {root} FOLDER")
    say(
        f"To judge on phones, print {root / SLIPS_FILE} and run: cgw contest serve {root} --lan",
        f"With no network, hand each judge their own file from {root / 'ballots'}, and put the "
        "filled files back there.",
        f"Then run: cgw contest score {root}",
    )


@contest.command()
def rehearse(
    teams: Teams,
    roster: Roster = None,
    words: WordFile = None,
    starter: Starter = None,
    samples: Samples = 20,
    seed: Annotated[int, typer.Option(help="The same one draws the same samples.")] = 0,
    page: Annotated[Path, typer.Option(help="The page to write.")] = Path("rehearsal.html"),
    as_json: AsJson = False,
) -> None:
    """Estimate the standings with no judges: the referee votes."""
    from workbench.contest import rehearsal
    from workbench.contest.collect.new_contest import Setup
    from workbench.contest.score import reports

    with working():
        setup = Setup(seed, words, roster, samples, starter=starter)
        results, warnings = rehearsal.rehearse(teams, setup, page)
    if as_json:
        print_json(reports.as_json(results))
    else:
        _print_results(results)
    sys.stdout.flush()
    note(*warnings, f"Wrote {page}.")


@contest.command()
def add(
    root: ContestFolder,
    paths: Annotated[
        list[Path], typer.Argument(metavar="TEAM...", help="One team's folder, zip or files.")
    ],
    name: Annotated[str, typer.Option(help="The team's name. Default: the folder's.")] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Take it in the place of the team's entered grammar.")
    ] = False,
) -> None:
    """Enter a late or mended team. No vote changes."""
    from workbench.contest.collect.late_teams import add_team

    with working():
        report, ballots = add_team(root, paths, name, replacing=replace)
    say(*report)
    if ballots:
        say(
            "Phones that have the page open get the new sentences.",
            f"The files are in {ballots[0].parent}.",
        )


@contest.command()
def serve(
    root: ContestFolder,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let phones on this network in, not only this computer.")
    ] = False,
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 takes any free one.")] = 8642,
    address: Annotated[
        str, typer.Option(help="With --lan: the name or address to show. Default: the Wi-Fi's.")
    ] = "",
) -> None:
    """Let the class judge on their phones, until Ctrl+C."""
    from workbench.contest.judge.server import Links, choose_addresses, serve_contest

    def announce(links: Links) -> None:
        say(
            f"For the projector:   {links.projector}",
            f"For you alone:       {links.instructor}",
            f"Judges join at:      {links.join[0]}",
        )
        if not lan:
            say("Only this computer can reach it. For phones, run it again with --lan.")
        elif links.join[1:]:
            say(f"If phones cannot reach it, try --address with: {listed(addresses.shown[1:])}")
        say(f"Every vote is saved at once. Ctrl+C stops. To count, run: cgw contest score {root}")
        sys.stdout.flush()

    addresses = choose_addresses(lan, address)
    serve_contest(root, addresses, port, announce)


@contest.command()
def judge(
    ballot: Annotated[Path, typer.Argument(metavar="BALLOT", help="Your .csv file.")],
) -> None:
    """Fill a ballot, one sentence at a time."""
    from workbench.contest.judge.ballots import read_sheet
    from workbench.tui.ballot_app import JudgeApp

    rows = read_sheet(ballot).rows()
    require_terminal()
    app = JudgeApp(ballot, rows)
    app.run()
    raise typer.Exit(app.return_code or 0)


@contest.command()
def overrule(
    root: ContestFolder,
    sentence: Annotated[str, typer.Argument(metavar="SENTENCE", help="In quotes.")],
    verdict: Annotated[
        Literal["yes", "no", "undo"],
        typer.Argument(metavar="yes|no|undo", help="Is it grammatical?"),
    ],
) -> None:
    """Decide one sentence yourself, whatever its judges say."""
    from workbench.contest.judge import votes

    found = votes.overrule(root, sentence, {"yes": True, "no": False}.get(verdict))
    outcome = {"yes": "counts as grammatical", "no": "counts as ungrammatical"}
    say(f'"{found}" {outcome.get(verdict, "is left to its judges")}.')
    say(f"For the new standings, run: cgw contest score {root}")


@contest.command()
def score(
    root: ContestFolder,
    scores: Annotated[
        str, typer.Option(help="Those that count, with any weights, as in recall=2,cross-entropy.")
    ] = "grammaticality,recall,cross-entropy",
    test_set: Annotated[
        Path | None, typer.Option(help="Your own sentences, on which every team is tested too.")
    ] = None,
    only_test_set: Annotated[
        bool, typer.Option("--only-test-set", help="Test on those alone, not on the samples.")
    ] = False,
    final: Annotated[
        bool, typer.Option("--final", help="Judging is over: the votes that were cast decide.")
    ] = False,
    feedback: Annotated[bool, typer.Option(help="Write each team's page and marks.")] = True,
    referee: Annotated[
        Path | None, typer.Option(help="A grammar's folder, for feedback in another language.")
    ] = None,
    pooled: Annotated[
        bool, typer.Option("--pooled", help="Test each team on its own sentences too.")
    ] = False,
    best_parse: Annotated[
        bool, typer.Option("--best-parse", help="Cross-entropy by the best parse alone.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Count the votes, and write the standings and each team's feedback."""
    from workbench.contest.feedback.team_pages import remove_feedback, write_feedback
    from workbench.contest.score import reports
    from workbench.contest.score.options import ScoringOptions, read_weights
    from workbench.contest.score.standings import score_contest

    if only_test_set and not test_set:
        raise InputError("--only-test-set needs your sentences. Add: --test-set FILE")
    scoring = ScoringOptions(
        read_weights(scores), test_set, pooled, best_parse, final, only_test_set
    )
    if referee:
        load_team(referee)  # A wrong path is refused before the long work.
    with working():
        results = score_contest(root, scoring)
    had_feedback = remove_feedback(root)
    written = reports.write_reports(root, results)
    if as_json:
        print_json(reports.as_json(results))
    else:
        _print_results(results)
    sys.stdout.flush()
    note(f"Wrote {listed(map(str, written))}.")
    if feedback:
        with working():
            folder = write_feedback(root, results, referee.resolve() if referee else None)
        note(f"Give each team its own folder from {folder}.")
    elif had_feedback:
        note("The earlier feedback is removed, since it may not fit. To renew it, score again.")


def _print_results(results: "ContestResults") -> None:
    from workbench.contest.score import reports

    def section(title: str, lines: list[str]) -> None:
        if lines:
            say("", title, *(f"  {line}" for line in lines))

    rows = [row.standing for row in results.table]
    title = "PROVISIONAL standings" if results.provisional else "Final standings"
    say("REHEARSAL: an estimate of the standings" if results.scoring.is_rehearsal else title)
    headings = [name if name == "Team" else f">{name}" for name in reports.headings(results)]
    print_table(headings, (reports.cells(row, results) for row in results.table))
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
    accepting = (f"{row.team} {row.accepted}/{row.rejected}" for row in rows if row.rejected)
    section(
        "Rejected sentences of other teams that each S1 accepts",
        [*filter(None, [", ".join(accepting)])],
    )
    section("Stumped the most teams", [f"{n:3} missed: {text}" for text, n in results.stumpers])
    section("Infinite cross-entropy, caused by", [f"{r.team}: {r.cause}" for r in rows if r.cause])
    section("Not entered", [f"{name}: {why}" for name, why in results.contest.excluded.items()])
    section(
        "For you to decide on",
        [f"{team}: {flag}" for team, own in results.flags.items() for flag in own],
    )
    section("Files not used", [f"{name}: {why}" for name, why in results.votes.unused.items()])
    section("Missing ballots", list(results.votes.missing.values()))
    section(f"Undecided sentences ({len(results.undecided)})", results.undecided)
    if results.provisional:
        say("", "If no more votes will come, run this again with --final.")
