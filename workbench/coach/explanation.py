"""Why S1 misses a sentence: what `cgw why`, the API and the app all show."""

from dataclasses import dataclass, replace
from typing import Any

from workbench.analysis.diagnosis import Diagnosis, diagnose
from workbench.coach.advice import Advice, advice_lines
from workbench.coach.hints.hinter import MOST_HINTS, NO_GOOD_RULE, Hinter, Phrase
from workbench.coach.textbook import Construction
from workbench.coach.trial import Situation
from workbench.grammar.sentences import Words
from workbench.render.text import side_by_side


@dataclass(frozen=True, repr=False)
class Explanation:
    """What a sentence needs, where S1 stops, and what to add."""

    diagnosis: Diagnosis
    constructions: list[Construction]
    phrases: list[Phrase]
    doubted: bool
    """Whether the referee rejects the sentence."""
    hints: list[Advice]
    """Best first."""
    no_hint: str | None
    """Why there is none, for a sentence that S1 misses."""
    hinter: Hinter

    def with_hints(self, most: int = MOST_HINTS) -> "Explanation":
        """Even for a sentence that the referee doubts."""
        hints = self.hinter.hints(most)
        no_hint = None if hints or self.s1 else self.hinter.obstacle or NO_GOOD_RULE
        return replace(self, hints=hints, no_hint=no_hint)

    @property
    def s1(self) -> bool:
        """Whether S1 parses it after all."""
        return self.diagnosis.parses

    def lines(self, width: int) -> list[str]:
        diagnosis = self.diagnosis
        pieces = side_by_side(diagnosis.pieces, width)
        if self.s1:
            return [*diagnosis.summary(), "", *pieces]
        lines = []
        for heading, items in (
            ("This sentence needs:", self.constructions),
            ("Its phrases. S1 cannot yet build those with ✗:", self.phrases),
        ):
            lines += [heading, *(f"  {item}" for item in items), ""] if items else []
        lines += [*diagnosis.summary(), f"Tags: {'  '.join(diagnosis.tagged())}"]
        lines += [] if self.phrases else ["", "The largest pieces that S1 builds:", *pieces]
        return [*lines, *advice_lines(self.hints), *(["", self.no_hint] if self.no_hint else [])]

    def __repr__(self) -> str:
        return "\n".join(self.lines(100))

    def as_json(self) -> dict[str, Any]:
        diagnosis, hints = self.diagnosis, [each.as_json() for each in self.hints]
        return {
            "sentence": " ".join(diagnosis.words),
            "s1": self.s1,
            "constructions": [
                {"name": each.title, "explanation": each.explanation} for each in self.constructions
            ],
            "phrases": [phrase._asdict() for phrase in self.phrases],
            "doubted": self.doubted,
            "summary": diagnosis.summary(),
            "tags": diagnosis.tags,
            "unproducible": diagnosis.unproducible,
            "stuck_at": None if self.s1 else diagnosis.stuck_at,
            "expected": diagnosis.expected,
            "pieces": [p if isinstance(p, str) else p.penn() for p in diagnosis.pieces],
            "hints": hints,
            "no_hint": self.no_hint,
        }


def explain(situation: Situation, words: Words, most_hints: int) -> Explanation:
    team = situation.team
    diagnosis, hinter = diagnose(team, words), Hinter(situation, words)
    doubted = hinter.doubted and not diagnosis.parses
    constructions = [] if diagnosis.parses else hinter.constructions()
    found = Explanation(diagnosis, constructions, hinter.phrases(), doubted, [], None, hinter)
    if doubted:
        dev_file = team.layout.sentence_file or "dev.sen"
        return replace(found, no_hint=f"{hinter.doubt} If it is, put it in {dev_file} first.")
    return found.with_hints(most_hints) if most_hints else found
