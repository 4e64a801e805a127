"""Enters one submission: freezes it, draws its samples and notes its problems.

A submission is data: no link and no cgw.toml path may lead out of it.
"""

import json
import random
import re
import shutil
import sys
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from workbench.analysis.problems.check import find_problems
from workbench.analysis.samples import Sample, samples
from workbench.contest.collect.download import Submission
from workbench.contest.record import Entry
from workbench.engine.parser import parser_of
from workbench.support.errors import BrokenFiles, InputError
from workbench.support.files import no_device, read_exact, write_files
from workbench.support.limits import MAX_JUDGED_WORDS
from workbench.support.wording import counted, shortened
from workbench.team.folder import Team, load_team, read_team
from workbench.team.layout import WORD_FILES, Layout, NoGrammar, find_layout
from workbench.team.settings import SETTINGS_FILE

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


def _confined(root: Path, name: str) -> Path:
    relative = Path(name)
    if relative.anchor or ".." in relative.parts:
        raise InputError(
            f"{SETTINGS_FILE} names {name}, outside the folder. Put the file inside it."
        )
    if any((root / part).is_symlink() for part in (relative, *relative.parents)):
        raise InputError(f"{name} is a link, and links are not followed. Hand in the file itself.")
    if not (root / relative).is_file():
        raise InputError(f"{name} is missing, or is not an ordinary file. Hand it in.")
    return root / relative


def _confined_layout(source: Path) -> Layout:
    if (source / SETTINGS_FILE).is_symlink() or (source / SETTINGS_FILE).exists():
        _confined(source, SETTINGS_FILE)
    try:
        layout = find_layout(source)
    except NoGrammar as error:
        # Its own advice is for a student, and names a folder that may be a scratch copy.
        cause = str(error).removeprefix(str(source)).partition(" Start one")[0]
        raise InputError(f"It{cause} Ask for the team's .gr files.") from None
    if layout.renaming_needed:
        raise BrokenFiles(layout.renaming_needed)
    for name in layout.grammar_files:
        _confined(source, name)
    return layout


def open_confined(source: Path) -> Team:
    """The grammar with the team's own word list, if that is in the folder."""
    layout = replace(_confined_layout(source), sentence_file=None)
    try:
        _confined(source, layout.word_file or "")
    except InputError:
        layout = replace(layout, word_file=None)
    return read_team(layout)


def freeze(source: Path, target: Path, words: Collection[str]) -> Layout:
    """The grammar files are copied, with the instructor's words and a cgw.toml that names them."""
    layout = _confined_layout(source)
    paths = {name: source / name for name in layout.grammar_files}
    settings: dict[str, object] = {"grammar": layout.grammar_files, "s1": layout.s1_files or []}
    settings["words"] = WORD_FILES[1]
    if layout.start:
        settings["start"] = layout.start
    for name, path in paths.items():
        read_exact(path, name)
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target / name)
    lines = [
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items()
    ]
    write_files(
        {target / SETTINGS_FILE: "".join(lines), target / WORD_FILES[1]: "\n".join(sorted(words))}
    )
    return layout
