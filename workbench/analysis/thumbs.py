"""Marks as regression tests."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from workbench.engine.parser import parser_of
from workbench.grammar.limits import MAX_SENTENCE_WORDS
from workbench.team.folder import Team


@dataclass(frozen=True, eq=False)
class Thumbs:
    """The marks, checked against one grammar."""

    team: Team
    marks: Mapping[str, bool]

    @cached_property
    def generated(self) -> dict[str, bool]:
        """For each marked sentence, whether S1 generates it now."""
        split = {text: tuple(text.split()) for text in self.marks}
        fitting = {t: words for t, words in split.items() if len(words) <= MAX_SENTENCE_WORDS}
        return dict(zip(fitting, parser_of(self.team.s1).parses([*fitting.values()]), strict=True))

    @cached_property
    def still_generated(self) -> list[str]:
        return [text for text, parses in self.generated.items() if parses and not self.marks[text]]

    @cached_property
    def lost(self) -> list[str]:
        return [text for text, parses in self.generated.items() if self.marks[text] and not parses]
