"""The one check that every tool's change passes before it reaches a team's files."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Literal

from workbench.analysis.problems.check import find_errors
from workbench.engine.parser import parser_of
from workbench.engine.pcfg import pcfg_of
from workbench.grammar.model import Grammar, Production, show_production
from workbench.grammar.sentences import Words
from workbench.support.errors import InputError, Problem
from workbench.support.limits import MAX_SENTENCE_WORDS
from workbench.support.wording import counted, shortened
from workbench.team.backoff import MAIN_SYMBOL
from workbench.team.folder import Team
from workbench.team.history import save_changes
from workbench.team.marks import marked_sentences
from workbench.team.origins import Origin

Scope = Literal["nothing", "weights", "rules"]
"""What a tool says that it may change of S1."""


def good_sentences(team: Team, marks: Mapping[str, bool]) -> list[Words]:
    """The dev and thumbs-up sentences."""
    dev = [each.words for each in team.sentences if len(each.words) <= MAX_SENTENCE_WORDS]
    return dev + marked_sentences(marks, True)


@dataclass(frozen=True, eq=False)
class Edit:
    """New texts for some of a team's files. Commands and the app write nothing else for a tool."""

    team: Team
    changes: Mapping[str, str]
    marks: Mapping[str, bool]
    scope: Scope = "rules"

    @cached_property
    def after(self) -> Team:
        return self.team.edited(self.changes)

    @cached_property
    def harm(self) -> str:
        """What it would spoil, as a sentence for the user, or nothing."""
        if not self.changes:
            return ""
        if self.team.errors:  # Nothing parses yet, and one unreadable line hides other errors.
            is_worse = len(self.after.errors) > len(self.team.errors)
            return _new_error(self.team.errors, self.after.errors) if is_worse else ""
        if self.after.errors:
            return _new_error([], self.after.errors)
        try:
            return (
                self._lost_sentence()
                or self._overreach()
                or _new_error(find_errors(self.team), find_errors(self.after))
                or self._lost_word()
            )
        except InputError as error:  # It may close a loop that never ends.
            return f"It would make the grammar unusable. {error}"

    def require_harmless(self) -> None:
        if self.harm:
            raise InputError(f"Nothing was changed. {self.harm}")

    def write(self, note: str, origin: Origin | None = None) -> None:
        self.require_harmless()
        save_changes(self.team, self.changes, note, origin)

    @cached_property
    def unparsed_words(self) -> list[Words]:
        """The words that have a parse by themselves, through S2, and would have none."""
        old, new = self.team.whole, self.after.whole
        dropped = (rhs for lhs, rhs in old.sources if (lhs, rhs) not in new.sources)
        words = [rhs for rhs in dropped if len(rhs) == 1 and rhs[0] in self.team.vocabulary]
        return _lost(old, new, words if self.team.mixes else [])

    def _lost_sentence(self) -> str:
        good = good_sentences(self.team, self.marks)
        for old, new, loser in (
            (self.team.s1, self.after.s1, "S1 would lose"),
            (self.team.whole, self.after.whole, "Not even S2 would parse"),
        ):
            if lost := _lost(old, new, good):
                which = counted(len(set(lost)), "dev or thumbs-up sentence")
                shortest = min(lost, key=len)
                return f'{loser} {which}: "{shortened(" ".join(shortest), 80)}"'
        return ""

    def _lost_word(self) -> str:
        lost = self.unparsed_words
        return f'S2 would no longer take the word "{lost[0][0]}".' if lost else ""

    def _overreach(self) -> str:
        if self.scope == "rules":
            return ""
        old, new = _in_use(self.team.s1), _in_use(self.after.s1)
        for production in {**old, **new}:
            before, after = old.get(production), new.get(production)
            if not (before and after) or (
                self.scope == "nothing" and not math.isclose(before, after, rel_tol=1e-9)
            ):
                verb = "add" if not before else "change the weight of" if after else "take away"
                return f"It would {verb} {show_production(production)}, which is S1's rule."
        return ""


def _lost(old: Grammar, new: Grammar, sentences: Sequence[Words]) -> list[Words]:
    had = list(compress(sentences, parser_of(old).parses(sentences))) if sentences else []
    kept = parser_of(new).parses(had) if had else []
    return [words for words, parses in zip(had, kept, strict=True) if not parses]


def _in_use(s1: Grammar) -> dict[Production, float]:
    """Less a start rule that only hands on, which a new S2 needs in order to stand beside S1."""
    live = s1.reachable()
    found = {each: p for each, p in pcfg_of(s1).probability.items() if p and each[0] in live}
    return {each: p for each, p in found.items() if (each, p) != ((s1.start, (MAIN_SYMBOL,)), 1)}


def _new_error(before: Sequence[Problem], after: Sequence[Problem]) -> str:
    """Lines move and messages change, so errors are counted by their kinds."""
    added = Counter(each.code for each in after) - Counter(each.code for each in before)
    known = {each.message for each in before}
    new = sorted((each for each in after if each.code in added), key=lambda p: p.message in known)
    return f"It would bring a new error. {new[0]}" if new else ""
