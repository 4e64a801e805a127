"""What was entered and what was not, in words. It is for the instructor, not the projector."""

from collections import Counter
from collections.abc import Iterator

from workbench.contest.collect.assignment import judges_of, outsiders
from workbench.contest.collect.authorship import work_lines
from workbench.contest.collect.roster import Judge
from workbench.contest.record import Contest, Entry
from workbench.support.wording import counted, listed

REPORT_FILE = "report.txt"


def entry_lines(entry: Entry, contest: Contest) -> Iterator[str]:
    line = f"{entry.name}: {len(entry.sentences)} to judge"
    if entry.sentences:
        line += f", {entry.distinct} distinct, {entry.mean_length:.1f} words long on average"
    unfit = ", ".join(f"{n} {why}" for why, n in Counter(entry.rejected).items())
    yield line + (f"; ungrammatical: {unfit}" if unfit else "")
    if entry.source != entry.name:
        yield f"    From {entry.source}"
    if alias := contest.aliases.get(entry.name):
        yield f"    On the standings page it is {alias}. A --roster gives teams their names."
    yield from (f"    {line}" for line in work_lines(entry.work))
    yield from (f"    {note}" for note in entry.notes if note not in entry.flags)


def flag_lines(entries: list[Entry]) -> list[str]:
    return [f"{entry.name}: {flag}" for entry in entries for flag in entry.flags]


def left_out_lines(contest: Contest) -> Iterator[str]:
    yield from (f"{name}: NOT ENTERED. {reason}" for name, reason in contest.excluded.items())
    yield from (f"Not used: {name}. {reason}" for name, reason in contest.skipped.items())


def summary_lines(contest: Contest) -> Iterator[str]:
    yield ""
    for entry in contest.entries:
        yield from entry_lines(entry, contest)
    if left_out := list(left_out_lines(contest)):
        yield from ("", *left_out)
    if flags := flag_lines(contest.entries):
        yield from ("", "For you to decide on (no score is changed):", *(f"  {f}" for f in flags))
    yield ""
    yield f"{counted(len(contest.entries), 'team')} entered, {len(contest.excluded)} not entered."


def judge_lines(contest: Contest, roster: list[Judge]) -> Iterator[str]:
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
    if teamless := [name for name, team, _ in roster if not team]:
        yield f"In no team, so they may get any sentence: {listed(teamless)}."
