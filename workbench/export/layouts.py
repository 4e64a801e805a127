"""A folder's two grammars arranged in the files of one layout, and those files' texts."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import PurePath

import numpy as np

from workbench.analysis.problems.symbols import differently_defined
from workbench.export.graders import Form, LayoutName
from workbench.grammar.model import Grammar, Rule
from workbench.grammar.writing import append_lines, format_rule, name_for_word
from workbench.support.graphs import reachable
from workbench.support.wording import fresh_name
from workbench.team.backoff import (
    BACKOFF_FILE,
    BACKOFF_SYMBOL,
    BACKOFF_VOCABULARY_FILE,
    MAIN_SYMBOL,
    Backoff,
)
from workbench.team.folder import START_SYMBOLS, Team
from workbench.team.layout import FIVE_FILES, SENTENCE_FILES, THREE_FILES, WORD_FILES

_MERGED_INTO = {"Top.gr": "S1.gr", "S1_Vocab.gr": "Vocab.gr", BACKOFF_VOCABULARY_FILE: "Vocab.gr"}
_SMALLEST_INTEGER = 10**7
_ARROW_LINE = "1\tNP\t-> Noun"


class Arranger:
    """Gives every rule its file, and renames the symbols that a grader would misread."""

    def __init__(
        self, team: Team, layout: LayoutName | None, can_spell: Callable[[str], bool] = bool
    ) -> None:
        """None keeps the team's layout."""
        self._team, self._layout, self._can_spell = team, layout, can_spell
        self.scored_main = MAIN_SYMBOL
        """What the whole grammar calls S1: another symbol once `arranged` has had to copy it."""
        self.five = bool(team.layout.s1_files) if layout is None else layout == "five"
        self.required_files = FIVE_FILES if self.five else THREE_FILES if layout else ()
        whole = team.whole
        self._words = {*whole.words, *team.s1.words, *team.vocabulary}
        self.taken = {*self._words, *whole.nonterminals, *START_SYMBOLS, BACKOFF_SYMBOL}

    def arranged(self, start: str) -> Grammar:
        """In the five-file layout, S1's own rules come first and are closed under S1's files."""
        team = self._team
        # A name that is a word only to S1 stays a word there, so the whole grammar gives way.
        names = {
            symbol: self._fresh(f"{name_for_word(symbol)}_tag")
            for symbol in team.whole.nonterminals
            if symbol in self._words or symbol == start != team.start
        } | {team.start: start}
        for symbol in team.whole.nonterminals:
            if symbol not in names and not self._can_spell(symbol):
                names[symbol] = self._fresh(f"{name_for_word(symbol)}_")
        whole = renamed(team.whole, names)
        if not self.five:
            rules = [r._replace(file=self._flat_file(r)) for r in whole]
        elif team.layout.s1_files:
            rules = self._keep_five(whole, renamed(team.s1, names), names, start)
        else:
            rules = self._make_five(whole, start)
        return Grammar(tuple(rules), start)

    def _fresh(self, wanted: str) -> str:
        name = fresh_name(wanted, self.taken)
        self.taken.add(name)
        return name

    def _flat_file(self, rule: Rule) -> str:
        if self._layout == "three":
            name = _MERGED_INTO.get(rule.file, rule.file)
            return name if name in (BACKOFF_FILE, "Vocab.gr") else "S1.gr"
        # cgw.toml may have named files that the usual rules would not take.
        name = PurePath(rule.file).with_suffix(".gr").name
        return f"part-{name}" if name.startswith(("GRAMMAR", ".", "S1_Vocab")) else name

    def _keep_five(
        self, whole: list[Rule], s1: list[Rule], names: Mapping[str, str], start: str
    ) -> list[Rule]:
        """Where the whole grammar pools a tag, it gets its own copy of all that leads to it."""
        team = self._team
        pooled = set(differently_defined(team)) | (
            team.s1.words.keys() & team.whole.by_lhs.keys() - team.s1.by_lhs.keys()
        )
        users: dict[str, set[str]] = {}
        for rule in team.s1.rules:
            for symbol in rule.rhs:
                users.setdefault(symbol, set()).add(rule.lhs)
        pooled = reachable(pooled, lambda symbol: users.get(symbol, ()))
        pooled = {names.get(symbol, symbol) for symbol in pooled}
        own = {rule.lhs for rule in s1} - {start}
        copies = {symbol: self._fresh(f"{symbol}_all") for symbol in sorted(pooled & own)}
        self.scored_main = copies.get(MAIN_SYMBOL, MAIN_SYMBOL)
        rest = [r for r in whole if r.lhs not in own or r.lhs in copies]
        rest = renamed(Grammar(tuple(rest), start), copies)
        live = Grammar((*s1, *rest), start).reachable()
        rest = [rule for rule in rest if rule.lhs in live or rule.lhs not in copies.values()]
        return _five_files([rule for rule in s1 if rule.lhs in own], rest, start)

    def _make_five(self, whole: list[Rule], start: str) -> list[Rule]:
        """That course grades from the symbol S1, so everything but S2 has to hang from it."""
        top = [rule for rule in whole if rule.lhs == start]
        backoff = Backoff(Grammar(tuple(whole), start)).entries
        own = [rule for rule in top if rule not in backoff]
        body = [rule for rule in whole if rule.lhs != start]
        if {rule.rhs for rule in own} != {(MAIN_SYMBOL,)}:
            moved = {MAIN_SYMBOL: self._fresh(f"{MAIN_SYMBOL}_old"), start: MAIN_SYMBOL}
            body = renamed(Grammar((*own, *body), start), moved)
            own = [Rule(start, (MAIN_SYMBOL,), sum(rule.weight for rule in own))]
        in_s1 = Grammar(tuple(body), MAIN_SYMBOL).reachable()
        rest = [*own, *backoff, *(rule for rule in body if rule.lhs not in in_s1)]
        return _five_files([rule for rule in body if rule.lhs in in_s1], rest, start)


