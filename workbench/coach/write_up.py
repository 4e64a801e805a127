"""The write-up: one page of Markdown on how a team built its grammar, for them to build on.

All that the team wrote stands in indented blocks, where Markdown reads it as text.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, count
from pathlib import Path
from typing import Any, NamedTuple

from workbench.analysis.scores import finite, score_team
from workbench.coach import policy
from workbench.coach.fault_report import find_fault
from workbench.coach.textbook import Construction, Textbook
from workbench.coach.trial import Situation
from workbench.grammar.model import Place
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree, child_spans, crosses, nodes_over
from workbench.render.text import fitted, table_lines
from workbench.support.files import create_folder
from workbench.support.wording import counted, listed, printable
from workbench.team.history import History
from workbench.team.origins import ORIGINS, RECORD_FILE, Origin, Provenance

_MOST_SAVES, _WIDTH = 12, 96
_MEANINGS: dict[Origin, str] = {
    "starter": "in the folder when it was made",
    "own": "typed or tagged in the app",
    "hint": "written by a hint",
    "fix": "written by a fix",
    "pasted": "pasted into the app",
    "outside": "first seen on disk, as from another editor",
}
_SCORES = {
    "covered": ("Dev in S1", ".0f"),
    "cross_entropy": ("Dev bits/word", ".2f"),
    "forecast_grammaticality": ("Good samples", ".0%"),
    "forecast_recall": ("Recall", ".0%"),
}
NO_RECORD = "This folder has no record of where its lines came from. One begins at the next save."


class Covered(NamedTuple):
    """A sentence of S1's, a phrase of it, and the constructions that the phrase shows."""

    sentence: Words
    phrase: Tree
    constructions: list[str]


def _block(lines: Iterable[str]) -> list[str]:
    return [
        "",
        *(f"    {part}".rstrip() for line in lines for part in printable(line).split("\n")),
        "",
    ]


def _shown_by(
    own: Tree | None, theirs: Tree | None, book: Textbook
) -> Iterator[tuple[Construction, Tree]]:
    """The constructions whose words the team's tree groups as the textbook's tree does."""
    if not (own and theirs):
        return
    spans, their_spans = own.spans(), theirs.spans()
    for node, line in reversed(book.lines_in(theirs).items()):
        # A rule of one part shows only in the phrase around it.
        above = (
            each for each in nodes_over(their_spans, their_spans[node]) if node in each.nodes()
        )
        around = next((each for each in above if each.children[1:]), node)
        parts = child_spans(around, their_spans)
        if line.is_construction and not any(crosses(p, spans.values()) for p in parts):
            yield line.construction, nodes_over(spans, their_spans[around])[0]


