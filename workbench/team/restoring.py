"""What going back to an earlier version would change."""

from collections.abc import Mapping
from typing import NamedTuple

from workbench.grammar.differences import lines_of
from workbench.grammar.writing import append_lines
from workbench.team.buffers import Buffers


class Restoration(NamedTuple):
    """Two sets of new texts, of which the team chooses one."""

    exact: dict[str, str]
    keeping_newer: dict[str, str]
    """The same, but the files and the dev sentences that were added since stay."""
    newer_files: list[str]
    newer_sentences: int


def restoration(buffers: Buffers, version: Mapping[str, str]) -> Restoration:
    now = {name: buffers.files[name].current for name in buffers.names}
    old = {name: text for name, text in version.items() if buffers.can_edit(name)}
    sentences = buffers.sentence_file
    newer_files = [n for n, text in now.items() if n not in old and n != sentences and text.strip()]
    had = set(lines_of(old.get(sentences, "")))
    added = [s for s in lines_of(now.get(sentences, "")) if s.strip() and s not in had and had]
    kept = old | ({sentences: append_lines(old[sentences], added)} if added else {})
    exact, keeping_newer = (
        {name: text for name, text in texts.items() if text != now.get(name)}
        for texts in (old | dict.fromkeys(newer_files, ""), kept)
    )
    return Restoration(exact, keeping_newer, newer_files, len(added))