def renamed(grammar: Grammar, names: Mapping[str, str]) -> list[Rule]:
    def symbol(name: str) -> str:
        return names.get(name, name) if name in grammar.nonterminals else name

    return [
        rule._replace(
            lhs=symbol(rule.lhs),
            rhs=rule.rhs if grammar.tags_itself(rule.production) else tuple(map(symbol, rule.rhs)),
        )
        for rule in grammar.rules
    ]


def _five_files(s1: list[Rule], rest: list[Rule], start: str) -> list[Rule]:
    tags = Grammar((*s1, *rest), start).tags - {MAIN_SYMBOL}

    def file_of(rule: Rule, side: str) -> str:
        if rule.lhs == start:
            return "Top.gr"
        return f"{side}_Vocab.gr" if rule.lhs in tags else f"{side}.gr"

    sides = (MAIN_SYMBOL, s1), (BACKOFF_SYMBOL, rest)
    return [rule._replace(file=file_of(rule, side)) for side, rules in sides for rule in rules]


def grammar_files(
    result: Grammar, source: Grammar, form: Form, required: Iterable[str], *, arrows: bool = False
) -> dict[str, str]:
    """`result` has probabilities, and `source` the team's own weights."""
    files: dict[str, list[str]] = {name: [] for name in required}
    like = _ARROW_LINE if arrows else ""
    for lhs, rules in result.by_lhs.items():
        total = sum(rule.weight for rule in source.by_lhs.get(lhs, ())) or 1
        for rule, weight in zip(rules, _weights(rules, total, form), strict=True):
            files.setdefault(rule.file, []).append(format_rule(weight, rule.production, like))
    return {name: append_lines("", lines) for name, lines in files.items()}


def sentence_and_word_texts(
    team: Team, sentence_file: str | None = SENTENCE_FILES[0], word_file: str = WORD_FILES[1]
) -> dict[str, str]:
    texts = {}
    if sentence_file and team.sentences:
        texts[sentence_file] = append_lines("", (sentence.text for sentence in team.sentences))
    if team.allowed_words:
        texts[word_file] = append_lines("", sorted(team.allowed_words))
    return texts


def _weights(rules: Sequence[Rule], total: float, form: Form) -> list[str]:
    """On the team's own scale where that is possible, so that the weights look familiar."""
    scale = total if 1e-6 < total < 1e12 else 1.0
    weights = [rule.weight * scale for rule in rules]
    if form == "plain":
        return [np.format_float_positional(w, 12, fractional=False, trim="-") for w in weights]
    if all(math.isclose(weight, round(weight), rel_tol=1e-11) for weight in weights):
        return [str(round(weight)) for weight in weights]
    smallest = max(min(weights), max(weights) * 1e-290)
    return [str(max(1, round(weight / smallest * _SMALLEST_INTEGER))) for weight in weights]
