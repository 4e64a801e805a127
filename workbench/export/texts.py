"""The texts of an export's files."""

import json
import math
from collections.abc import Iterable, Sequence

import numpy as np

from workbench.export.graders import Form
from workbench.grammar.model import Grammar, Rule
from workbench.grammar.writing import append_lines, format_rule
from workbench.team.folder import Team
from workbench.team.layout import SENTENCE_FILES, WORD_FILES
from workbench.team.settings import SETTINGS_FILE

_SMALLEST_INTEGER = 10**7
_ARROW_LINE = "1\tNP\t-> Noun"


def grammar_texts(
    result: Grammar, source: Grammar, form: Form, required: Iterable[str], *, arrows: bool = False
) -> dict[str, str]:
    """`result` has probabilities, and `source` the team's own weights."""
    files: dict[str, list[str]] = {name: [] for name in required}
    like = _ARROW_LINE if arrows else ""
    for lhs, rules in result.by_lhs.items():
        total = sum(rule.weight for rule in source.by_lhs.get(lhs, ())) or 1
        for rule, weight in zip(rules, _weights(rules, total, form), strict=True):
            files.setdefault(rule.file, []).append(format_rule(weight, rule.production, like))
    return {name: append_lines("", lines) for name, lines in files.items()}


def sentence_and_word_texts(
    team: Team, sentence_file: str | None = SENTENCE_FILES[0], word_file: str = WORD_FILES[1]
) -> dict[str, str]:
    texts = {}
    if sentence_file and team.sentences:
        texts[sentence_file] = append_lines("", (sentence.text for sentence in team.sentences))
    if team.allowed_words:
        texts[word_file] = append_lines("", sorted(team.allowed_words))
    return texts


def settings_texts(start: str) -> dict[str, str]:
    return {SETTINGS_FILE: f"start = {json.dumps(start, ensure_ascii=False)}\n"}


def _weights(rules: Sequence[Rule], total: float, form: Form) -> list[str]:
    """On the team's own scale where that is possible, so that the weights look familiar."""
    scale = total if 1e-6 < total < 1e12 else 1.0
    weights = [rule.weight * scale for rule in rules]
    if form == "plain":
        return [np.format_float_positional(w, 12, fractional=False, trim="-") for w in weights]
    if all(math.isclose(weight, round(weight), rel_tol=1e-11) for weight in weights):
        return [str(round(weight)) for weight in weights]
    smallest = max(min(weights), max(weights) * 1e-290)
    return [str(max(1, round(weight / smallest * _SMALLEST_INTEGER))) for weight in weights]
