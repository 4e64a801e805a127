"""Runs every check, and puts the worst problem first."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from workbench.analysis.problems.backoff import backoff_leaks, gap_problems
from workbench.analysis.problems.files import (
    file_notes,
    head_problems,
    missing_final_newlines,
    stray_files,
)
from workbench.analysis.problems.parameters import parameter_problems
from workbench.analysis.problems.sentences import word_problems
from workbench.analysis.problems.size import too_much_work
from workbench.analysis.problems.slips import with_evident_mends
from workbench.analysis.problems.symbols import name_clashes, unreachable
from workbench.analysis.problems.termination import describe_length, never_finishing, runaway
from workbench.analysis.problems.unknown_words import unknown_words
from workbench.analysis.problems.weights import duplicates, rescaled
from workbench.engine.parser import parser_of
from workbench.grammar.sentences import too_long
from workbench.support.errors import BrokenFiles, Problem
from workbench.support.progress import checkpoint
from workbench.team.folder import Team

_SEVERITIES = ("error", "warning", "info")
_CODES = (
    "file",
    "syntax",
    "limit",
    "parameter",
    "backoff-leak",
    "misnamed-file",
    "start-symbol",
    "unknown-word",
    "never-finishes",
    "backoff-gap",
    "runaway",
    "name-clash",
    "stray-file",
    "size",
    "sentence-length",
    "sentence-word",
    "no-final-newline",
    "unused-head",
    "unreachable",
    "duplicate",
    "rescaled",
)


def find_problems(team: Team) -> list[Problem]:
    if blocking := _blocking(team):
        return blocking
    found = _run(_error_checks(team))
    found += _run(_warning_checks(team, found))
    return sorted(found, key=lambda p: (_SEVERITIES.index(p.severity), _CODES.index(p.code)))


@lru_cache(maxsize=2)
def find_errors(team: Team) -> list[Problem]:
    """Sooner than all the problems. Those before and after the last edit are kept."""
    return _blocking(team) or [p for p in _run(_error_checks(team)) if p.severity == "error"]


def _blocking(team: Team) -> list[Problem]:
    """A broken line hides its rule, and the other checks would only report that again."""
    if team.errors:
        return [*with_evident_mends(team, team.errors), *team.sentence_errors]
    try:
        parser_of(team.whole), parser_of(team.s1)
    except BrokenFiles as error:
        return list(error.problems)
    return []


def _run(checks: Iterator[list[Problem]]) -> list[Problem]:
    found = []
    for problems in checks:
        checkpoint()
        found += problems
    return found


def _error_checks(team: Team) -> Iterator[list[Problem]]:
    """Those that can find an error."""
    yield parameter_problems(team)
    yield unknown_words(team)
    yield name_clashes(team)
    yield never_finishing(team.whole) or never_finishing(team.s1)
    yield runaway(team.s1)
    yield gap_problems(team)
    yield backoff_leaks(team)
    yield list(team.sentence_errors)
    yield list(filter(None, map(too_long, team.sentences)))
    if team.layout.sentence_file:
        yield word_problems(team, team.sentences)


def _warning_checks(team: Team, found: Sequence[Problem]) -> Iterator[list[Problem]]:
    if not any(each.code == "parameter" for each in found):  # Such a line strands what it uses.
        yield unreachable(
            team, [each.mend.meant for each in found if each.mend and each.mend.meant]
        )
    yield too_much_work(team)
    yield head_problems(team)
    yield (strays := stray_files(team))
    yield duplicates(team, {problem.file for problem in strays})
    yield missing_final_newlines(team) + file_notes(team)
    yield rescaled(team)


def length_note(team: Team, problems: list[Problem]) -> str:
    """S1's expected sentence length, where the grammar can be read."""
    if team.errors or any(problem.code == "limit" for problem in problems):
        return ""
    return f"{describe_length(team.s1)}."
