"""A team's folder at one moment: its texts, and the two grammars that they spell."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from operator import itemgetter
from pathlib import Path

from workbench.grammar.model import Grammar, Rule
from workbench.grammar.read.reader import Reading, read_grammar
from workbench.grammar.sentences import Sentence, read_sentences, read_words
from workbench.render.heads import HeadRules
from workbench.support.errors import BrokenFiles, InputError, Mend, Problem
from workbench.support.files import read_text
from workbench.support.graphs import components
from workbench.support.limits import MAX_COACHED_RULES
from workbench.support.wording import listed
from workbench.team import shipped
from workbench.team.backoff import BACKOFF_SYMBOL, MAIN_SYMBOL, Backoff, is_backoff_file
from workbench.team.layout import Layout, find_layout
from workbench.team.settings import SETTINGS_FILE

START_SYMBOLS = ("START", "TOP", MAIN_SYMBOL)
_CUSTOMARY = ("root", "start", "top", "sigma", "sentence", "s")


@dataclass(frozen=True, eq=False)
class Team:
    """Immutable. An edit, saved or not, is another Team: see `edited`."""

    layout: Layout
    texts: Mapping[str, str]
    unreadable: tuple[Problem, ...] = ()
    as_given: bool = False

    def edited(self, changes: Mapping[str, str]) -> "Team":
        """The folder as it would be with these texts. A new .gr file joins the grammar."""
        layout = self.layout
        if added := tuple(n for n in changes if n.endswith(".gr") and n not in layout.files):
            layout = replace(layout, grammar_files=layout.grammar_files + added)
        if layout.sentence_file is None and "dev.sen" in changes:
            layout = replace(layout, sentence_file="dev.sen")
        return replace(self, layout=layout, texts={**self.texts, **changes})

    def starting_from(self, start: str | None) -> "Team":
        """`start` serves only where the folder has no evident start symbol."""
        if start and len(self.possible_starts) != 1:
            return replace(self, layout=replace(self.layout, start=start))
        return self

    @cached_property
    def lines(self) -> dict[str, list[str]]:
        return {name: text.split("\n") for name, text in self.texts.items()}

    @cached_property
    def reading(self) -> Reading:
        return read_grammar({name: self.texts.get(name, "") for name in self.layout.grammar_files})

    @cached_property
    def possible_starts(self) -> list[str]:
        """More than one only where the team has to choose."""
        if named := self.layout.start or next(filter(self._defines, START_SYMBOLS), None):
            return [named]
        return possible_starts(self._grammar(chain(*self.reading.rules.values()), START_SYMBOLS[0]))

    @cached_property
    def start(self) -> str:
        return next(iter(self.possible_starts), START_SYMBOLS[0])

    @cached_property
    def errors(self) -> tuple[Problem, ...]:
        """What stops the grammar from being used at all."""
        unreadable = tuple(p for p in self.unreadable if p.file != self.layout.sentence_file)
        if broken := self.layout.renaming_needed + unreadable + self.reading.errors:
            return broken
        file = self.layout.grammar_files[0]
        if self.possible_starts[1:]:
            message = (
                f"It is unclear where a sentence begins: {listed(self.possible_starts)} could each "
                f'be the start symbol. Name one in {SETTINGS_FILE}, as in: start = "{self.start}"'
            )
            return (Problem(file, 0, "start-symbol", "error", message, mend=Mend("Choose one")),)
        if self._defines(self.start):
            return ()
        advice = f"Add a start rule, such as: 1 {self.start} NP VP"
        if self.layout.start and not self.layout.s1_files:
            advice = f"Give it a rule, or change start in {SETTINGS_FILE}."
        elif self._defines(MAIN_SYMBOL):
            advice = f"Add a start rule, such as: 1 {self.start} {MAIN_SYMBOL}"
        message = f"No rule has {self.start} on its left side, so no sentence can begin. {advice}"
        return (Problem(file, 0, "syntax", "error", message),)

    @property
    def sentence_errors(self) -> tuple[Problem, ...]:
        """What stops the dev sentences from being scored. Sampling does without them."""
        return tuple(p for p in self.unreadable if p.file == self.layout.sentence_file)

    def require_readable(self) -> None:
        if self.errors:
            raise BrokenFiles(self.errors)

    def require_help(self) -> None:
        """For what a course may turn off."""
        if self.layout.help == "off":
            raise InputError(f'Your course has turned this off: {SETTINGS_FILE} says help = "off".')

    @cached_property
    def head_rules(self) -> HeadRules:
        return HeadRules(self.s1, self.layout.heads)

    @cached_property
    def whole(self) -> Grammar:
        """S1 and S2 together, for cross-entropy. Broken lines are absent: check `errors`."""
        return self._grammar(chain(*self.reading.rules.values()), self.start)

    @cached_property
    def backoff(self) -> Backoff:
        return Backoff(self.whole)

    @cached_property
    def s1_backoff(self) -> Backoff:
        """The backoff as S1 sees it, which differs where S1 has files of its own."""
        if not self.layout.s1_files:
            return self.backoff
        own = (self.reading.rules[name] for name in self.layout.s1_files)
        return Backoff(self._grammar(chain(*own), MAIN_SYMBOL))

    @cached_property
    def s1(self) -> Grammar:
        """The real grammar, for coverage and samples."""
        return self.s1_backoff.without()

    @property
    def is_large(self) -> bool:
        """Whether S1 is so slow to try out that the coach does less, to keep up."""
        return len(self.s1.rules) > MAX_COACHED_RULES

    @property
    def mixes(self) -> bool:
        """Whether the start symbol leads both to S1 and to S2."""
        return 0 < len(self.backoff.entries) < len(self.whole.by_lhs[self.start])

    @cached_property
    def backoff_symbols(self) -> set[str]:
        """S2 and the symbols that only it uses. A tag is left out, since S1 may yet want it."""
        whole, core = self.whole, self.backoff.symbols - {self.start, MAIN_SYMBOL}
        roots = {*core, *(symbol for rule in self.backoff.entries for symbol in rule.rhs)}
        own = whole.reachable(BACKOFF_SYMBOL, *roots) - self.s1.reachable() - whole.tags
        private = {s for s in own if all(is_backoff_file(r.file) for r in whole.by_lhs.get(s, ()))}
        return (core | private).intersection(whole.nonterminals)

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
    def known_words(self) -> frozenset[str]:
        """What a typed sentence may hold: the vocabulary, and any other word that a rule has."""
        return self.vocabulary.union(self.whole.words)

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        if name := self.layout.sentence_file:
            return read_sentences(name, self.texts.get(name, ""))
        return read_sentences("dev.sen", shipped.dev_sentences() if self.is_the_exercise else "")

    @cached_property
    def is_the_exercise(self) -> bool:
        """Whether its words are the exercise's, so that the built-in sentences mean something."""
        return shipped.are_the_exercises(self.vocabulary)

    def describe_files(self, sentence_file: str | None = None) -> list[str]:
        """`sentence_file` names sentences that are used in the place of the folder's own."""
        layout = self.layout
        built_in = "the 27 built-in ones" if self.sentences else "none, since there is no dev.sen"
        return [
            f"Grammar: {', '.join(layout.grammar_files)}, starting from {self.start}",
            f"Sentences: {sentence_file or layout.sentence_file or built_in}",
            f"Word list: {layout.word_file or 'none, so any word is allowed'}",
            *(f"Counted, although it is named like a backup: {name}" for name in layout.backups),
            *(
                f"Left out: {name}, because {reason}"
                for name, reason in layout.left_out
                if name != Path(sentence_file or "").name
            ),
        ]

    def _defines(self, symbol: str) -> bool:
        return symbol in map(itemgetter(0), chain(*self.reading.rules.values()))

    def _grammar(self, rules: Iterable[Rule], start: str) -> Grammar:
        return Grammar(tuple(rules), start, self.allowed_words or frozenset(), self.as_given)


