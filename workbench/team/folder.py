"""A team's folder at one moment: its texts, and the two grammars that they spell."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from operator import itemgetter
from pathlib import Path

from workbench.grammar.model import Grammar, Rule
from workbench.grammar.problem import BrokenFiles, Problem
from workbench.grammar.reader import Reading, read_grammar
from workbench.grammar.sentences import Sentence, read_sentences, read_words
from workbench.team import shipped
from workbench.team.files import read_text
from workbench.team.layout import Layout, find_layout

START_SYMBOLS = ("START", "TOP", "S1")
BACKOFF_PREFIX = "S2/"
"""Begins the symbols that cgw writes into S2."""


def enters_backoff(rule: Rule, start: str) -> bool:
    """Whether this is a start rule that leads to S2."""
    return rule.lhs == start and (rule.rhs == ("S2",) or rule.file == "S2.gr")


@dataclass(frozen=True, eq=False)
class Team:
    """Immutable. An edit, saved or not, is another Team: see `edited`."""

    layout: Layout
    texts: Mapping[str, str]
    unreadable: tuple[Problem, ...] = ()

    def edited(self, changes: Mapping[str, str]) -> "Team":
        """The folder as it would be with these texts. A new .gr file joins the grammar."""
        layout = self.layout
        if added := tuple(n for n in changes if n.endswith(".gr") and n not in layout.files):
            layout = replace(layout, grammar_files=layout.grammar_files + added)
        if layout.sentence_file is None and "dev.sen" in changes:
            layout = replace(layout, sentence_file="dev.sen")
        return Team(layout, {**self.texts, **changes}, self.unreadable)

    @cached_property
    def lines(self) -> dict[str, list[str]]:
        return {name: text.split("\n") for name, text in self.texts.items()}

    @cached_property
    def reading(self) -> Reading:
        return read_grammar({name: self.texts.get(name, "") for name in self.layout.grammar_files})

    @cached_property
    def start(self) -> str:
        return self.layout.start or next(filter(self._defines, START_SYMBOLS), "START")

    @cached_property
    def errors(self) -> tuple[Problem, ...]:
        """What stops the folder from being scored at all."""
        if broken := self.unreadable + self.reading.errors:
            return broken
        if self._defines(self.start):
            return ()
        message = (
            f"No rule has {self.start} on its left side, so no sentence can begin. "
            f"Add a start rule, such as: 1 {self.start} S1"
        )
        return (Problem(self.layout.grammar_files[0], 0, "syntax", "error", message),)

    def require_readable(self) -> None:
        if self.errors:
            raise BrokenFiles(self.errors)

    @cached_property
    def whole(self) -> Grammar:
        """S1 and S2 together, for cross-entropy. Broken lines are absent: check `errors`."""
        return self._grammar(chain(*self.reading.rules.values()), self.start)

    @cached_property
    def s1(self) -> Grammar:
        """The real grammar, for coverage and samples."""
        if self.layout.s1_files:
            own = (self.reading.rules[name] for name in self.layout.s1_files)
            return self._grammar(chain(*own), "S1")
        start = self.start
        kept = [r for r in self.whole.rules if r.lhs != start or not self.enters_backoff(r)]
        return self.whole if len(kept) == len(self.whole.rules) else self._grammar(kept, start)

    def enters_backoff(self, rule: Rule) -> bool:
        return enters_backoff(rule, self.start)

    @property
    def mixes(self) -> bool:
        """Whether the start symbol leads both to S1 and to S2."""
        return len({*map(self.enters_backoff, self.whole.by_lhs[self.start])}) == 2

    @cached_property
    def backoff_symbols(self) -> set[str]:
        """S2 and the symbols that only it uses. A tag is left out, since S1 may yet want it."""
        entries = filter(self.enters_backoff, self.whole.by_lhs.get(self.start, ()))
        roots = {"S2", *(symbol for rule in entries for symbol in rule.rhs)}
        below = self.whole.reachable(*roots).intersection(self.whole.nonterminals)
        own = below - self.s1.reachable()
        s1_side = (
            self.reading.rules.get(name, ()) for name in ("S1.gr", "Vocab.gr", "S1_Vocab.gr")
        )
        beside_s1 = {rule.lhs for rule in chain(*s1_side)} - {"S2"}
        wanted = self.whole.tags | beside_s1
        return {s for s in own if s not in wanted or s.startswith(BACKOFF_PREFIX)}

    @cached_property
    def allowed_words(self) -> frozenset[str] | None:
        """None where the folder has no word list."""
        name = self.layout.word_file
        return read_words(self.texts.get(name, "")) or None if name else None

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The allowed words, or without a list the grammar's own."""
        return self.allowed_words or frozenset(self.whole.words)

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        if name := self.layout.sentence_file:
            return read_sentences(name, self.texts.get(name, ""))
        return read_sentences("dev.sen", shipped.dev_sentences())

    def describe_files(self) -> list[str]:
        layout = self.layout
        return [
            f"Grammar: {', '.join(layout.grammar_files)}, starting from {self.start}",
            f"Sentences: {layout.sentence_file or 'the 27 built-in ones'}",
            f"Word list: {layout.word_file or 'none, so any word is allowed'}",
            *(f"Left out: {name}, because {reason}" for name, reason in layout.left_out),
        ]

    def _defines(self, symbol: str) -> bool:
        return symbol in map(itemgetter(0), chain(*self.reading.rules.values()))

    def _grammar(self, rules: Iterable[Rule], start: str) -> Grammar:
        return Grammar(tuple(rules), start, self.allowed_words or frozenset())


def open_team(root: Path) -> Team:
    """Read a folder. Broken files and lines are kept in `Team.errors`."""
    return read_team(find_layout(root))


def read_team(layout: Layout) -> Team:
    texts: dict[str, str] = {}
    unreadable: list[Problem] = []
    for name in layout.files:
        try:
            texts[name] = read_text(layout.root / name, name)
        except BrokenFiles as error:
            unreadable += error.problems
    return Team(layout, texts, tuple(unreadable))


def load_team(root: Path) -> Team:
    """Read a folder, and refuse it if anything is broken."""
    team = open_team(root)
    team.require_readable()
    return team
