"""Makes a team folder from a grammar in NLTK's notation."""

import json
from pathlib import Path

from workbench.grammar.nltk_reader import translate
from workbench.grammar.problem import InputError
from workbench.grammar.wording import counted
from workbench.team.files import create_folder, read_text, require_unused
from workbench.team.layout import THREE_FILES
from workbench.team.settings import SETTINGS_FILE


def import_nltk(file: Path, out: Path) -> list[str]:
    """Returns a report."""
    if file.is_dir():
        raise InputError(f"{file} is a folder. Give the .cfg or .pcfg file that is in it.")
    require_unused(out)
    text, start, rules, notes = translate(read_text(file), str(file))
    settings = f"start = {json.dumps(start, ensure_ascii=False)}\n"
    create_folder(out, {THREE_FILES[0]: text, SETTINGS_FILE: settings})
    return [*notes, f"Wrote {counted(rules, 'rule')}, starting from {start}, to {out}."]
