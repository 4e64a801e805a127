"""Why S1 misses a sentence: what `cgw why`, the API and the app all show."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from workbench.analysis.diagnosis import Diagnosis, diagnose
from workbench.coach import policy
from workbench.coach.advice import Advice, advice_lines
from workbench.coach.hints.hinter import find_hints
from workbench.coach.textbook import Construction
from workbench.coach.trial import Situation
from workbench.grammar.parameters import base_name
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.render.text import side_by_side
from workbench.support.wording import counted, listed, quoted_words
from workbench.team.settings import SETTINGS_FILE

NO_GOOD_RULE = (
    "No good rule found. Write one that joins two neighbouring phrases, or try a shorter version "
    "of the sentence first."
)


class Phrase(NamedTuple):
    """A phrase of the sentence, as the referee sees it."""

    depth: int
    label: str
    words: Words
    symbols: list[str]
    """S1's own for it."""

    @property
    def is_built(self) -> bool:
        return bool(self.symbols)

    def shown_as(self, name: str) -> str:
        own = f"  (your {listed(self.symbols, 2)})" if self.symbols else ""
        return f"{'✓' if own else '✗'} {'  ' * self.depth}{name}: {' '.join(self.words)}{own}"

    def __str__(self) -> str:
        return self.shown_as(self.label)


@dataclass(frozen=True, repr=False)
class Explanation:
    """What a sentence needs, where S1 stops, and what to add."""

    situation: Situation
    diagnosis: Diagnosis
    constructions: list[Construction]
    untagged: list[str]
    phrases: list[Phrase]
    doubt: str
    """What to say if the referee rejects the sentence, and the team has not vouched for it."""
    obstacle: str
    """Why no rule could help, or nothing."""
    hints: list[Advice] = field(default_factory=list)
    """Best first."""
    no_hint: str | None = None
    """Why there is none, for a sentence that S1 misses."""

    def with_hints(self, most: int = policy.MOST_ADVICE) -> "Explanation":
        """Even for a sentence that the referee doubts."""
        level = self.situation.team.layout.help
        obstacle = self.obstacle or ("" if level == "suggest" else left_to_you(level))
        hints = [] if obstacle else find_hints(self.situation, self.diagnosis.words, most)
        no_hint = None if hints or self.s1 else obstacle or NO_GOOD_RULE
        return replace(self, hints=hints, no_hint=no_hint)

    @property
    def s1(self) -> bool:
        """Whether S1 parses it after all."""
        return self.diagnosis.parses

    @property
    def needs(self) -> list[str]:
        words = self.diagnosis.unproducible
        missing = f"{counted(len(words), 'word')} that S1 cannot say yet: {quoted_words(words)}"
        return [*map(str, self.constructions), *([missing] if words else []), *self.needed_tags]

    @property
    def needed_tags(self) -> list[str]:
        return [f'A tag for "{word}": S1 has it in no class of words.' for word in self.untagged]

    def lines(self, width: int) -> list[str]:
        diagnosis = self.diagnosis
        pieces = side_by_side(diagnosis.pieces, width)
        if self.s1:
            return [*diagnosis.summary(), "", *pieces]
        lines = []
        for heading, items in (
            ("This sentence needs:", self.needs),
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
            "phrases": [p._asdict() | {"is_built": p.is_built} for p in self.phrases],
            "doubted": bool(self.doubt),
            "summary": diagnosis.summary(),
            "tags": diagnosis.tags,
            "unproducible": diagnosis.unproducible,
            "untagged": self.untagged,
            "stuck_at": None if self.s1 else diagnosis.stuck_at,
            "expected": diagnosis.expected,
            "pieces": [p if isinstance(p, str) else p.penn() for p in diagnosis.pieces],
            "hints": hints,
            "no_hint": self.no_hint,
        }


def explain(situation: Situation, words: Words, most_hints: int) -> Explanation:
    team, referee, diagnosis = situation.team, situation.referee, diagnose(situation.team, words)
    vouched = diagnosis.parses or situation.marks.get(" ".join(words)) or words in situation.dev
    doubt = ""
    if referee and not vouched and referee.judge([words]) == [False]:
        language = "English" if referee.is_english else "grammatical"
        doubt = f"The referee rejects this sentence, so it may not be {language}."
    lacking = [] if diagnosis.parses else situation.constructions.needs([words])[0].constructions
    untagged = [] if diagnosis.parses else situation.constructions.untagged([words])[0]
    phrases, obstacle = _phrases(situation, words), _obstacle(situation, words)
    found = Explanation(situation, diagnosis, lacking, untagged, phrases, doubt, obstacle)
    if doubt:
        dev_file = team.layout.sentence_file or "dev.sen"
        return replace(found, no_hint=f"{doubt} If it is, put it in {dev_file} first.")
    return found.with_hints(most_hints) if most_hints else found


def _obstacle(situation: Situation, words: Words) -> str:
    allowed = situation.team.allowed_words
    if strangers := [word for word in words if allowed and word not in allowed]:
        return f"No rule can help, because these are not allowed words: {quoted_words(strangers)}"
    if situation.marks.get(" ".join(words)) is False:
        return "You gave this sentence a thumbs-down, so S1 is right to miss it."
    return ""


def left_to_you(level: str) -> str:
    return f'Your course leaves the rules to you ({SETTINGS_FILE}: help = "{level}").'


def _phrases(situation: Situation, words: Words) -> list[Phrase]:
    """Outermost first. Symbols over the same words are one phrase, and one word is none."""
    referee = situation.referee
    tree = referee and (
        situation.constructions.tree(words) or referee.parser.best_parses([words]).tree(0)
    )
    found = list[tuple[int, str, Words]]()
    pending = [(tree, -1)] if tree else []
    while pending:
        node, depth = pending.pop()
        is_phrase = not node.is_tag and len(node.words()) > 1
        is_new = is_phrase and node.words() not in (words, found[-1][2] if found else ())
        found += [(depth + 1, base_name(node.label), node.words())] if is_new else []
        pending += [(c, depth + is_new) for c in reversed(node.children) if isinstance(c, Tree)]
    built = situation.symbols_for([own for _, _, own in found])
    return [Phrase(*each, symbols) for each, symbols in zip(found, built, strict=True)]
