"""The referee: a grammar that is trusted to judge, to bracket and to write sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from workbench.coach import policy
from workbench.coach.edition import Edition
from workbench.engine.equations import derivable
from workbench.engine.parser import Parser
from workbench.engine.pcfg import Pcfg
from workbench.engine.sampler import Sampler
from workbench.grammar.model import Grammar, Production, Rule
from workbench.grammar.notation import terminal
from workbench.grammar.parameters import base_name
from workbench.grammar.sentences import Words
from workbench.support.errors import InputError
from workbench.support.files import read_text
from workbench.support.limits import MAX_REFEREED_WORDS
from workbench.team import shipped
from workbench.team.folder import Team, load_team, team_of_texts
from workbench.team.settings import SETTINGS_FILE
from workbench.team.shipped import CHECKLIST_FILES
from workbench.team.word_table import read_table, table_text_in

OTHER = "Other sentences"
USAGE_FILE = "usage.counts"
"""How often real teams use each of the English grammar's rules."""
_GLOSS = re.compile(rf"(?:({terminal('VARIABLE')}) *=[^#]*# |# (?=(\S+) is ))(.+)")
_PRIOR_USES = 1.0
"""What the referee's own weights count for beside those uses, for each symbol."""


class ExampleGroup(NamedTuple):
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
def read_checklist(folder: Path) -> list[ExampleGroup]:
    good, bad = (_groups(folder / name) for name in CHECKLIST_FILES)
    return [ExampleGroup(name, sentences, bad.get(name, [])) for name, sentences in good.items()]


@dataclass(frozen=True, eq=False)
class Trusted:
    """A grammar that the coach goes by."""

    source: Team
    edition: Edition | None = field(default=None, kw_only=True)
    """Set where it is cgw's English in a course's own words."""

    @cached_property
    def grammar(self) -> Grammar:
        return restricted(self.source.s1, self.edition.words) if self.edition else self.source.s1

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.grammar)

    @cached_property
    def glossary(self) -> dict[str, str]:
        """From comments: the one on a variable's declaration, and lines such as `# NP is ...`."""
        found = (_GLOSS.fullmatch(line) for lines in self.source.lines.values() for line in lines)
        return {each[1] or each[2]: each[3] for each in found if each}


@dataclass(frozen=True, eq=False)
class Referee(Trusted):
    """The one that judges."""

    name: str
    folder: Path
    """It may hold example sentences, grouped by construction, and a list of faults."""
    usage: Sequence[Rule] = ()
    _verdicts: list[dict[Words, bool]] = field(default_factory=lambda: [{}])
    """When it is full, another takes its place: other threads may still be reading it."""

    @property
    def is_english(self) -> bool:
        return self.name == "english"

    @property
    def words(self) -> frozenset[str]:
        return self.grammar.live_words

    @cached_property
    def frequency(self) -> dict[Production, float]:
        """About how often each rule is used in one of its sentences."""
        trees = Sampler(self.parser.pcfg).draw(range(policy.MANY_SAMPLES))
        uses = Counter(trees.pcfg.productions[n][0] for n in trees.production.tolist())
        return {
            rule: p * (uses[rule[0]] + 1) / len(trees) for rule, p in trees.pcfg.probability.items()
        }

    @cached_property
    def far_fetched(self) -> set[Production]:
        """Such as "south" for a noun."""
        by_word = defaultdict[Words, float](float)
        for (_, rhs), uses in self.frequency.items():
            by_word[rhs] += uses
        usage = self.frequency.items()
        rare = (rule for rule, uses in usage if uses < policy.FAR_FETCHED * by_word[rule[1]])
        return {rule for rule in rare if self.words.issuperset(rule[1])}

    def judge(self, sentences: Sequence[Words]) -> list[bool | None]:
        """None where it does not know a word."""
        if len(known := self._verdicts[0]) > policy.MOST_REMEMBERED:
            known = self._verdicts[0] = {}
        fresh = (words for words in dict.fromkeys(sentences) if words not in known)
        new = [w for w in fresh if len(w) <= MAX_REFEREED_WORDS and self.words.issuperset(w)]
        known.update(zip(new, self.parser.parses(new), strict=True))
        return [known.get(w, False if self.words.issuperset(w) else None) for w in sentences]


class Writer:
    """The referee's sentences in one folder's words, like those that real teams write."""

    def __init__(self, referee: Referee, words: frozenset[str], tests: int, examples: int) -> None:
        self.referee, self.words, self._tests, self._examples = referee, words, tests, examples
        weighted = _with_usage(referee.grammar, referee.usage)
        self._sampler = Sampler(Pcfg(restricted(weighted, words)))

    @cached_property
    def test_set(self) -> list[Words]:
        """For the forecast alone. Nothing shows these, and nothing is chosen or trained on them."""
        shown = {words for each in read_checklist(self.referee.folder) for words in each.good}
        return [words for words in self._written(1, self._tests) if words not in shown]

    @cached_property
    def examples(self) -> list[Words]:
        """For practice, and for choosing among hints and fixes."""
        written, hidden = self._written(2, self._examples), set(self.test_set)
        others = [words for words in written if words not in hidden]
        return others if 2 * len(others) > len(written) else written  # A language may be tiny.

    def _written(self, seed: int, count: int) -> list[Words]:
        drawn = self._sampler.draw(range(count), seed, most_words=policy.LONGEST_WRITTEN)
        return [words for words in dict.fromkeys(drawn.sentences) if words]


