"""Symbols that have no rules, and so silently count as words.

Only a word list can make that certain. Without one, these are warnings, and few.
"""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from workbench.analysis.lines import pointing_at
from workbench.analysis.problems.parameters import lacking_an_arrow
from workbench.analysis.problems.slips import respelling, with_an_arrow
from workbench.analysis.vocabulary import Vocabulary
from workbench.grammar.model import Rule
from workbench.grammar.notation import BLANK
from workbench.support.errors import Mend, Problem, Severity
from workbench.support.limits import MOST_LISTED
from workbench.support.progress import checkpoint
from workbench.support.wording import closest, counted, listed
from workbench.team.backoff import BACKOFF_SYMBOL, MAIN_SYMBOL
from workbench.team.folder import Team
from workbench.team.shipped import exercise_words

_MOST_FORMS = 6
_MOST_STRAY_WORDS = 5
"""Past this many, words outside the list are one cause: the vocabulary is for another list."""


class _Finding(NamedTuple):
    message: str
    certain: bool
    mend: Mend | None = None


def unknown_words(team: Team) -> list[Problem]:
    return _Unknowns(team).problems()


class _Unknowns:
    """The words of a grammar that its word list, or else its sentences, do not have."""

    def __init__(self, team: Team) -> None:
        self._team, self._has_list = team, bool(team.allowed_words)
        spoken = {word for sentence in team.sentences for word in sentence.words}
        self._known = team.allowed_words or spoken.union(exercise_words())

    @cached_property
    def _symbols(self) -> set[str]:
        team = self._team
        own = team.whole.nonterminals.keys() - team.backoff_symbols - {team.start}
        return own | {BACKOFF_SYMBOL}

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._team)

    def _uses(self) -> dict[str, dict[Rule, None]]:
        team, uses = self._team, defaultdict[str, dict[Rule, None]](dict)
        backoff = team.backoff.symbols & team.whole.by_lhs.keys()
        arrowless = {rule.place for rule in lacking_an_arrow(team)}
        for grammar in dict.fromkeys([team.whole, team.s1]):
            strangers = grammar.words.keys() - self._known - backoff
            for rule in grammar.rules_using(strangers) if strangers else ():
                words = () if rule.place in arrowless else grammar.words_in(rule.production)
                for symbol in filter(strangers.__contains__, words):
                    uses[symbol][rule] = None
        return uses

    def problems(self) -> list[Problem]:
        team, found, strays = self._team, list[Problem](), dict[str, Problem]()
        if not (uses := self._uses()):
            return []
        live, arrowless = team.whole.reachable() | team.s1.reachable(), set[str]()
        for symbol, (rule, *others) in uses.items():
            checkpoint()
            finding = self._shorthand(symbol, rule)
            is_stray = not finding and self._is_a_tagged_word(symbol, rule)
            if not self._has_list if is_stray else len(found) == MOST_LISTED:
                continue
            if finding and rule.place in arrowless:
                continue
            arrowless |= {rule.place} if finding else set()
            finding = finding or self._evident_cause(symbol)
            if is_stray:
                finding = finding or self._stray(symbol, [rule, *others], len(strays))
            if not (finding := finding or self._undefined(symbol, [rule, *others])):
                continue
            message, certain, mend = finding
            if more := {each.place for each in others} - {rule.place}:
                message += f" (It is also on {counted(len(more), 'other line')}.)"
            in_use = any(each.lhs in live and each.weight for each in (rule, *others))
            severity: Severity = "error" if in_use and certain else "warning"
            problem = pointing_at(
                team, rule.problem("unknown-word", severity, message, mend), symbol
            )
            strays |= {symbol: problem} if is_stray else {}
            found += [] if is_stray else [problem]
        return found + self._summed_up(strays)

    def _summed_up(self, strays: dict[str, Problem]) -> list[Problem]:
        if len(strays) <= _MOST_STRAY_WORDS:
            return list(strays.values())
        message = (
            f"{len(strays):,} words are not in {self._team.layout.word_file}: "
            f"{listed(strays, 40)}. Delete their lines: the contest rejects them."
        )
        worst = min(strays.values(), key=lambda problem: problem.severity != "error")
        return [replace(worst, message=message, mend=None)]

    def _is_a_tagged_word(self, symbol: str, rule: Rule) -> bool:
        """A misspelt symbol can make a small phrase look like a tag, so those get a second look."""
        whole = self._team.whole
        siblings = len(whole.by_lhs[rule.lhs])
        if whole.tags_itself(rule.production):
            return True
        if rule.lhs not in whole.tags or siblings == 1:
            return False
        return siblings > 4 or not symbol[0].isupper() or not closest(symbol, self._symbols)

    def _shorthand(self, symbol: str, rule: Rule) -> _Finding | None:
        in_a_choice = symbol in ("|", "{", "}") and "|" in " ".join(rule.rhs) and len(rule.rhs) > 2
        looks_like_it = in_a_choice or re.search(r"^[({]\w|\w[)}]$", symbol)
        if not (looks_like_it and (found := with_an_arrow(self._team, rule))):
            return None
        advice = "Write" if self._has_list else "If you meant shorthand, write"
        message = f"Without an arrow, {symbol} counts as a word. {advice}: {found[0]}"
        return _Finding(message, self._has_list, found[1])

    def _evident_cause(self, symbol: str) -> _Finding | None:
        whole = self._team.whole
        if symbol == BLANK:
            return _Finding(f"{BLANK} is a blank. Put a symbol or a word in its place.", True)
        if symbol in whole.nonterminals and symbol not in whole.self_tags:
            file = whole.by_lhs[symbol][0].file
            message = f"{symbol} has rules only in {file}, which S1 cannot use. Copy them here."
            return _Finding(message, True)
        if invisible := [character for character in symbol if not character.isprintable()]:
            message = (
                f"{symbol} holds the invisible character U+{ord(invisible[0]):04X}. Retype it."
            )
            return _Finding(message, self._has_list)
        return None

    def _stray(self, word: str, rules: list[Rule], earlier: int) -> _Finding:
        """`Noun form` is no slip for `from`, which has a tag of another kind."""
        tags, real_tags = {rule.lhs for rule in rules}, self._vocabulary.real_tags
        fitting = (w for w in self._known if tags.issubset(real_tags((w,)) or tags))
        names = list(fitting) if earlier < _MOST_STRAY_WORDS else []
        mend = respelling(self._team, word, rules, names) if names else None
        advice = f"Did you mean {mend.meant}? If not, delete it." if mend else "Delete it."
        cause = f"{word} is not an allowed word: it is not in {self._team.layout.word_file}."
        return _Finding(f"{cause} {advice}", True, mend)

    def _undefined(self, symbol: str, rules: list[Rule]) -> _Finding | None:
        certain = self._has_list
        if any(line.parsed.lhs == symbol for line in self._team.reading.arrow_lines):
            return None  # Its lines give no rule, and the check of parameters says why.
        if forms := [name for name in self._with_values if name.partition("[")[0] == symbol]:
            choices = " ".join(forms[:_MOST_FORMS])
            return _Finding(
                f"{symbol} has no rules without a value. Write one of: {choices}", certain
            )
        if group := [" ".join(entry) for entry in self._vocabulary.suggested_for(symbol)]:
            message = (
                f"{symbol} has no words yet. A heading in your vocabulary suggests this tag for "
                f"{listed(group, 3)}. Give it to them, as in: 1 {symbol} {group[0]}"
            )
            return _Finding(
                message, certain, Mend(f"Tag {counted(len(group), 'word')}", tag=symbol)
            )
        nearest = closest(symbol, self._symbols)
        if symbol in (MAIN_SYMBOL, BACKOFF_SYMBOL):
            certain, mend, nearest = True, None, None
        elif certain or (nearest and not self._reads_as_a_word(symbol, rules, nearest)):
            mend = self._respelling(symbol, rules)
        else:
            return None
        if mend:
            file, line, _ = mend.lines[0]
            where = f" at {file}:{line}" if mend.meant == symbol else ""
            advice = f"Did you mean {mend.meant}{where}?"
        else:
            advice = f"Give it a rule: 1 {symbol} …"
            advice += f" or correct the name. The nearest is {nearest}." if nearest else ""
        effect = " and is not an allowed word" if self._has_list else ", so it counts as a word"
        return _Finding(f"{symbol} has no rules{effect}. {advice}", certain, mend)

    @cached_property
    def _with_values(self) -> list[str]:
        return [name for name in self._team.s1.by_lhs if "[" in name]

    def _respelling(self, symbol: str, rules: list[Rule]) -> Mend | None:
        """Of two spellings, the one that stands on a single line is the slip."""
        team, whole = self._team, self._team.whole
        words = self._known if self._has_list and not symbol.isupper() else ()
        mend = respelling(team, symbol, rules, [*self._symbols, *words])
        other = whole.by_lhs.get(mend.meant, []) if mend else []
        if len(other) == 1 and rules[1:] and other[0].lhs not in whole.used:
            return respelling(team, other[0].lhs, other, [symbol])
        return mend

    def _reads_as_a_word(self, symbol: str, rules: list[Rule], guess: str) -> bool:
        """For a folder with no word list: whether anything speaks against a slip for `guess`."""
        whole, alone = self._team.whole, any(rule.rhs == (symbol,) for rule in rules)
        if symbol.lower() == guess.lower():  # As in `1 BAKES bakes`.
            return any(rule.lhs == guess for rule in rules) or (alone and symbol.islower())
        lexical = [r for r in whole.by_lhs[rules[0].lhs] if whole.words_in(r.production) == r.rhs]
        return symbol.islower() != guess.islower() or (alone and len(lexical) > 1)
