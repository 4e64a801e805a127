"""The files in ballots/. Each is known by the ids in it, whatever it is now called."""

from dataclasses import dataclass, field
from pathlib import Path

from workbench.contest.ballots import read_sheet
from workbench.contest.platforms import is_litter
from workbench.contest.record import BALLOTS_FOLDER, LATE_FOLDER, Contest
from workbench.contest.sheets import sheet_fault
from workbench.grammar.problem import BrokenFiles, Problem
from workbench.grammar.wording import counted


@dataclass
class Returns:
    """What the files say."""

    answers: dict[str, bool] = field(default_factory=dict)
    """By id."""
    unused: dict[str, str] = field(default_factory=dict)
    """Each file that was not counted in full, with the reason."""
    faults: list[Problem] = field(default_factory=list)
    """In ballots of this contest, which have to be mended before any count is right."""


def read_returns(root: Path, contest: Contest) -> Returns:
    folder, returns = root / BALLOTS_FOLDER, Returns()
    sentences = {key: text for ballot in contest.ballots for key, text in ballot.items.items()}
    issued = {folder / ballot.file for ballot in contest.ballots}
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(is_litter(Path(p)) for p in path.relative_to(folder).parts)
    ]
    counted_from: dict[str, str] = {}
    # Where two files differ, the one under the ballot's own name counts, or else the newer.
    for path in sorted(paths, key=lambda path: (path not in issued, -path.stat().st_mtime)):
        name = path.relative_to(root).as_posix()
        try:
            answers = _answers(path, sentences, is_issued=path in issued)
        except BrokenFiles as error:
            returns.faults += error.problems
            continue
        if isinstance(answers, str):
            returns.unused[name] = answers
            continue
        if differ := [k for k, vote in answers.items() if returns.answers.get(k, vote) != vote]:
            returns.unused[name] = (
                f"It differs from {counted_from[differ[0]]} on {counted(len(differ), 'sentence')}, "
                "and that file counts. If this one is right, delete the other."
            )
        elif answers and answers.keys() <= returns.answers.keys():
            returns.unused[name] = f"It only repeats {counted_from[next(iter(answers))]}."
        returns.answers = answers | returns.answers
        counted_from = dict.fromkeys(answers, name) | counted_from
    return returns


def _answers(path: Path, sentences: dict[str, str], *, is_issued: bool) -> dict[str, bool] | str:
    """Or why the file is no ballot of this contest."""
    try:
        sheet = read_sheet(path)
    except BrokenFiles as error:
        if is_issued:
            raise
        return error.problems[0].message
    if not is_issued and not any(c.strip() in sentences for cells in sheet.table for c in cells):
        return "None of its ids is in this contest. Is it from another one?"
    answers, known = {}, set(sentences.values())
    for row in sheet.rows():
        if row.id not in sentences:
            message = f"The id {row.id} is on no ballot of this contest. Is this the right file?"
            raise sheet_fault(path, row.number, message)
        if row.sentence in known and row.sentence != sentences[row.id]:
            message = "This sentence belongs to another id. Undo the sort, and sort whole rows."
            raise sheet_fault(path, row.number, message)
        if row.verdict is not None:
            answers[row.id] = row.verdict
    was_handed_out = is_issued or path.parent.name == LATE_FOLDER
    return answers if answers or was_handed_out else "It has no answers. Was it saved?"
