"""The results as JSON, as a grade book and as a page for the projector."""

from collections.abc import Callable, Collection
from itertools import compress
from pathlib import Path
from typing import Any

from workbench.analysis.scores import finite
from workbench.contest.collect import authorship
from workbench.contest.pages import render
from workbench.contest.record import RESULTS_FOLDER
from workbench.contest.score.options import SCORES
from workbench.contest.score.standings import ContestResults, Placed
from workbench.contest.sheets import as_text, csv_text
from workbench.grammar.writing import append_lines
from workbench.support.errors import InputError
from workbench.support.files import write_files
from workbench.support.wording import bits, listed

_COLUMNS = ("Grammatical", "S1 recall", "Bits/word")
_BY_THE_REFEREE = (
    "The referee voted. It is only a grammar: it rejects some good sentences, and it favours teams "
    "that write as it does."
)
_FORMATS: tuple[Callable[[float, int], str], ...] = (
    *[lambda share, more: f"{share:.{more}%}"] * 2,
    lambda entropy, more: bits(entropy, 3 + more),
    lambda rank, more: f"{rank:.{2 + more}f}",
)


def headings(results: ContestResults) -> list[str]:
    return ["Place", "Team", *compress(_COLUMNS, results.scoring.weights), "Mean rank"]


def _told_apart(value: float, others: Collection[float], show: Callable[[float, int], str]) -> str:
    """With as many more digits as keep a different figure from looking the same."""
    rivals = {other for other in others if round(other, 9) != round(value, 9)}
    clear = (n for n in range(9) if all(show(each, n) != show(value, n) for each in rivals))
    return show(value, next(clear, 9))


def cells(row: Placed, results: ContestResults) -> list[str]:
    def figures(each: Placed) -> tuple[float, ...]:
        own = each.standing
        return own.grammaticality, own.recall, own.cross_entropy, each.mean_rank

    columns = zip(*map(figures, results.table), strict=True)
    *scores, mean_rank = map(_told_apart, figures(row), columns, _FORMATS)
    ranked = (f"{score} ({rank:g})" for score, rank in zip(scores, row.ranks, strict=True))
    return [
        str(row.place),
        row.standing.team,
        *compress(ranked, results.scoring.weights),
        mean_rank,
    ]


def method(results: ContestResults) -> str:
    votes, scoring = results.votes, results.scoring
    kappa = "undefined" if votes.kappa is None else f"{votes.kappa:.2f}"
    agreement = f"Judges' agreement (Fleiss' kappa): {kappa}."
    tested = "all of them" if scoring.pooled else "those of the other teams"
    if scoring.own_only:
        tested = f"the instructor's {results.own_sentences:,} alone"
    elif results.own_sentences:
        tested += f" and the instructor's {results.own_sentences:,}"
    parses = "the best parse" if scoring.best_parse else "the sum of all parses"
    weights = {name: w for name, w in zip(SCORES, scoring.weights, strict=True) if w}
    weighted = f"Weights: {listed(f'{name} {w:g}' for name, w in weights.items())}. "
    overruled = f"The instructor decided {len(votes.overruled):,}. " if votes.overruled else ""
    return (
        f"{sum(map(bool, votes.verdicts.values())):,} of {len(votes.cast):,} sentences are "
        f"grammatical. {overruled}Each team is tested on {tested}, by {parses}. "
        "Ranks are in brackets. "
        f"{weighted if len(set(weights.values())) > 1 else ''}"
        f"{_BY_THE_REFEREE if scoring.is_rehearsal else agreement}"
    )


def _figures(row: Placed, results: ContestResults) -> dict[str, Any]:
    standing = row.standing
    entry = next(each for each in results.contest.entries if each.name == standing.team)
    return {
        "place": row.place,
        "team": standing.team,
        "grammaticality": standing.grammaticality,
        "s1_recall": standing.recall,
        "cross_entropy": finite(standing.cross_entropy),
        **dict(
            zip(
                ("grammaticality_rank", "s1_recall_rank", "cross_entropy_rank"),
                row.ranks,
                strict=True,
            )
        ),
        "mean_rank": row.mean_rank,
        "s1_covered": standing.covered,
        "test_sentences": standing.tested,
        "infinite_because": standing.cause or None,
        "distinct_samples": entry.distinct,
        "mean_sample_length": round(entry.mean_length, 2),
        "flags": " ".join(results.flags[entry.name]) or None,
        "provisional": results.provisional,
        "rejected_accepted": standing.accepted,
        "rejected_sentences": standing.rejected,
        "shown_as": results.contest.public_name(entry.name),
        **{column: entry.work.get(column) for column in authorship.COLUMNS},
    }


def as_json(results: ContestResults) -> dict[str, Any]:
    return {
        "provisional": results.provisional,
        "estimate": results.scoring.is_rehearsal,
        "pooled": results.scoring.pooled,
        "best_parse": results.scoring.best_parse,
        "weights": dict(zip(SCORES, results.scoring.weights, strict=True)),
        "seed": results.contest.seed,
        "teams": [
            _figures(row, results) | {"parses": row.standing.parses} for row in results.table
        ],
        "winners": results.winners,
        "kappa": results.votes.kappa,
        "stumpers": [{"text": text, "teams": teams} for text, teams in results.stumpers],
        "missing_ballots": results.votes.missing,
        "unused_files": results.votes.unused,
        "overruled": results.votes.overruled,
        "undecided": results.undecided,
        "excluded": results.contest.excluded,
        "test_set": results.test_set,
    }


def grade_book(results: ContestResults) -> str:
    rows = [
        _figures(row, results) | {"cross_entropy": row.standing.cross_entropy}
        for row in results.table
    ]
    rows += [
        {"team": name, "infinite_because": why} for name, why in results.contest.excluded.items()
    ]
    table = [[row.get(heading) for heading in rows[0]] for row in rows]
    safe = [[as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in table]
    return csv_text([list(rows[0]), *safe])


def student_book(results: ContestResults) -> str:
    places = {row.standing.team: (row.place, row.mean_rank) for row in results.table}
    rows = [
        [
            as_text(ballot.judge),
            as_text(ballot.team or ""),
            *places.get(ballot.team or "", (None, None)),
            ballot.judge not in results.votes.missing,
            results.provisional,
        ]
        for ballot in results.contest.ballots
    ]
    columns = "student", "team", "place", "mean_rank", "finished_judging", "provisional"
    return csv_text([columns, *rows])


def page(results: ContestResults) -> str:
    """For the projector: no person's name, and no team's load error."""
    return render(
        "standings.html",
        results=results,
        headings=headings(results),
        cells=cells,
        public=results.contest.public_name,
        method=method(results),
    )


def write_reports(root: Path, results: ContestResults) -> list[Path]:
    folder = root / RESULTS_FOLDER
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make {folder}: {error.strerror}. Check the permissions."
        ) from None
    files = {
        folder / "standings.html": page(results),
        folder / "grades.csv": grade_book(results),
        folder / "test-set.sen": append_lines("", results.test_set),
    }
    if results.contest.has_roster:
        files[folder / "students.csv"] = student_book(results)
    write_files(files)
    return list(files)
