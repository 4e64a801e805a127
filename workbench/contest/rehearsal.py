"""A contest with no judges, in which the referee votes. It keeps nothing but its results."""

import tempfile
from dataclasses import replace
from pathlib import Path

from workbench.contest.collect.course import Course
from workbench.contest.collect.new_contest import Setup, collect_teams
from workbench.contest.judge.votes import Votes
from workbench.contest.score import reports
from workbench.contest.score.options import ScoringOptions
from workbench.contest.score.standings import ContestResults, score_votes
from workbench.support.errors import InputError
from workbench.support.files import read_text, write_files
from workbench.support.wording import counted, listed, quoted_words

_JUDGE = "/referee"  # No team's name has a slash.
_MARK = '<meta name="cgw" content="rehearsal">'


def rehearse(download: Path, setup: Setup, page: Path) -> tuple[ContestResults, list[str]]:
    """Writes the standings page. Also gives the warnings of the collection."""
    if page.exists() and _MARK not in read_text(page):
        raise InputError(f"{page} is no rehearsal's page, so it stays. Name another with --page.")
    with tempfile.TemporaryDirectory(prefix="cgw-") as scratch:
        root = Path(scratch, "contest")
        setup = replace(setup, judges=[_JUDGE], judges_per_sentence=1)
        contest, report = collect_teams(download, root, setup)
        if not (referee := Course(root, contest).referee):
            raise InputError(
                "There is no referee to vote, because English does not fit these words. Give your "
                "word table with --words, or a folder that names your referee with --starter."
            )
        texts = sorted(contest.authors)
        verdicts = referee.judge([tuple(text.split()) for text in texts])
        cast = {t: [] if v is None else [v] for t, v in zip(texts, verdicts, strict=True)}
        votes = Votes(cast, 1, {}, {}, closed=True)
        results = score_votes(root, contest, votes, ScoringOptions(is_rehearsal=True))
    warnings = [line for line in report if line.startswith(("WARNING", "Not "))]
    warnings += (
        f"{each.name}: {counted(len(each.unjudged), 'sample')} got no vote. "
        f"The first of them: {each.unjudged[0][1]}"
        for each in contest.entries
        if each.unjudged
    )
    if named := [f"{team} is {alias}" for team, alias in contest.aliases.items()]:
        warnings.append(
            f"On this page, {listed(named, len(named))}. A --roster gives lasting names."
        )
    if unknown := sorted({word for text in texts for word in text.split()} - referee.words):
        warnings.append(
            f"WARNING: The referee does not know {quoted_words(unknown)}, so "
            f"{verdicts.count(None)} of {len(texts)} sentences count as ungrammatical unjudged."
        )
    write_files({page: reports.page(results)})
    return results, warnings
