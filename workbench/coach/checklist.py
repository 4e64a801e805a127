"""A referee's example sentences, grouped by construction under comment lines."""

from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from workbench.grammar.sentences import Words
from workbench.team.files import read_text
from workbench.team.shipped import CHECKLIST_FILES

OTHER = "Other sentences"


class Construction(NamedTuple):
    """Sentences that a grammar should parse, and near misses that it should not."""

    name: str
    good: list[Words]
    bad: list[Words]


def _groups(path: Path) -> dict[str, list[Words]]:
    groups, name = defaultdict(list), OTHER
    for line in read_text(path).split("\n") if path.is_file() else ():
        if line.lstrip().startswith("#"):
            name = line.strip("# \t") or name
        elif line.strip():
            groups[name].append(tuple(line.split()))
    return groups


@lru_cache(maxsize=4)
def read_checklist(folder: Path) -> list[Construction]:
    good, bad = (_groups(folder / name) for name in CHECKLIST_FILES)
    return [Construction(name, sentences, bad.get(name, [])) for name, sentences in good.items()]
