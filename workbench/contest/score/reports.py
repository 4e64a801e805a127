"""The results as JSON, as a grade book and as a page for the projector."""

from itertools import compress
from pathlib import Path
from typing import Any

from workbench.analysis.scores import finite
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


def headings(results: ContestResults) -> list[str]:
    return ["Place", "Team", *compress(_COLUMNS, results.scoring.weights), "Mean rank"]


def cells(row: Placed, results: ContestResults) -> list[str]:
    standing = row.standing
    scores = (
        f"{standing.grammaticality:.0%}",
        f"{standing.recall:.0%}",
        bits(standing.cross_entropy, 3),
    )
    ranked = (f"{score} ({rank:g})" for score, rank in zip(scores, row.ranks, strict=True))
    counted = compress(ranked, results.scoring.weights)
    return [str(row.place), standing.team, *counted, f"{row.mean_rank:.2f}"]


def method(results: ContestResults) -> str:
    votes, scoring = results.votes, results.scoring
    kappa = "undefined" if votes.kappa is None else f"{votes.kappa:.2f}"
    tested = "all of them" if scoring.pooled else "those of the other teams"
    if results.own_sentences:
        tested += f" and the instructor's {results.own_sentences:,}"
    parses = "the best parse" if scoring.best_parse else "the sum of all parses"
    weights = {name: w for name, w in zip(SCORES, scoring.weights, strict=True) if w}
    weighted = f"Weights: {listed(f'{name} {w:g}' for name, w in weights.items())}. "
    return (
        f"{sum(map(bool, votes.verdicts.values())):,} of {len(votes.cast):,} sentences are "
        f"grammatical. Each team is tested on {tested}, by {parses}. Ranks are in brackets. "
        f"{weighted if len(set(weights.values())) > 1 else ''}"
        f"Judges' agreement (Fleiss' kappa): {kappa}."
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
        "flags": " ".join(entry.flags) or None,
    }


def as_json(results: ContestResults) -> dict[str, Any]:
    return {
        "provisional": results.provisional,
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
        "undecided": results.undecided,
        "excluded": results.contest.excluded,
        "test_set": results.test_set,
    }


def grade_book(results: ContestResults) -> str:
    rows = [
        _figures(row, results)
        | {"cross_entropy": row.standing.cross_entropy, "provisional": results.provisional}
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
        ]
        for ballot in results.contest.ballots
    ]
    return csv_text([("student", "team", "place", "mean_rank", "finished_judging"), *rows])


def page(results: ContestResults) -> str:
    """For the projector: no judge's name, and no team's load error."""
    return render(
        "standings.html",
        results=results,
        headings=headings(results),
        cells=cells,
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
