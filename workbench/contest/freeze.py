"""Copies a submitted folder. It is data: no link and no cgw.toml path may lead out of it."""

import json
import shutil
from collections.abc import Collection
from pathlib import Path

from workbench.grammar.problem import InputError
from workbench.team.files import read_exact, write_files
from workbench.team.layout import WORD_FILES, find_layout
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


def freeze(source: Path, target: Path, words: Collection[str]) -> None:
    """The grammar files are copied, with the instructor's words and a cgw.toml that names them."""
    if source.is_symlink():
        raise InputError(
            "The folder is a link, and links are not followed. Copy the folder itself."
        )
    if (source / SETTINGS_FILE).is_symlink() or (source / SETTINGS_FILE).exists():
        _confined(source, SETTINGS_FILE)
    layout = find_layout(source)
    paths = {name: _confined(source, name) for name in layout.grammar_files}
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
