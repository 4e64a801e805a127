"""Writes a folder for a grader, reads it back, and checks that it scores the same."""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from workbench.analysis.problems.check import find_problems
from workbench.analysis.samples import samples
from workbench.analysis.scores import score_team
from workbench.engine.parser import parser_of
from workbench.engine.work import checkpoint
from workbench.export.arrange import Arranger, LayoutName
from workbench.export.forms import Form, Rewriter, empty_probabilities
from workbench.grammar.model import Grammar, Rule
from workbench.grammar.problem import InputError
from workbench.grammar.sentences import Words
from workbench.grammar.wording import bits, counted, listed, shortened
from workbench.grammar.writing import append_lines, format_rule
from workbench.team.backoff import BACKOFF_SYMBOL
from workbench.team.files import create_folder, require_unused
from workbench.team.folder import Team, load_team
from workbench.team.layout import SENTENCE_FILES, WORD_FILES
from workbench.team.settings import SETTINGS_FILE
from workbench.team.start_symbol import START_SYMBOLS

_TOLERANCE = 1e-5
"""In bits per word, on every sentence."""
_SMALLEST_INTEGER = 10**7
_SAMPLES_CHECKED = 30


def export_folder(
    team: Team,
    out: Path,
    form: Form = "plain",
    layout: LayoutName | None = None,
    start: str | None = None,
) -> list[str]:
    """Returns a report. If the check fails, nothing is left in `out`."""
    team.require_readable()
    require_unused(out)
    start = start or ("START" if layout == "five" else team.start)
    if start != team.start and (
        not start.isidentifier() or start in {*team.whole.words, "S1", BACKOFF_SYMBOL}
    ):
        raise InputError(f"{start} cannot be the start symbol. Choose one such as START or TOP.")
    checkpoint("Rewriting the rules")
    arranger = Arranger(team, layout)
    source = arranger.arranged(start)
    rewriter = Rewriter(source, arranger.taken)
    rewriter.normalise(form)
    result = rewriter.grammar()

    files: dict[str, list[str]] = defaultdict(list, {name: [] for name in arranger.required_files})
    for lhs, rules in result.by_lhs.items():
        total = sum(rule.weight for rule in source.by_lhs.get(lhs, ())) or 1
        for rule, weight in zip(rules, _weights(rules, total, form), strict=True):
            files[rule.file].append(format_rule(weight, rule.production))
    texts = {name: append_lines("", lines) for name, lines in files.items()} | _other_files(team)
    candidates = START_SYMBOLS[:1] if arranger.five else START_SYMBOLS
    if start != next((symbol for symbol in candidates if symbol in result.by_lhs), None):
        texts[SETTINGS_FILE] = f"start = {json.dumps(start, ensure_ascii=False)}\n"
    create_folder(out, texts)
    try:
        checkpoint("Reading the export back")
        report = _verify(team, load_team(out))
    except BaseException:
        for name in texts:
            (out / name).unlink()
        raise
    return [
        f"Wrote {counted(len(result.rules), 'rule')} in {form} form to {out}: {listed(texts, 9)}.",
        *report,
    ]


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


def _other_files(team: Team) -> dict[str, str]:
    layout, texts = team.layout, {}
    if name := layout.sentence_file:
        lines = (sentence.text for sentence in team.sentences)
        texts[name if name in SENTENCE_FILES else "dev.sen"] = append_lines("", lines)
    if (name := layout.word_file) and team.allowed_words:
        words = sorted(team.allowed_words)
        texts[name if name in WORD_FILES else WORD_FILES[1]] = append_lines("", words)
    return texts


def _verify(source: Team, export: Team) -> list[str]:
    before, after = score_team(source), score_team(export)
    drawn = (tree.words() for tree, _ in islice(samples(source.s1), _SAMPLES_CHECKED) if tree)
    sentences = [s.words for s in source.sentences] + [w for w in drawn if 0 < len(w) <= 30]
    empty = _same_scores(source.whole, export.whole, sentences, "the whole grammar")
    _same_scores(source.s1, export.s1, sentences, "S1")
    rest = f" over those that parse ({after.failures} do not)" if after.failures else ""
    report = [
        f"Read back and checked: S1 covers {after.covered} of {len(after.sentences)} as before; "
        f"the cross-entropy{rest} is {bits(after.cross_entropy_of_rest, 5)} bits/word "
        f"(the source has {bits(before.cross_entropy_of_rest, 5)})."
    ]
    if empty:
        report.append(
            f"The source gave the empty sentence probability {empty:.6g}. Without empty rules, "
            f"every probability is divided by {1 - empty:.6g}; the check allows for exactly that."
        )
    if errors := [problem for problem in find_problems(source) if problem.severity == "error"]:
        report.append(
            f"The grammar has {counted(len(errors), 'error')}, which the export has too. "
            f"The first is {shortened(str(errors[0]), 200)}"
        )
    return report


def _same_scores(source: Grammar, export: Grammar, sentences: list[Words], what: str) -> float:
    empty = empty_probabilities(source)[source.start]
    scores = (parser_of(grammar).scores(sentences) for grammar in (source, export))
    for words, old, new in zip(sentences, *scores, strict=True):
        if old.parses != new.parses or (
            old.parses
            and abs(old.log2_prob - math.log2(1 - empty) - new.log2_prob) > _TOLERANCE * len(words)
        ):
            raise _changed(what, words)
    return empty


def _changed(what: str, words: Words) -> InputError:
    return InputError(
        f'Nothing was exported, because {what} would treat "{" ".join(words)}" differently. '
        "Keep the source's layout and choose plain, or first mend any name-clash in Problems."
    )
