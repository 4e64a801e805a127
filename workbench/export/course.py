"""A folder's grammar in one course's files, and those files as that course's commands read them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from workbench.export.forms import normal_form
from workbench.export.graders import Grader
from workbench.export.layouts import Arranger, grammar_files, sentence_and_word_texts
from workbench.grammar.model import Grammar, Rule
from workbench.grammar.read.reader import read_grammar
from workbench.support.errors import BrokenFiles
from workbench.team.backoff import BACKOFF_FILE, MAIN_SYMBOL
from workbench.team.folder import Team
from workbench.team.layout import THREE_FILES

_NEGLIGIBLE = 1e-20
"""The probability of a rule that is there for the sampler, and must not move a score."""


@dataclass(frozen=True, eq=False)
class HandIn:
    """The files for a course. Its grammars are read back from their texts."""

    grader: Grader
    texts: dict[str, str]
    scored_main: str
    """What `whole` calls S1. It is a copy where the source's S1 and S2 pool their tags."""

    @cached_property
    def whole(self) -> Grammar:
        return self._read(self.grader.files, self.grader.start)

    @cached_property
    def s1(self) -> Grammar:
        return self._read(self.grader.sample_files, self.grader.s1_start)

    @cached_property
    def sampled(self) -> Grammar:
        """With the weights by which the course's sampler really chooses."""
        grader = self.grader
        grammar = self.whole if grader.samples_backoff else self.s1
        largest = {lhs: max(r.weight for r in rules) for lhs, rules in grammar.by_lhs.items()}
        rules = (
            rule._replace(weight=(rule.weight / largest[rule.lhs]) ** grader.sample_exponent)
            for rule in grammar.rules
        )
        return Grammar(tuple(rules), grammar.start)

    def _read(self, files: Iterable[str], start: str) -> Grammar:
        reading = read_grammar({name: self.texts[name] for name in files})
        if reading.errors:
            raise BrokenFiles(reading.errors)
        return Grammar(tuple(chain(*reading.rules.values())), start)


def hand_in(team: Team, grader: Grader) -> HandIn:
    # Five files keep S1 apart from the rest, which every course's sampler needs in some way.
    arranger = Arranger(team, "five", grader.can_spell)
    source = arranger.arranged(grader.start)
    result = normal_form(source, grader.form, arranger.taken)
    if grader.files == THREE_FILES:
        result = _in_three_files(result, team, grader, arranger.scored_main)
    texts = grammar_files(result, source, grader.form, grader.files, arrows=grader.arrows)
    texts |= sentence_and_word_texts(team, grader.sentence_file, grader.word_file)
    return HandIn(grader, texts, arranger.scored_main)


def _in_three_files(five: Grammar, team: Team, grader: Grader, scored_main: str) -> Grammar:
    start = five.start
    rules = sorted(five.rules, key=lambda rule: rule.lhs != start)  # The mix opens its file.
    to_s1 = (start, (MAIN_SYMBOL,))
    entries = [rule for rule in five.by_lhs.get(start, ()) if rule.rhs != (scored_main,)]
    roots = {*team.backoff.symbols, *(symbol for rule in entries for symbol in rule.rhs)}
    backoff = five.reachable(*roots) - five.reachable(MAIN_SYMBOL, scored_main)
    if not grader.samples_backoff and to_s1 not in five.sources:
        # Alone in S1.gr, this rule has probability 1. Beside S2.gr's start rules it has none.
        rules.insert(0, Rule(*to_s1, _NEGLIGIBLE))

    def file_of(rule: Rule) -> str:
        if rule.lhs == start:
            return "S1.gr" if grader.samples_backoff or rule.production == to_s1 else BACKOFF_FILE
        if rule.file.endswith("Vocab.gr"):
            return "Vocab.gr"
        return BACKOFF_FILE if rule.lhs in backoff else "S1.gr"

    return Grammar(tuple(rule._replace(file=file_of(rule)) for rule in rules), start)
