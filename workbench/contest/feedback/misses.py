"""Groups the test sentences that an S1 missed by the construction that it lacks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from workbench.coach.hints.hinter import Hinter
from workbench.coach.referee import OTHER, Referee, read_checklist
from workbench.coach.textbook import Construction, textbook_of
from workbench.coach.trial import Situation
from workbench.grammar.sentences import Words
from workbench.support.errors import InputError
from workbench.support.limits import MAX_EXPLAINED_WORDS
from workbench.support.wording import spaced

_MISSING_WORDS = "Words that S1 does not have"
_MOST_NAMED, _TYPICAL = 3, 0.35

Feature = TypeVar("Feature", bound=Hashable)


class Miss(NamedTuple):
    """A test sentence that S1 does not parse."""

    text: str
    needs: str


@lru_cache(maxsize=20_000)
def _constructions_in(referee: Referee, words: Words) -> tuple[Construction, ...]:
    book = textbook_of(referee)
    tree = book.bracket(words) if len(words) <= MAX_EXPLAINED_WORDS else None
    lines = (book.line_of.get(node.production) for node in (tree.nodes() if tree else ()))
    return tuple(
        dict.fromkeys(line.construction for line in lines if line and line.is_construction)
    )


@lru_cache(maxsize=20_000)
def _lines_in(referee: Referee, words: Words) -> tuple[str, ...]:
    """The places of the referee's phrase rules that the sentence uses."""
    grammar = referee.grammar
    tree = referee.parser.best_parses([words]).tree(0) if referee.judge([words])[0] else None
    nodes = (node for node in (tree.nodes() if tree else ()) if node.label not in grammar.tags)
    rules = (rule for node in nodes for rule in grammar.sources.get(node.production, ()))
    return tuple(dict.fromkeys(rule.place for rule in rules))


@lru_cache(maxsize=2)
def _headings_of_lines(referee: Referee) -> dict[str, str]:
    """For those of the referee's lines that are typical of one heading of its checklist."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for group in read_checklist(referee.checklist):
        for words in group.good:
            for line in _lines_in(referee, words):
                uses[line][group.name] += 1
    commonest = {line: counts.most_common(1)[0] for line, counts in uses.items()}
    return {
        line: name for line, (name, n) in commonest.items() if n >= _TYPICAL * uses[line].total()
    }


def _failure_rates(
    features_in: Callable[[Words], Collection[Feature]], missed: list[Words], tests: list[Words]
) -> dict[Feature, float]:
    """How often S1 fails where each is used, drawn towards a half where there are few uses."""
    uses, failures = (
        Counter(each for words in part for each in features_in(words)) for part in (tests, missed)
    )
    return {each: (failures[each] + 1) / (count + 2) for each, count in uses.items()}


class _Grouper:
    """For one team that has a referee."""

    def __init__(
        self, situation: Situation, referee: Referee, missed: list[Words], tests: list[Words]
    ) -> None:
        self._situation, self._referee = situation, referee
        self._construction_rates = _failure_rates(
            partial(_constructions_in, referee), missed, tests
        )
        self._line_rates = _failure_rates(partial(_lines_in, referee), missed, tests)

    def constructions(self, words: Words) -> list[Construction]:
        """The likeliest first. The coach may misread a team's symbols, so its results check it."""
        used, rates, lacking = _constructions_in(self._referee, words), self._construction_rates, []
        doubtful = [each for each in used if rates[each] > 0.5]
        if not used or len(doubtful) == 1:  # The coach is slow, and would have nothing to choose.
            return doubtful
        with suppress(InputError):  # It is past one of the coach's limits.
            lacking = Hinter(self._situation, words).constructions()
        suspects = [each for each in lacking if each in doubtful] or doubtful or lacking
        return sorted(suspects, key=lambda each: -rates.get(each, 0))[:_MOST_NAMED]

    def heading(self, words: Words) -> str | None:
        """For a sentence that is beyond the textbook, but not beyond the referee."""
        headings, rates = _headings_of_lines(self._referee), self._line_rates
        lines = [n for n in _lines_in(self._referee, words) if n in headings and rates[n] > 0.5]
        return headings[max(lines, key=rates.__getitem__)] if lines else None


def grouped_misses(
    situation: Situation, missed: Sequence[str], test_set: Sequence[str]
) -> dict[str, list[Miss]]:
    """The commonest group first."""
    misses, tests = ([tuple(text.split()) for text in part] for part in (missed, test_set))
    referee, groups = situation.referee, defaultdict(list)
    grouper = _Grouper(situation, referee, misses, tests) if referee and misses else None
    for words in sorted(misses, key=len):
        unknown = [word for word in dict.fromkeys(words) if word not in situation.team.s1.words]
        if grouper and (constructions := grouper.constructions(words)):
            heading, needs = (
                constructions[0].group,
                "; ".join(construction.label for construction in constructions),
            )
        else:
            found = grouper.heading(words) if grouper else None
            heading, needs = found or (_MISSING_WORDS if unknown else OTHER), spaced(unknown)
        groups[heading].append(Miss(" ".join(words), needs))
    order = sorted(groups, key=lambda name: (name == OTHER, -len(groups[name])))
    return {name: groups[name] for name in order}