def team_of_texts(texts: Mapping[str, str]) -> Team:
    """A grammar that has no folder."""
    return Team(Layout(Path(), tuple(texts)), texts)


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
    """Read a folder, and refuse it if it is broken."""
    team = open_team(root)
    team.require_readable()
    return team


def possible_starts(grammar: Grammar) -> list[str]:
    """The symbols that nothing else leads to. One alone, where the choice is evident."""
    graph = {s: below for s, below in grammar.dependencies.items() if s != BACKOFF_SYMBOL}
    if "ROOT" in graph:
        return ["ROOT"]
    groups = components(graph)
    group_of = {symbol: number for number, members in enumerate(groups) for symbol in members}
    led_to = {
        group_of[child]
        for symbol, below in grammar.dependencies.items()
        for child in below
        if child in group_of and group_of[child] != group_of.get(symbol)
    }
    tops = [symbol for symbol in graph if group_of[symbol] not in led_to]
    tops = [symbol for symbol in tops if graph[symbol]] or tops  # An unused tag is no rival.
    for name in _CUSTOMARY:
        if named := [symbol for symbol in tops if symbol.lower() == name]:
            return named[:1]
    # Most formats start at the first rule. That is evident if it also leads to most symbols.
    first = next(iter(graph), "")
    if first in tops and 2 * len(grammar.reachable(first)) > len(graph):
        return [first]
    return [*(["S"] if "S" in graph and len(tops) > 1 else []), *tops]
