"""Copies a grammar into a contest.

A submission is data: no link and no cgw.toml path may lead out of it.
"""

import json
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workbench.analysis.problems.size import too_much_work
from workbench.contest.record import WordList
from workbench.engine.parser import parser_of
from workbench.support.errors import BrokenFiles, InputError
from workbench.support.files import read_bytes, read_exact, write_files
from workbench.team.folder import Team, load_team, read_team
from workbench.team.layout import WORD_FILES, Layout, NoGrammar, find_layout
from workbench.team.origins import RECORD_FILE, read_entries
from workbench.team.settings import SETTINGS_FILE
from workbench.team.word_table import TABLE_FILE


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


def freeze_folder(source: Path, target: Path, word_list: WordList) -> tuple[Layout, Team]:
    """The source's layout, and the copy. If that cannot be used, it is not made."""
    try:
        layout = _confined_layout(source)
        return layout, freeze(layout, target, word_list)
    except InputError:
        shutil.rmtree(target, ignore_errors=True)
        raise


def freeze(layout: Layout, target: Path, word_list: WordList) -> Team:
    """The grammar and its record are copied, with the contest's words and a cgw.toml for them."""
    paths = {name: layout.root / name for name in layout.grammar_files}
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
    files: dict[str, str | bytes] = {SETTINGS_FILE: "".join(lines)}
    files[WORD_FILES[1]] = "\n".join(sorted(word_list.words))
    files |= {TABLE_FILE: word_list.table} if word_list.table else {}
    with suppress(InputError):  # Then the record counts as missing.
        record = read_bytes(_confined(layout.root, RECORD_FILE), RECORD_FILE)
        files |= {RECORD_FILE: record} if read_entries(layout.root) else {}
    write_files({target / name: content for name, content in files.items()})
    return _within_limits(target)


def _within_limits(folder: Path) -> Team:
    """A grammar past a limit is refused now, and not while the class waits for the scores."""
    team = load_team(folder)
    if problems := too_much_work(team):
        raise BrokenFiles(problems)
    parser_of(team.s1)
    return team
