"""The checklist of constructions: what S1 covers of each, and which would gain the most recall."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import numpy as np

from workbench.coach.referee import ExampleGroup, Writer, read_checklist, referee_of, writer_of
from workbench.coach.textbook import Construction, textbook_of
from workbench.engine.parser import parser_of
from workbench.engine.pcfg import Flags
from workbench.grammar.sentences import Words
from workbench.render.text import table_lines
from workbench.team.folder import Team

_LONGEST_EXAMPLE = 10
_HARDEST = 99
"""The number of missing constructions, for a sentence that the textbook cannot bracket."""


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


class _Material:
    """All the practice sentences, and the constructions that each needs."""

    def __init__(self, writer: Writer) -> None:
        book, usable = textbook_of(writer.referee), writer.words.issuperset
        given = [
            ExampleGroup(name, list(filter(usable, good)), list(filter(usable, bad)))
            for name, good, bad in read_checklist(writer.referee.checklist)
        ]
        self.examples = len(writer.examples)
        self.sentences = list(
            dict.fromkeys([*writer.examples, *(s for c in given for s in c.good)])
        )
        self.constructions: list[Construction] = list(
            dict.fromkeys(line.construction for line in book.lines)
        )
        number = {construction: at for at, construction in enumerate(self.constructions)}
        trees = book.parser.best_parses(self.sentences)
        lines = map(book.line_of.get, trees.pcfg.productions)
        construction_of = np.array([number[line.construction] if line else -1 for line in lines])
        needs = np.zeros((len(self.sentences), len(self.constructions) + 1), np.bool_)
        needs[trees.tree_of, construction_of[trees.production]] = True
        self.needs: Flags = needs[:, :-1]

        position = {words: at for at, words in enumerate(self.sentences)}
        self.bad = {each.name: each.bad for each in given}
        self.groups: dict[str, list[int]] = defaultdict(list)
        for each in given:
            self.groups[each.name] += map(position.__getitem__, each.good)
        rarest = np.where(self.needs, self.needs.sum(axis=0), len(self.sentences) + 1).argmin(
            axis=1
        )
        for at, words in enumerate(writer.examples):
            if trees.exists[at] and len(words) <= _LONGEST_EXAMPLE:
                self.groups[self.constructions[rarest[at]].group].append(at)


@lru_cache(maxsize=2)
def _material(writer: Writer) -> _Material:
    return _Material(writer)


def checklist(team: Team) -> list[ChecklistRow]:
    """The group that would gain the most comes first. Without a referee there is none."""
    team.require_readable()
    if not (referee := referee_of(team)):
        return []
    material, parser = _material(writer_of(team, referee)), parser_of(team.s1)
    covered = np.array(parser.parses(material.sentences), np.bool_)
    missing = _missing_constructions(material.needs, covered)
    counts, examples = missing.sum(axis=1), slice(material.examples)
    gains = (missing / np.maximum(counts, 1)[:, None])[examples].sum(axis=0) / max(
        1, material.examples
    )
    worth = missing @ gains

    def row(name: str, members: list[int]) -> ChecklistRow:
        own = np.array([construction.group == name for construction in material.constructions])
        missed = sorted(
            (at for at in dict.fromkeys(members) if not covered[at]),
            key=lambda at: (
                not (missing[at] & own).any(),
                counts[at] or _HARDEST,
                -round(worth[at], 3),
                len(material.sentences[at]),
            ),
        )
        bad, total = material.bad.get(name, []), len(set(members))
        return ChecklistRow(
            name,
            total - len(missed),
            total,
            [material.sentences[at] for at in missed],
            list(compress(bad, parser.parses(bad))),
            len(bad),
            float(gains[own].sum()) if missed else 0.0,
        )

    found = [row(name, members) for name, members in material.groups.items() if members]
    return sorted(found, key=lambda each: (-each.gain, not each.missed))


def _missing_constructions(needs: Flags, covered: Flags) -> Flags:
    """Of a missed sentence: those that no covered sentence has, or else its least covered one."""
    rate = needs[covered].sum(axis=0) / np.maximum(needs.sum(axis=0), 1)
    rates = np.where(needs, rate, 2.0)
    missing: Flags = (
        needs & (rates <= rates.min(axis=1, keepdims=True, initial=1.0)) & ~covered[:, None]
    )
    return missing
