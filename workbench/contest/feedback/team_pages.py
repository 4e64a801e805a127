"""A folder for each team, with a page about its result and the judges' verdicts as marks."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workbench.contest.collect.course import Course
from workbench.contest.feedback.explanations import Explained, explain
from workbench.contest.pages import render
from workbench.contest.parallel import for_each_team
from workbench.contest.record import RESULTS_FOLDER, TEAMS_FOLDER, Entry
from workbench.contest.score.reports import cells, headings
from workbench.contest.score.standings import ContestResults, Placed
from workbench.support.errors import InputError
from workbench.support.files import file_stems, write_files
from workbench.team.marks import CONTEST_MARKS_FILE, marks_text

FEEDBACK_FOLDER, PAGE_FILE = "feedback", "feedback.html"
_WORTH_PROCESSES = 30
"""In teams. Below this, starting more processes costs more than it saves."""


class SampleVotes(NamedTuple):
    """One of a team's samples."""

    text: str
    times: int
    yes: int
    no: int
    verdict: bool | None
    is_overruled: bool
    reasons: list[str]


def remove_feedback(root: Path) -> bool:
    """Earlier pages would contradict new standings. Whatever else lies beside them stays."""
    folder = root / RESULTS_FOLDER / FEEDBACK_FOLDER
    old = [path for name in (PAGE_FILE, CONTEST_MARKS_FILE) for path in folder.glob(f"*/{name}")]
    try:
        for path in old:
            path.unlink()
    except OSError as error:
        raise InputError(
            f"Cannot remove the old {error.filename}: {error.strerror}. Close it, and score again."
        ) from None
    for empty in [*{path.parent for path in old}, folder]:
        with suppress(OSError):
            empty.rmdir()
    return bool(old)


def write_feedback(root: Path, results: ContestResults, referee: Path | None = None) -> Path:
    contest, folder = results.contest, root / RESULTS_FOLDER / FEEDBACK_FOLDER
    entries = {entry.name: entry for entry in contest.entries}
    stems = file_stems(sorted([*entries, *contest.excluded]))

    def write(team: str, texts: dict[str, str]) -> None:
        (folder / stems[team]).mkdir(parents=True, exist_ok=True)
        write_files({folder / stems[team] / name: text for name, text in texts.items()})

    for team, fault in contest.excluded.items():
        write(team, {PAGE_FILE: render("feedback.html", team=team, fault=fault)})
    marks = [_marks(entries[row.standing.team], results) for row in results.table]
    explained = _explain_all(root, results, marks, referee or Course(root, contest).referee_folder)
    for row, own, reasons in zip(results.table, marks, explained, strict=True):
        page = _page(entries[row.standing.team], row, reasons, results)
        write(row.standing.team, {PAGE_FILE: page, CONTEST_MARKS_FILE: marks_text(own)})
    return folder


def _marks(entry: Entry, results: ContestResults) -> dict[str, bool]:
    """A sentence that nobody judged says nothing about the grammar."""
    votes = results.votes
    judged = (text for text in entry.sentences if votes.cast[text] or text in votes.overruled)
    verdicts = ((text, votes.verdicts[text]) for text in judged)
    return {text: verdict for text, verdict in verdicts if verdict is not None}


def _explain_all(
    root: Path, results: ContestResults, marks: list[dict[str, bool]], referee: Path | None
) -> Iterator[Explained]:
    arguments = {
        row.standing.team: (
            root / TEAMS_FOLDER / row.standing.team,
            own,
            row.standing.missed,
            referee,
        )
        for row, own in zip(results.table, marks, strict=True)
    }
    is_long = len(arguments) >= _WORTH_PROCESSES
    return for_each_team("Writing feedback for", explain, arguments, is_long=is_long)


def _page(entry: Entry, row: Placed, explained: Explained, results: ContestResults) -> str:
    cast, verdicts = results.votes.cast, results.votes.verdicts
    samples = [
        SampleVotes(
            text,
            times,
            cast[text].count(True),
            cast[text].count(False),
            verdicts[text],
            text in results.votes.overruled,
            explained.rejections.get(text, []),
        )
        for text, times in Counter(entry.sentences).items()
    ]
    return render(
        "feedback.html",
        team=entry.name,
        results=results,
        standing=row.standing,
        figures=list(zip(headings(results), cells(row, results), strict=True)),
        samples=sorted(samples, key=lambda sample: bool(sample.verdict)),
        unjudged=Counter(
            map(tuple, entry.unjudged or (("", f"{r.capitalize()}.") for r in entry.rejected))
        ),
        alias=results.contest.aliases.get(entry.name),
        misses=explained.misses,
        notes=entry.notes,
        marks_file=CONTEST_MARKS_FILE,
    )
