"""Finds copies by the sentences that a grammar parses, which no renaming or export changes.

Sentences are drawn from a source. Those that the starter or hints would give anyone are set aside.
A copy parses many of the rest. docs/instructor.md has the shares that honest teams reach.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress, islice

from workbench.coach.referee import restricted
from workbench.coach.textbook import textbook_of
from workbench.contest.collect.course import Course
from workbench.engine.parser import Parser, parser_of
from workbench.engine.pcfg import Pcfg
from workbench.engine.sampler import Sampler
from workbench.grammar.model import Grammar, Rule
from workbench.grammar.sentences import Words
from workbench.support.progress import checkpoint
from workbench.support.wording import listed
from workbench.team.folder import Team
from workbench.team.origins import Provenance, line_keys

_DRAWN, _KEPT, _LONGEST = 2_000, 400, 12
_POWERS = 0.5, 0.1, 0
"""Of the probabilities. The later ones serve where a huge weight hides the other rules."""
_FEWEST_SENTENCES, _FEWEST_LINES = 60, 15
"""With less evidence, or fewer lines of their own, two teams can be alike by chance."""
_OF_ENGLISH, _OF_THE_TEXTBOOK, _OF_NEAR_MISSES = 0.15, 0.55, 0.3
_IF_NO_HINTS, _WITHIN = 0.35, 0.9
"""Less will do where the record rules hints out, and the grammar says little else."""
_PAIRS = (0.9, 0.2, _FEWEST_SENTENCES), (0.75, 0.75, _FEWEST_SENTENCES), (0.55, 0.4, 200)
"""The larger and the smaller share of each other's sentences, and the sentences that it takes."""
_OF_A_PAIR = "A suspected copy, to or from"
_FIRST_LOOK = 16
_NEARLY_THE_STARTER = 0.9


class Language:
    """What one grammar says, in the contest's words."""

    def __init__(self, grammar: Grammar, words: frozenset[str]) -> None:
        self.grammar, self._words = grammar, words

    @cached_property
    def _parser(self) -> Parser:
        return parser_of(self.grammar)

    def parsed(self, sentences: Sequence[Words]) -> list[Words]:
        return [*compress(sentences, self._parser.parses(sentences))]

    def missed(self, sentences: Sequence[Words]) -> list[Words]:
        parsed = set(self.parsed(sentences))
        return [words for words in sentences if words not in parsed]

    @cached_property
    def sentences(self) -> list[Words]:
        """Short and distinct. The weights are drawn together, so that light rules come up too."""
        chances = Pcfg(restricted(self.grammar, self._words)).probability.items()
        found: dict[Words, None] = {}
        for power in _POWERS:
            if len(found) < _KEPT:
                rules = tuple(Rule(*each, p**power) for each, p in chances if p)
                sampler = Sampler(Pcfg(replace(self.grammar, rules=rules)))
                drawn = sampler.draw(range(_DRAWN), most_words=_LONGEST).sentences
                found |= dict.fromkeys(w for w in drawn if w and self._words.issuperset(w))
        return [*found][:_KEPT]

    def near_misses(self, sentences: Sequence[Words]) -> list[Words]:
        """The start of one and the end of another, joined at a word, if that is no sentence."""
        dice, ends = random.Random(0), defaultdict(list)
        for words in sentences:
            for at in range(1, len(words) - 1):
                ends[words[at]].append(words[at:])
        cuts = ((words, dice.randrange(1, len(words) - 1)) for words in sentences if words[2:])
        return self.missed([words[:at] + dice.choice(ends[words[at]]) for words, at in cuts])


class _Entrant(Language):
    """A team's S1, and the part of it that its record shows to be given."""

    def __init__(
        self, team: Team, record: Provenance, words: frozenset[str], handed_out: set[str]
    ) -> None:
        super().__init__(s1 := team.s1, words)
        origins, keys = record.origins, line_keys(team)
        # Tools reword the starter's lines, and only the record knows those again.
        trusted = ("hint", "fix", "starter" if record.first_lines <= handed_out else "")
        given = {place for place, origin in origins.items() if origin in trusted}
        given |= {place for place, key in keys.items() if key in handed_out}
        phrases = s1.reachable() - s1.tags
        own = {rule[3:] for rule in s1.rules if rule.lhs in phrases} - given
        self.own_lines = len(own)
        self.given = Language(
            replace(s1, rules=(*(r for r in s1.rules if r[3:] not in own),)), words
        )
        self.has_a_record = record.state == "whole"
        self.is_as_handed_out = bool(keys) and handed_out.issuperset(keys.values())


