"""The instructor's choices for the standings: the scores, their weights and more sentences."""

import math
from dataclasses import dataclass
from pathlib import Path

from workbench.grammar.sentences import read_sentence_file, tokenize_typed, too_long
from workbench.support.errors import BrokenFiles, InputError, Problem
from workbench.support.wording import name_key, quoted_words

SCORES = ("Grammaticality", "S1 recall", "Cross-entropy")
_COLUMN_OF = {"grammaticality": 0, "recall": 1, "s1recall": 1, "crossentropy": 2}
_EXAMPLE = "as in: --scores grammaticality=2,cross-entropy"


@dataclass(frozen=True)
class ScoringOptions:
    """The defaults are the exercise's."""

    weights: tuple[float, ...] = (1, 1, 1)
    """In the order of SCORES. A score with none does not count."""
    test_file: Path | None = None
    pooled: bool = False
    best_parse: bool = False
    final: bool = False
    own_only: bool = False
    """Whether the instructor's sentences are the whole test set."""
    is_rehearsal: bool = False

    @property
    def needs_votes(self) -> bool:
        return bool(self.weights[0]) or not self.own_only


def read_weights(text: str) -> tuple[float, ...]:
    weights: dict[int, float] = {}
    for part in text.split(","):
        name, has_weight, number = (each.strip() for each in part.partition("="))
        column = _COLUMN_OF.get(name_key(name))
        if column is None or column in weights:
            cause = f'there is no score "{name}"' if column is None else f"{name} is there twice"
            raise InputError(
                f"--scores: {cause}. Choose among grammaticality, recall and cross-entropy, "
                f"{_EXAMPLE}"
            )
        try:
            weights[column] = float(number) if has_weight else 1
        except ValueError:
            weights[column] = math.nan
        if not 0 <= weights[column] <= 10**6:
            raise InputError(f'--scores: "{number}" is not a weight. Write a number, {_EXAMPLE}')
    if not any(weights.values()):
        raise InputError(f"--scores: every weight is 0. Give one score more, {_EXAMPLE}")
    return tuple(weights.get(column, 0) for column in range(len(SCORES)))


def own_test_set(path: Path, allowed: frozenset[str]) -> list[str]:
    """One word outside the list would make every team's cross-entropy infinite."""
    texts, problems = [], []
    for sentence in read_sentence_file(path):
        words = tokenize_typed(sentence.text, allowed)
        if overlong := too_long(sentence):
            problems.append(overlong)
        elif strangers := [word for word in words if word not in allowed]:
            message = (
                f"Not in the contest's word list: {quoted_words(strangers)}. Reword the sentence."
            )
            problems.append(Problem(str(path), sentence.line, "sentence-word", "error", message))
        texts.append(" ".join(words))
    if problems:
        raise BrokenFiles(problems)
    return list(dict.fromkeys(texts))
