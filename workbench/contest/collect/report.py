"""What was entered and what was not, in words. It is for the instructor, not the projector."""

from collections import Counter
from collections.abc import Iterator

from workbench.contest.collect.assignment import judges_of, outsiders
from workbench.contest.collect.roster import Judge
from workbench.contest.record import Contest, Entry
from workbench.support.wording import counted, did_you_mean, listed

REPORT_FILE = "report.txt"


def entry_lines(entry: Entry) -> Iterator[str]:
    line = f"{entry.name}: {len(entry.sentences)} to judge"
    if entry.sentences:
        line += f", {entry.distinct} distinct, {entry.mean_length:.1f} words long on average"
    unfit = ", ".join(f"{n} {why}" for why, n in Counter(entry.rejected).items())
    yield line + (f"; ungrammatical: {unfit}" if unfit else "")
    if entry.source != entry.name:
        yield f"    From {entry.source}"
    yield from (f"    {note}" for note in entry.notes)


def flag_lines(entries: list[Entry]) -> list[str]:
    return [f"{entry.name}: {flag}" for entry in entries for flag in entry.flags]


def left_out_lines(contest: Contest) -> Iterator[str]:
    yield from (f"{name}: NOT ENTERED. {reason}" for name, reason in contest.excluded.items())
    yield from (f"Not used: {name}. {reason}" for name, reason in contest.skipped.items())


def not_on_the_roster(team: str) -> str:
    return (
        f"WARNING: {team} is no team or student on the roster, so its members may get its "
        "sentences."
    )


def summary_lines(contest: Contest) -> Iterator[str]:
    yield ""
    for entry in contest.entries:
        yield from entry_lines(entry)
    if left_out := list(left_out_lines(contest)):
        yield from ("", *left_out)
    if flags := flag_lines(contest.entries):
        yield from ("", "For you to decide on (no score is changed):", *(f"  {f}" for f in flags))
    yield ""
    yield f"{counted(len(contest.entries), 'team')} entered, {len(contest.excluded)} not entered."


def judge_lines(contest: Contest, teams: list[str], roster: list[Judge]) -> Iterator[str]:
    judges, loads = judges_of(contest), [len(ballot.items) for ballot in contest.ballots]
    load = f"{min(loads)} to {max(loads)}" if min(loads) < max(loads) else str(loads[0])
    yield ""
    yield (
        f"{counted(len(judges), 'judge')} with {load} sentences each, and "
        f"{counted(contest.judges_per_sentence, 'vote')} on each sentence."
    )
    needed = contest.judges_per_sentence
    if common := sum(len(outsiders(each, judges)) < needed for each in contest.authors.values()):
        yield f"So many teams drew {counted(common, 'sentence')} that some authors judge them too."
    listed_teams = {team for _, team in roster}
    for name in (team for team in teams if roster and team not in listed_teams):
        yield (
            f"{not_on_the_roster(name)}{did_you_mean(name, listed_teams.difference(teams))} "
            "Mend the roster, and collect again into a new folder."
        )
    if teamless := [name for name, team in roster if not team]:
        yield f"In no team, so they may get any sentence: {listed(teamless)}."


def naming_lines(named_by_platform: list[str], roster: list[Judge]) -> Iterator[str]:
    listed_teams = {team for _, team in roster}
    if names := [name for name in named_by_platform if name not in listed_teams]:
        yield (
            "WARNING: The standings for the projector will rank these names from the learning "
            f"platform, which may be students' own: {listed(names)}. To show team names, list "
            "them in a --roster, and collect again into a new folder."
        )