@dataclass(frozen=True, eq=False, repr=False)
class WriteUp:
    """Of a folder as it is saved."""

    situation: Situation

    @cached_property
    def record(self) -> Provenance:
        return Provenance(self.situation.team)

    @cached_property
    def covered(self) -> list[Covered]:
        """From the dev sentences and the good samples, shortest first."""
        situation, finder = self.situation, self.situation.constructions
        dev = sorted(compress(situation.dev, situation.parsed(situation.dev)), key=len)
        sentences = [w for w in chain(dev, situation.good) if len(w) <= policy.LONGEST_WRITTEN]
        if not finder.book:
            return []
        own, theirs = (each.best_parses(sentences) for each in (situation.parser, finder.leaning))
        found, named = dict[Tree, Covered](), set[Construction]()
        for at, words in enumerate(sentences):
            for construction, phrase in _shown_by(own.tree(at), theirs.tree(at), finder.book):
                if construction not in named:
                    named.add(construction)
                    each = found.setdefault(phrase, Covered(words, phrase, []))
                    each.constructions.append(construction.title)
        return list(found.values())

    def _lines_of(self, phrase: Tree) -> list[Place]:
        """Its own rule, and those of its parts."""
        parts = (child for child in phrase.children if isinstance(child, Tree) and not child.is_tag)
        rules = (self.situation.team.s1.sources[node.production][0] for node in (phrase, *parts))
        return list(dict.fromkeys((rule.file, rule.line) for rule in rules))

    def _line(self, place: Place) -> str:
        text = " ".join(self.situation.team.lines[place[0]][place[1] - 1].partition("#")[0].split())
        origin = f", {self.record.origins[place]}" if place in self.record.origins else ""
        return f"{text}   ({place[0]}:{place[1]}{origin})"

    @cached_property
    def faults(self) -> list[dict[str, Any]]:
        """The lines that make the most bad samples."""
        if self.situation.team.layout.help == "off":
            return []
        blame, found = self.situation.blame, []
        for rule, share in blame.suspects().items():
            (file, line), example = blame.rules.places[rule][0], blame.proofs(rule)[0]
            report = find_fault(self.situation, example)
            fault = report.fault if report.charge and report.charge.rule == rule else None
            about = {"example": " ".join(example), "explanation": fault and fault.explanation}
            found.append({"file": file, "line": line, "share": share} | about)
        return found

    @cached_property
    def scores(self) -> list[dict[str, Any]]:
        """One for each save that was scored, and last the present ones."""
        team, forecast = self.situation.team, self.situation.forecast
        saves = [
            {"time": each.time.isoformat()} | {name: each.figures.get(name) for name in _SCORES}
            for each in History(team.layout.root).versions()
            if each.figures
        ]
        dev, fair = score_team(team), forecast if forecast and not forecast.caveat else None
        now = (
            dev.covered,
            finite(dev.cross_entropy),
            fair and fair.grammaticality,
            fair and fair.recall,
        )
        return [*saves, {"time": None} | dict(zip(_SCORES, now, strict=True))]

    def origin_lines(self) -> list[str]:
        every, phrases = self.record.counts(), self.record.counts(phrases_only=True)
        damage = []
        if unread := self.record.unreadable:
            lost = f"{counted(unread, 'line')} of {RECORD_FILE} cannot be read"
            damage = [f"{lost}, so the origins may be wrong. Put back an earlier copy of it."]
        if not (every and phrases):
            return damage or [NO_RECORD]
        rows = ([o, str(phrases[o]), str(every[o] - phrases[o]), _MEANINGS[o]] for o in ORIGINS)
        late = (
            "The record began late. Earlier lines count as outside, unless cgw's starter has them."
        )
        return [
            *table_lines(["Origin", ">Phrase lines", ">Word lines", ""], rows),
            f"Help level in force: {listed(self.record.help_levels)}.",
            f"In the app, hints or fixes were opened {counted(self.record.looks, 'time')}.",
            *([late] if self.record.state == "late" else []),
            *damage,
        ]

    def _score_lines(self) -> list[str]:
        step = -(-len(self.scores) // _MOST_SAVES)
        rows = (
            [
                each["time"][:16].replace("T", " ") if each["time"] else "now",
                *(
                    format(each[n], form) if isinstance(each[n], int | float) else "-"
                    for n, (_, form) in _SCORES.items()
                ),
            ]
            for each in [*self.scores[:-1:step], self.scores[-1]]
        )
        return table_lines(["Saved", *(f">{title}" for title, _ in _SCORES.values())], rows)

    def _page(self) -> Iterator[str]:
        yield "# How we built our grammar\n\ncgw wrote this page. Add your own account to it.\n"
        yield "## Lines by origin"
        yield from _block(self.origin_lines())
        yield "## Scores over time\n\nGood samples and recall are estimates."
        yield from _block(self._score_lines())
        yield "## Known faults"
        for each in self.faults:
            blamed = (
                f"Blamed for {each['share']:.0%} of the bad samples, such as: {each['example']}"
            )
            place = each["file"], each["line"]
            yield from _block(filter(None, [self._line(place), blamed, each["explanation"]]))
        yield from [] if self.faults else ["\ncgw has no line to blame.\n"]
        yield "## Constructions covered"
        for number, (sentence, phrase, constructions) in enumerate(self.covered, 1):
            named = [*constructions, f"For example: {' '.join(sentence)}", ""]
            rules, tree = map(self._line, self._lines_of(phrase)), fitted(phrase, _WIDTH).lines()
            yield f"\n### Example {number}"
            yield from _block([*named, *rules, "", *tree])
        yield from [] if self.covered else ["\ncgw can name none."]

    def markdown(self) -> str:
        return "\n".join(self._page()) + "\n"

    __repr__ = markdown

    def write(self) -> Path:
        """Under a new name if need be, since the team may have written in an earlier one."""
        root = self.situation.team.layout.root
        names = chain(["report.md"], (f"report-{number}.md" for number in count(2)))
        name = next(name for name in names if not (root / name).exists())
        create_folder(root, {name: self.markdown()})
        return root / name

    def as_json(self) -> dict[str, Any]:
        return {
            "lines": self.record.counts(),
            "phrase_lines": self.record.counts(phrases_only=True),
            "record": self.record.state,
            "unreadable_entries": self.record.unreadable,
            "hints_opened": self.record.looks,
            "help_levels": self.record.help_levels,
            "constructions": [
                {
                    "names": each.constructions,
                    "sentence": " ".join(each.sentence),
                    "rules": [*map(self._line, self._lines_of(each.phrase))],
                    "tree": each.phrase.penn(),
                }
                for each in self.covered
            ],
            "scores": self.scores,
            "faults": self.faults,
        }
