"""Enters one submission: freezes it, draws its samples and notes its problems."""

import random
import re
import shutil
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from workbench.analysis.problems.check import find_problems
from workbench.analysis.samples import Sample, samples
from workbench.contest.dealing import no_device
from workbench.contest.freeze import freeze
from workbench.contest.record import Entry
from workbench.contest.submissions import Submission
from workbench.engine.parser import parser_of
from workbench.grammar.limits import MAX_JUDGED_WORDS
from workbench.grammar.problem import InputError
from workbench.grammar.wording import counted, shortened
from workbench.team.folder import Team, load_team
from workbench.team.layout import Layout

OUTSIDE_THE_LIST = "word outside the list"
_MOST_SHOWN = 3
_NOT_IN_A_FOLDERS_NAME = r'[\x00-\x1f/\\<>:"|?*]' if sys.platform == "win32" else r"[\x00/\\]"


def folder_name(team: str) -> str:
    """A team's name is also the name of its folder."""
    name = re.sub(_NOT_IN_A_FOLDERS_NAME, "_", team).strip().lstrip(".")[:80]
    return (no_device(name.rstrip(". ")) if sys.platform == "win32" else name) or "team"


def enter(
    submission: Submission, frozen: Path, words: frozenset[str], contest_seed: int, count: int
) -> tuple[Entry, Team]:
    """`frozen` is named for the team. If the team cannot be entered, it is not made."""
    if not submission.folder:
        raise InputError(submission.fault)
    try:
        layout = freeze(submission.folder, frozen, words)
        team = load_team(frozen)
        parser_of(team.whole), parser_of(team.s1)  # One past a limit is refused now, not later.
        # Each team has a seed of its own, or teams with like grammars would get like samples.
        seed = random.Random(f"{contest_seed} {frozen.name}").getrandbits(48)
        drawn = [(s.text, _unfit(s, words)) for s in islice(samples(team.s1, seed=seed), count)]
        notes = [*_problems(team), *_files(layout), *submission.notes]
    except (InputError, OSError, MemoryError) as error:
        shutil.rmtree(frozen, ignore_errors=True)
        reason = str(error).partition("\n")[0] or "It is too large. Make it smaller."
        raise InputError(reason) from None
    sentences = [text for text, unfit in drawn if not unfit]
    rejected = [unfit for _, unfit in drawn if unfit]
    return Entry(frozen.name, sentences, rejected, notes, submission.source), team


def _problems(team: Team) -> Iterator[str]:
    # The dev sentences are not frozen, so their absence is no news.
    problems = [p for p in find_problems(team) if p.file in team.layout.files]
    for severity in ("error", "warning"):
        found = [problem for problem in problems if problem.severity == severity]
        for problem in found[:_MOST_SHOWN]:
            yield f"{problem.place}: {severity} [{problem.code}] {shortened(problem.message, 110)}"
        if found[_MOST_SHOWN:]:
            yield f"and {counted(len(found) - _MOST_SHOWN, f'more {severity}')}"


def _files(layout: Layout) -> Iterator[str]:
    yield from (f"Counted, although it is named like a backup: {name}" for name in layout.backups)
    for name, reason in layout.left_out:
        if ".gr" in name.lower():
            yield f"Left out: {name}, because {reason}"
    for path in sorted(layout.root.iterdir()):
        holds_rules = path.is_dir() and not path.is_symlink() and any(path.glob("*.gr"))
        is_read = any(Path(name).parts[0] == path.name for name in layout.grammar_files)
        is_known = is_read or path.name in (layout.referee, "__MACOSX")
        if (holds_rules or path.suffix.lower() == ".zip") and not is_known:
            yield f"Left out: {path.name}, because the .gr files beside it were taken"


def _unfit(sample: Sample, allowed: frozenset[str]) -> str:
    if sample.tree is None:
        return "ran away"
    words = sample.tree.words()
    if not 0 < len(words) <= MAX_JUDGED_WORDS:
        return f"over {MAX_JUDGED_WORDS} words" if words else "empty"
    return "" if allowed.issuperset(words) else OUTSIDE_THE_LIST