class CopyFinder:
    """For one class."""

    def __init__(self, teams: Mapping[str, Team], course: Course) -> None:
        words, referee = course.words, course.referee
        records = {name: Provenance(team) for name, team in teams.items()}
        holders = Counter(key for record in records.values() for key in record.first_lines)
        # One team's own word does not make the English grammar the course's starter.
        handed_out = {key for key, count in holders.items() if 2 * count > len(teams)}
        handed_out.update(line_keys(course.starter).values())
        self._teams = {
            name: _Entrant(team, records[name], words, handed_out) for name, team in teams.items()
        }
        self._earlier = {
            f"the earlier entry {name}": _Entrant(team, Provenance(team), words, handed_out)
            for name, team in course.earlier.items()
        }
        self._starter = Language(course.starter.s1, words)
        self._evidence: dict[_Entrant, list[Words]] = {}
        textbook = Language(textbook_of(course.english).grammar, words)
        english = Language(course.english.grammar, words)
        self._hinted = [textbook]
        """The grammars that hints are read off."""
        sources = [
            ("cgw's English grammar", english, textbook.missed(english.sentences), _OF_ENGLISH),
            ("cgw's textbook grammar", textbook, textbook.sentences, _OF_THE_TEXTBOOK),
        ]
        if referee and not referee.is_english:
            self._hinted.append(own := Language(referee.grammar, words))
            sources.append(("the course's referee", own, own.sentences, _OF_THE_TEXTBOOK))
        self._sources = [
            (name, source, self._starter.missed(sentences), enough)
            for name, source, sentences, enough in sources
        ]

    def flags(self, wanted: Collection[str]) -> dict[str, list[str]]:
        """For every team: all flags of the `wanted` ones, and for the others those about them."""
        sources: dict[str, list[str]] = {}
        for done, (name, team) in enumerate(self._teams.items()):
            checkpoint("Looking for copies", done, len(self._teams))
            sources[name] = [*islice(self._from_a_source(team), 1)]
        flags = {}
        for done, (name, team) in enumerate(self._teams.items()):
            checkpoint("Comparing teams", done, len(self._teams))
            # Two copies of one source are alike, and that is no news.
            rivals = {
                n: other
                for n, other in self._teams.items()
                if (name in wanted or n in wanted) and not (sources[name] and sources[n])
            }
            own, earlier = (sources[name], self._earlier) if name in wanted else ([], {})
            flags[name] = [*own, *self._from_a_team(team, rivals | earlier)]
        return flags

    def _from_a_source(self, team: _Entrant) -> Iterator[str]:
        known = self._starter.parsed(own := team.sentences)
        if team.is_as_handed_out:
            yield "It is the untouched starter, or part of it: every line was handed out."
        elif own and len(known) >= _NEARLY_THE_STARTER * len(own):
            is_same = len(known) == len(own) and not team.missed(self._starter.sentences)
            state = (
                "the same as the untouched starter" if is_same else "little more than the starter"
            )
            yield (
                f"It says {state}, which parses {len(known)} of {len(own)} of its short sentences "
                "in the contest's words."
            )
        for name, source, sentences, enough in self._sources:
            evidence = team.given.missed(sentences)
            parsed = team.parsed(evidence)
            if team.has_a_record and len(source.parsed(own)) >= _WITHIN * len(own):
                enough = min(enough, _IF_NO_HINTS)
            if len(evidence) < _FEWEST_SENTENCES or len(parsed) < enough * len(evidence):
                continue
            # A chain of words, or a grammar that takes almost anything, parses them too.
            near_misses = source.near_misses(parsed)
            if len(team.parsed(near_misses)) <= _OF_NEAR_MISSES * len(near_misses):
                yield (
                    f"A suspected copy of {name}: it parses {len(parsed)} of {len(evidence)} "
                    f"sentences from there that the starter and its recorded hints do not explain, "
                    f"such as {_examples(parsed)}."
                )

    def _telling(self, team: _Entrant) -> list[Words]:
        """Its sentences that neither the starter nor hints explain, if there are enough."""
        if team not in self._evidence:
            sentences = team.sentences if team.own_lines >= _FEWEST_LINES else []
            for other in (self._starter, team.given, *self._hinted):
                sentences = other.missed(sentences)
            self._evidence[team] = sentences if len(sentences) >= _FEWEST_SENTENCES else []
        return self._evidence[team]

    def _from_a_team(self, team: _Entrant, rivals: Mapping[str, _Entrant]) -> Iterator[str]:
        mine = self._telling(team)
        for name, other in rivals.items():
            if other is team or not (mine and (theirs := self._telling(other))):
                continue
            # Most pairs are told apart by a few sentences.
            looks = (a.parsed(its[:_FIRST_LOOK]) for a, its in ((team, theirs), (other, mine)))
            if all(2 * len(parsed) < _FIRST_LOOK for parsed in looks):
                continue
            taken, given = team.parsed(theirs), other.parsed(mine)
            low, high = sorted([len(taken) / len(theirs), len(given) / len(mine)])
            size = min(len(mine), len(theirs))
            if any(high >= most and low >= least and size >= n for most, least, n in _PAIRS):
                yield (
                    f"{_OF_A_PAIR} {name}: it parses {len(taken)} of {len(theirs)} "
                    f"of their sentences, and they parse {len(given)} of {len(mine)} of its own. "
                    f"Neither the starter nor hints explain these, such as {_examples(taken)}."
                )


def is_about(flag: str, team: str) -> bool:
    return flag.startswith(f"{_OF_A_PAIR} {team}: ")


def _examples(sentences: Sequence[Words]) -> str:
    """Short, but not the shortest, which look like anybody's."""
    middle = sorted(sentences, key=len)[len(sentences) // 4 :][:3]
    return listed(f'"{" ".join(words)}"' for words in middle)
