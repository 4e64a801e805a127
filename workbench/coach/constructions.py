"""What a sentence needs that S1 lacks. The app, `why`, practice and feedback all ask here."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from workbench.analysis.vocabulary import Vocabulary
from workbench.coach import policy
from workbench.coach.referee import referee_of, restricted
from workbench.coach.textbook import Construction, textbook_of
from workbench.engine.parser import Parser, parser_of
from workbench.engine.sampler import SteeredSampler, evened_sampler
from workbench.grammar.model import Grammar, is_punctuation
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.support.limits import MAX_EXPLAINED_WORDS
from workbench.team.folder import Team


class Needs(NamedTuple):
    """It may need more than this: S1 can have a construction, and not for these very words."""

    words: list[str]
    """Those that no rule of S1 produces."""
    constructions: list[Construction]
    """Lowest first."""


class ConstructionFinder:
    """S1 lacks a construction only if no sentence with it is found that S1 parses."""

    def __init__(self, team: Team) -> None:
        self._team, self._words = team, frozenset(Vocabulary(team).producible)
        referee = referee_of(team)
        self.book = textbook_of(referee) if referee else None
        self._lacks: dict[Construction, bool] = {}

    @cached_property
    def _seen(self) -> set[Construction]:
        """In the dev sentences, and in samples where a light rule comes up as well."""
        team, book = self._team, self.book
        wanted = range(policy.affordable(team, policy.MANY_SAMPLES))
        drawn = evened_sampler(team.s1).draw(wanted, most_words=policy.SHORT_SAMPLE).sentences
        dev = [each.words for each in team.sentences if len(each.words) <= policy.LONGEST_WRITTEN]
        said = filter(None, [*drawn, *compress(dev, parser_of(team.s1).parses(dev))])
        ended = [words if is_punctuation(words[-1]) else (*words, ".") for words in said]
        return set().union(*book.constructions_in(ended, book.parser)) if book else set()

    @cached_property
    def _leaning(self) -> Parser:
        """The textbook's, with the constructions that S1 has not shown made unlikely."""
        book = self.book
        assert book
        lines = (x for x in book.lines if x.is_construction and x.construction not in self._seen)
        unseen = {
            rule: rule._replace(weight=rule.weight * policy.UNSEEN)
            for x in lines
            for rule in x.rules
        }
        return Parser(
            replace(book.grammar, rules=(*(unseen.get(r, r) for r in book.grammar.rules),))
        )

    @cached_property
    def _writers(self) -> list[Grammar]:
        """For sentences in S1's own words: plain ones, and any at all."""
        parsers = (self._leaning, self.book.parser) if self.book else ()
        return [restricted(parser.pcfg.grammar, self._words) for parser in parsers]

    def lacks(self, construction: Construction) -> bool:
        if self.book and construction not in self._seen and construction not in self._lacks:
            lines = (
                x for x in self.book.lines if x.construction is construction and x.is_construction
            )
            rules, probes = [rule.production for line in lines for rule in line.rules], []
            for steering in (SteeredSampler(each, rules) for each in self._writers):
                wanted = policy.affordable(self._team, policy.NEW_SAMPLES) * steering.is_possible
                probes += steering.draw(range(wanted), policy.SHORT_SAMPLE).sentences
            parsed = list(compress(probes, parser_of(self._team.s1).parses(probes)))
            shown = self.book.constructions_in(parsed, self._leaning)
            self._lacks[construction] = not any(construction in each for each in shown)
        return self._lacks.get(construction, False)

    def tree(self, words: Words) -> Tree | None:
        """The textbook's. Of several readings, it is the one that asks the least of S1."""
        return self.book.bracket(words, self._leaning) if self.book else None

    def needs(self, sentences: Sequence[Words]) -> list[Needs]:
        short = [words if len(words) <= MAX_EXPLAINED_WORDS else () for words in sentences]
        used = (
            self.book.constructions_in(short, self._leaning) if self.book else [[] for _ in short]
        )
        return [
            Needs(
                [w for w in dict.fromkeys(words) if w not in self._words],
                [*filter(self.lacks, own)],
            )
            for words, own in zip(sentences, used, strict=True)
        ]
