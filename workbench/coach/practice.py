"""The checklist of constructions: what S1 covers of each, and which would gain the most recall."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, compress, starmap

from workbench.coach.constructions import ConstructionFinder
from workbench.coach.referee import (
    OTHER,
    ExampleGroup,
    Writer,
    read_checklist,
    referee_of,
    writer_of,
)
from workbench.coach.textbook import textbook_of
from workbench.engine.parser import parser_of
from workbench.grammar.sentences import Words
from workbench.render.text import table_lines
from workbench.team.folder import Team

_LONGEST_EXAMPLE = 10


@dataclass(frozen=True)
class ChecklistRow:
    """How far S1 has got with one group of constructions."""

    name: str
    covered: int
    total: int
    missed: list[Words]
    """Easiest first."""
    let_in: list[Words]
    """Its bad sentences that S1 parses."""
    bad_total: int
    gain: float
    """The recall that it would add, as a share."""

    def as_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "covered": self.covered,
            "total": self.total,
            "bad_accepted": len(self.let_in),
            "bad_total": self.bad_total,
            "recall_to_gain": self.gain,
        }


def checklist_table(rows: list[ChecklistRow]) -> list[str]:
    return table_lines(
        ["Construction", ">Covered", ">Bad let in", ">Recall to gain"],
        (
            [r.name, f"{r.covered}/{r.total}", f"{len(r.let_in)}/{r.bad_total}", f"{r.gain:.0%}"]
            for r in rows
        ),
    )


@lru_cache(maxsize=2)
def _groups(writer: Writer) -> list[ExampleGroup]:
    """The checklist's own sentences, and each short example under its rarest construction."""
    book, usable = textbook_of(writer.referee), writer.words.issuperset
    groups = {
        name: ExampleGroup(name, [*filter(usable, good)], [*filter(usable, bad)])
        for name, good, bad in read_checklist(writer.referee.folder)
    }
    used = book.constructions_in(writer.examples, book.parser)
    uses = Counter(chain.from_iterable(used))
    for words, own in zip(writer.examples, used, strict=True):
        if own and len(words) <= _LONGEST_EXAMPLE:
            name = min(own, key=uses.__getitem__).group
            groups.setdefault(name, ExampleGroup(name, [], [])).good.append(words)
    return [
        each._replace(good=[*dict.fromkeys(each.good)]) for each in groups.values() if each.good
    ]


@lru_cache(maxsize=1)
def checklist(team: Team) -> list[ChecklistRow]:
    """The group that would gain the most comes first. Without a referee there is none."""
    team.require_readable()
    if not (referee := referee_of(team)):
        return []
    writer, parser = writer_of(team, referee), parser_of(team.s1)
    groups = _groups(writer)
    sentences = list(dict.fromkeys(chain(writer.examples, *(each.good for each in groups))))
    missed = [
        words for words, ok in zip(sentences, parser.parses(sentences), strict=True) if not ok
    ]
    needs = dict(zip(missed, ConstructionFinder(team).needs(missed), strict=True))
    listed_under = {words: each.name for each in groups for words in each.good}
    gains = defaultdict[str, float](float)
    for words in filter(needs.__contains__, writer.examples):
        names = [each.group for each in needs[words].constructions] or [
            listed_under.get(words, OTHER)
        ]
        for name in names:
            gains[name] += 1 / len(names) / len(writer.examples)
    wanted = Counter(each for own in needs.values() for each in own.constructions)

    def row(name: str, good: list[Words], bad: list[Words]) -> ChecklistRow:
        def ease(words: Words) -> tuple[bool, int, int, int]:
            lacking = needs[words].constructions
            is_elsewhere = all(each.group != name for each in lacking)
            return (
                is_elsewhere,
                len(lacking) or len(wanted),
                -sum(map(wanted.__getitem__, lacking)),
                len(words),
            )

        own, let_in = sorted(filter(needs.__contains__, good), key=ease), parser.parses(bad)
        covered, gain = len(good) - len(own), gains[name] if own else 0.0
        return ChecklistRow(name, covered, len(good), own, [*compress(bad, let_in)], len(bad), gain)

    return sorted(starmap(row, groups), key=lambda each: (-each.gain, not each.missed))
