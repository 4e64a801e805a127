"""Why S1 misses a sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from workbench.grammar.drawing import side_by_side
from workbench.grammar.sentences import Words
from workbench.team.folder import Team

if TYPE_CHECKING:
    from workbench.analysis.why.diagnosis import Diagnosis
    from workbench.coach.advice import Advice
    from workbench.coach.hints.hints import Phrase
    from workbench.coach.textbook import Lesson


@dataclass(frozen=True, repr=False)
class Explanation:
    """What a sentence needs, where S1 stops, and what to add."""

    diagnosis: "Diagnosis"
    constructions: list["Lesson"]
    phrases: list["Phrase"]
    doubted: bool
    """Whether the referee rejects the sentence."""
    hints: list["Advice"]
    """Best first."""
    no_hint: str | None
    """Why there is none, for a sentence that S1 misses."""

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
            "suggestions": [each for each in hints if each["completes"]],
            "next_steps": [each for each in hints if not each["completes"]],
            "no_hint": self.no_hint,
        }


def advice_lines(advice: Sequence["Advice"]) -> list[str]:
    lines = []
    for number, each in enumerate(advice, 1):
        lines += ["", f"{number}. {each.title}  ({each.outcome})"]
        lines += [f"   {line}" for line, _ in each.details()]
    return lines


def explain(team: Team, marks: Mapping[str, bool], words: Words, most: int) -> Explanation:
    from workbench.analysis.why.diagnosis import diagnose
    from workbench.coach.advice import Situation
    from workbench.coach.hints.hints import NO_GOOD_RULE, Hinter

    diagnosis, hinter = diagnose(team, words), Hinter(Situation(team, marks), words)
    doubted = hinter.doubted and not diagnosis.parses
    hints = hinter.hints(most) if most and not doubted else []
    no_hint = None
    if doubted:
        dev_file = team.layout.sentence_file or "dev.sen"
        no_hint = f"{hinter.doubt} If it is, put it in {dev_file} first."
    elif most and not (hints or diagnosis.parses):
        no_hint = hinter.obstacle or NO_GOOD_RULE
    lessons = [] if diagnosis.parses else hinter.lessons()
    return Explanation(diagnosis, lessons, hinter.phrases(), doubted, hints, no_hint)
