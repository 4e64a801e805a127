"""Tells a team's backups and exports from the grammar that it means to hand in."""

import re
from pathlib import Path
from typing import NamedTuple

from workbench.support.wording import name_key
from workbench.team.journal import STATE_FOLDER
from workbench.team.origins import RECORD_FILE as ORIGINS_FILE
from workbench.team.settings import SETTINGS_FILE

_SPARE = re.compile(
    r"(?<![a-z])(old(er)?|copy|bak|backups?|orig(inal)?|drafts?|export|referee|starter)"
    r"(?![a-z])",
    re.I,
)
_EXPORT = "handin"
"""The manual's name for an export's folder, as a key."""


class GrammarFolder(NamedTuple):
    """One that holds grammar files, and the way to it inside a submission."""

    folder: Path
    route: tuple[str, ...]

    def __str__(self) -> str:
        return "/".join(self.route)


def without_spare_words(name: str) -> str:
    """What `owls`, `owls (1)` and `Copy of owls` have in common."""
    bare = _SPARE.sub(
        "", re.sub(r"(?i)\(\d+\)|^copy of |(?<![a-z])(final|v\d+)(?![a-z])", "", name)
    )
    return name_key(bare) if any(map(str.isalnum, bare)) else ""


def without_exports(places: list[GrammarFolder]) -> list[GrammarFolder]:
    """Less a folder called hand-in, if cgw was at work in another folder and not in that one."""
    signs = STATE_FOLDER, ORIGINS_FILE, SETTINGS_FILE
    used = [place for place in places if any((place.folder / name).exists() for name in signs)]
    return [p for p in places if not used or p in used or name_key(p.folder.name) != _EXPORT]


def without_spares(places: list[GrammarFolder]) -> list[GrammarFolder]:
    """Of one team's grammars: less the backups, and a draft beside a folder called final."""
    kept = [place for place in places if not _SPARE.search(str(place))]
    finals = [place for place in kept if "final" in str(place).lower()]
    is_plain = [str(place).lower().removesuffix(".zip") for place in finals] == ["final"]
    return finals if is_plain else kept or places
