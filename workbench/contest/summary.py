"""What was entered and what was not, in words. It is for the instructor, not the projector."""

from collections import Counter
from collections.abc import Iterator

from workbench.contest.record import Contest, Entry
from workbench.grammar.wording import counted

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
