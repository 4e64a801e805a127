"""An edition's word table. Each line is a word, and then any known words that it is like."""

import re
from collections.abc import Mapping
from pathlib import Path

from workbench.grammar.sentences import Words
from workbench.support.errors import BrokenFiles, Problem
from workbench.support.files import read_text

TABLE_FILE = "word_table.txt"
WordTable = Mapping[str, Words]
"""A word that is like no other stands for itself."""

HEADING = """\
# This course's words. A word is used as those after it are in cgw's own English.
# cgw reads this file to review your rules. Leave it as it is.
"""
_JOINED = re.compile(r"[^\W\d][,;]")


def read_table(text: str, file: str = TABLE_FILE) -> WordTable:
    table: dict[str, Words] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if words := line.partition("#")[0].split():
            if any(map(_JOINED.search, words)):
                message = "Put only spaces between the words, as in: brewed covered carried"
                raise BrokenFiles([Problem(file, number, "syntax", "error", message)])
            table[words[0]] = (*dict.fromkeys([*table.get(words[0], ()), *words[1:]]),)
    return table


def table_text(table: WordTable) -> str:
    return HEADING + "".join(" ".join([word, *like]) + "\n" for word, like in table.items())


def table_text_in(root: Path) -> str:
    """Empty for a folder that is no edition."""
    return read_text(root / TABLE_FILE, TABLE_FILE) if (root / TABLE_FILE).is_file() else ""
