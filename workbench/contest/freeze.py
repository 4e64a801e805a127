"""Copies a submitted folder. It is data: no link and no cgw.toml path may lead out of it."""

import json
import shutil
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from workbench.grammar.problem import BrokenFiles, InputError
from workbench.team.files import read_exact, write_files
from workbench.team.folder import Team, read_team
from workbench.team.layout import WORD_FILES, Layout, NoGrammar, find_layout
from workbench.team.settings import SETTINGS_FILE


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