def _with_usage(grammar: Grammar, usage: Sequence[Rule]) -> Grammar:
    if not usage:
        return grammar
    prior = [Rule(*each, _PRIOR_USES * p) for each, p in Pcfg(grammar).probability.items()]
    return replace(grammar, rules=(*prior, *(r for r in usage if r.production in grammar.sources)))


def restricted(grammar: Grammar, words: frozenset[str]) -> Grammar:
    """Without the rules that would need any other word."""
    pcfg = Pcfg(grammar)
    given = pcfg.word_flags.copy()
    given[[number for word, number in pcfg.word_ids.items() if word not in words]] = False
    usable = {
        name for name, ok in zip(pcfg.names, derivable(pcfg.binary, given), strict=False) if ok
    }
    return replace(grammar, rules=tuple(r for r in grammar.rules if usable.issuperset(r.rhs)))


def _english(edition: Edition | None) -> Referee:
    english = shipped.grammar_texts("english")
    texts = {name: english[name] for name in ("S1.gr", "Vocab.gr")}
    texts |= shipped.grammar_texts("referee")
    texts[USAGE_FILE] = read_text(shipped.DATA / "grammars/referee" / USAGE_FILE)
    texts = edition.grammar_texts(texts) if edition else texts
    usage = team_of_texts({USAGE_FILE: texts.pop(USAGE_FILE)}).whole.rules
    folder = shipped.DATA / "sample_sentences"
    return Referee(team_of_texts(texts), "english", folder, usage, edition=edition)


@cache
def english_referee() -> Referee:
    return _english(None)


@lru_cache(maxsize=2)
def edition_referee(table: str) -> Referee:
    """English, in the words of a table's text."""
    english = english_referee()
    senses = [(base_name(lhs), rhs) for lhs, rhs in english.grammar.sources]
    usual = {
        s
        for s, rule in zip(senses, english.grammar.sources, strict=True)
        if rule not in english.far_fetched
    }
    return _english(Edition(read_table(table), english.words, set(senses) - usual))


@lru_cache(maxsize=2)
def _referee_in(folder: Path, name: str, _version: object) -> Referee:
    try:
        return Referee(load_team(folder), name, folder)
    except InputError as error:
        raise InputError(
            f'{SETTINGS_FILE}: the referee "{name}" cannot be used. Mend it, or write '
            f'referee = "english" or "none". The cause: {str(error).splitlines()[0]}'
        ) from None


def referee_of(team: Team) -> Referee | None:
    """None where the folder has turned it off, or where English does not fit its words."""
    name = team.layout.referee
    if name == "none" or team.layout.help == "off":
        return None
    if folder := team.layout.own_referee:
        changed = tuple(path.stat().st_mtime_ns for path in sorted(folder.glob("*.gr")))
        return _referee_in(folder, name, changed)
    if table := table_text_in(team.layout.root):
        return edition_referee(table)
    english, words = english_referee(), team.vocabulary
    known, third = len(words & english.words), min(len(words), len(shipped.exercise_words())) / 3
    fits = known > policy.FITTING_SHARE * len(words) or known >= max(
        policy.FEWEST_KNOWN_WORDS, third
    )
    return english if name or fits else None


def usable_words(team: Team) -> frozenset[str]:
    """Without a word list: the exercise's words if the folder has most, or else its own."""
    exercise = frozenset(shipped.exercise_words())
    own = team.vocabulary.union(*(sentence.words for sentence in team.sentences))
    return team.allowed_words or (exercise if 2 * len(own & exercise) > len(exercise) else own)


def writer_of(team: Team, referee: Referee) -> Writer:
    counts = (policy.affordable(team, n) for n in (policy.TEST_SENTENCES, policy.EXAMPLE_SENTENCES))
    return _writer(referee, usable_words(team) & referee.words, *counts)


_writer = lru_cache(maxsize=4)(Writer)


def why_no_forecast(team: Team) -> str:
    if team.layout.help == "off":
        return f'There is no forecast, because {SETTINGS_FILE} says help = "off".'
    cause = (
        f"{SETTINGS_FILE} turns it off"
        if team.layout.referee
        else "English does not fit your words"
    )
    return (
        f"There is no forecast without a referee, and {cause}. To have one, name the folder of a "
        f'grammar that you trust in {SETTINGS_FILE}, as in: referee = "../last-years-winner"'
    )
