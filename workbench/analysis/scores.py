"""Coverage and cross-entropy, and how they have changed."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench.grammar.model import Grammar
from workbench.grammar.sentences import Sentence, too_long
from workbench.support.errors import BrokenFiles
from workbench.support.wording import bits, shortened
from workbench.team.folder import Team

if TYPE_CHECKING:
    from workbench.engine.parser import Parser


def bits_per_word(log2_probs: Iterable[float], words: float) -> float:
    """Cross-entropy. With no word to measure it on, it is infinite."""
    return (0 - math.fsum(log2_probs)) / words if words else math.inf


class SentenceScore(NamedTuple):
    """One sentence's probability under the whole grammar, and whether S1 parses it."""

    sentence: Sentence
    s1: bool
    log2_prob: float
    log2_best: float

    @property
    def parses(self) -> bool:
        return self.log2_prob > -math.inf

    @property
    def status(self) -> str:
        return "S1" if self.s1 else "S2 only" if self.parses else "no parse"

    @property
    def bits_per_word(self) -> float:
        return bits_per_word([self.log2_prob], max(1, len(self.sentence.words)))


@dataclass(frozen=True)
class Scores:
    """The cross-entropies are in bits per word, and infinite if any sentence fails."""

    sentences: tuple[SentenceScore, ...]

    @cached_property
    def covered(self) -> int:
        return sum(each.s1 for each in self.sentences)

    @property
    def s1_covered(self) -> int:
        """`covered`, by the name that it has in JSON and in the API."""
        return self.covered

    @cached_property
    def failures(self) -> int:
        return sum(not each.parses for each in self.sentences)

    @cached_property
    def words(self) -> int:
        return sum(len(each.sentence.words) for each in self.sentences)

    @cached_property
    def cross_entropy(self) -> float:
        return bits_per_word((each.log2_prob for each in self.sentences), self.words)

    @cached_property
    def best_parse_cross_entropy(self) -> float:
        return bits_per_word((each.log2_best for each in self.sentences), self.words)

    @cached_property
    def cross_entropy_of_rest(self) -> float:
        """Over the sentences that parse."""
        return Scores(tuple(each for each in self.sentences if each.parses)).cross_entropy

    def as_json(self) -> dict[str, Any]:
        return {
            "s1_covered": self.covered,
            "words": self.words,
            "cross_entropy": finite(self.cross_entropy),
            "best_parse_cross_entropy": finite(self.best_parse_cross_entropy),
            "failures": self.failures,
            "cross_entropy_of_rest": finite(self.cross_entropy_of_rest),
            "sentences": [
                {
                    "text": each.sentence.text,
                    "s1": each.s1,
                    "log2_prob": finite(each.log2_prob),
                    "log2_best": finite(each.log2_best),
                }
                for each in self.sentences
            ],
        }


def finite(value: float) -> float | None:
    """JSON has no infinity."""
    return value if math.isfinite(value) else None


def score_team(
    team: Team,
    sentences: Sequence[Sentence] | None = None,
    parser_for: "Callable[[Grammar], Parser] | None" = None,
) -> Scores:
    """Score the given sentences, or the folder's own."""
    from workbench.engine.parser import parser_of

    team.require_readable()
    if sentences is None and team.sentence_errors:
        raise BrokenFiles(team.sentence_errors)
    chosen = team.sentences if sentences is None else sentences
    if overlong := list(filter(None, map(too_long, chosen))):
        raise BrokenFiles(overlong)
    words = [sentence.words for sentence in chosen]
    parser_for = parser_for or parser_of
    whole = parser_for(team.whole).score_table(words)
    s1 = whole if team.s1 is team.whole else parser_for(team.s1).score_table(words)
    covered = (s1[:, 0] > -math.inf).tolist()
    return Scores(tuple(map(SentenceScore, chosen, covered, *whole.T.tolist())))


def gained_and_lost(before: Scores, after: Scores) -> tuple[list[str], list[str]]:
    """Among the sentences that both scored: those that entered S1, and those that left it."""
    was = {each.sentence.words: each.s1 for each in before.sentences}
    moved = [each for each in after.sentences if was.get(each.sentence.words, each.s1) != each.s1]
    return (
        [each.sentence.text for each in moved if each.s1],
        [each.sentence.text for each in moved if not each.s1],
    )


def quoted(sentences: list[str], most: int = 2) -> str:
    named = ", ".join(f'"{shortened(text, 55)}"' for text in sentences[:most])
    return named + (f" and {len(sentences) - most} more" if sentences[most:] else "")


def change(before: float, after: float, places: int = 0) -> str:
    """` ▲1`, ` ▼0.31`, or nothing where no change shows."""
    size = f"{abs(after - before):.{places}f}"
    if not size.strip("0.") or size in ("inf", "nan"):
        return ""
    return f" {'▲' if after > before else '▼'}{size}"


def entropy_change(before: Scores, after: Scores) -> tuple[str, bool]:
    """In words, and whether it is good news. Figures over other sentences cannot be compared."""
    old, new = ({s.sentence.words for s in x.sentences if not s.parses} for x in (before, after))
    if old == new:
        was, now = before.cross_entropy_of_rest, after.cross_entropy_of_rest
        return change(was, now, 2), now < was
    if old and new:
        return "", False
    return f" (was {bits(before.cross_entropy)})", not new
