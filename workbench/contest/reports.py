"""The results as JSON, as a grade book and as a page for the projector."""

from pathlib import Path
from typing import Any

from workbench.analysis.scores import finite
from workbench.contest.record import RESULTS_FOLDER
from workbench.contest.sheets import as_text, csv_text
from workbench.contest.standings import Placed, Results
from workbench.grammar.problem import InputError
from workbench.grammar.wording import bits, printable
from workbench.grammar.writing import append_lines
from workbench.team.files import write_files

HEADINGS = ("Place", "Team", "Grammatical", "S1 recall", "Bits/word", "Mean rank")


def cells(row: Placed) -> list[str]:
    standing, (first, second, third) = row.standing, row.ranks
    return [
        str(row.place),
        standing.team,
        f"{standing.grammaticality:.0%} ({first:g})",
        f"{standing.recall:.0%} ({second:g})",
        f"{bits(standing.cross_entropy, 3)} ({third:g})",
        f"{row.mean_rank:.2f}",
    ]


def method(results: Results) -> str:
    kappa = "undefined" if results.votes.kappa is None else f"{results.votes.kappa:.2f}"
    tested = "all of them" if results.pooled else "those of the other teams"
    parses = "the best parse" if results.best_parse else "the sum of all parses"
    return (
        f"{len(results.test_set):,} of {len(results.votes.cast):,} sentences are grammatical. "
        f"Each team is tested on {tested}, by {parses}. Ranks are in brackets. "
        f"Judges' agreement (Fleiss' kappa): {kappa}."
    )


def _figures(row: Placed) -> dict[str, Any]:
    standing = row.standing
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
    }


def as_json(results: Results) -> dict[str, Any]:
    return {
        "provisional": results.provisional,
        "pooled": results.pooled,
        "best_parse": results.best_parse,
        "seed": results.contest.seed,
        "teams": [_figures(row) | {"parses": row.standing.parses} for row in results.table],
        "winners": results.winners,
        "kappa": results.votes.kappa,
        "stumpers": [{"text": text, "teams": teams} for text, teams in results.stumpers],
        "missing_ballots": results.votes.missing,
        "undecided": results.undecided,
        "excluded": results.contest.excluded,
        "test_set": results.test_set,
    }


def grade_book(results: Results) -> str:
    rows = [
        _figures(row)
        | {"cross_entropy": row.standing.cross_entropy, "provisional": results.provisional}
        for row in results.table
    ]
    rows += [
        {"team": name, "infinite_because": why} for name, why in results.contest.excluded.items()
    ]
    table = [[row.get(heading) for heading in rows[0]] for row in rows]
    safe = [[as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in table]
    return csv_text([list(rows[0]), *safe])


def page(results: Results) -> str:
    import jinja2

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("workbench.contest", "."),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    template = pages.get_template("standings.html")
    return template.render(results=results, headings=HEADINGS, cells=cells, method=method(results))


def write_reports(root: Path, results: Results) -> list[Path]:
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
    write_files(files)
    return list(files)
