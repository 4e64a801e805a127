"""What the team is told about an export that has passed the check."""

import math
from collections.abc import Iterator

from workbench.analysis.problems.check import find_problems
from workbench.analysis.problems.symbols import differently_defined
from workbench.analysis.scores import Scores, bits_per_word
from workbench.engine.equations import least_solution
from workbench.engine.parser import parser_of
from workbench.engine.pcfg import pcfg_of
from workbench.engine.termination import termination_of
from workbench.export.course import HandIn
from workbench.export.forms import empty_probabilities
from workbench.grammar.model import Grammar
from workbench.support.wording import bits, counted, listed, quoted_words, shortened
from workbench.team.backoff import MAIN_SYMBOL
from workbench.team.folder import Team

_CHECKED_ON_SAMPLES = "Read back and checked on samples. There are no dev sentences to score."


def form_report(source: Team, before: Scores, after: Scores) -> list[str]:
    rest = f" over those that parse ({after.failures} do not)" if after.failures else ""
    checked = (
        f"Read back and checked: S1 covers {after.covered} of {len(after.sentences)} as before; "
        f"the cross-entropy{rest} is {bits(after.cross_entropy_of_rest, 5)} bits/word "
        f"(the source has {bits(before.cross_entropy_of_rest, 5)})."
    )
    return [checked if after.sentences else _CHECKED_ON_SAMPLES, *source_lines(source)]


def course_report(source: Team, before: Scores, files: HandIn) -> list[str]:
    checked = (
        f"Read back as the course's commands read it, and checked: S1 covers {before.covered} of "
        f"{len(before.sentences)} as before."
    )
    return [
        *([checked, *_score_lines(before, files)] if before.sentences else [_CHECKED_ON_SAMPLES]),
        *_sample_lines(source, files),
        *_word_lines(source, files),
        *source_lines(source),
    ]


def _score_lines(before: Scores, files: HandIn) -> Iterator[str]:
    grader = files.grader
    sentences = [each.sentence for each in before.sentences]
    if grader.built_in_words:
        known = grader.built_in_words()
        sentences = [sentence for sentence in sentences if known.issuperset(sentence.words)]
        if skipped := len(before.sentences) - len(sentences):
            yield (
                f"{grader.program} skips {skipped} of the sentences, "
                "for words that are not in its own word list."
            )
        if not sentences:
            return
    for sentence in sentences if grader.stops_at_unknown_word else ():
        if missing := [word for word in sentence.words if word not in files.whole.words]:
            yield (
                f"{grader.program} will stop with an error at {sentence.file}:{sentence.line}, "
                f"because no rule has the word {missing[0]}. Give it a tag, and export again."
            )
            return
    scores = parser_of(files.whole).scores([sentence.words for sentence in sentences])
    found = [each.log2_best if grader.best_parse else each.log2_prob for each in scores]
    figure = bits_per_word(
        (each if math.isfinite(each) else grader.failure_log2_prob for each in found),
        sum(len(sentence.words) for sentence in sentences),
    )
    signed = -figure if grader.prints_negative else figure
    printed = format(signed, grader.figure_format) if math.isfinite(figure) else "infinity"
    yield f"To score it: {grader.score_command}"
    meaning = (
        "It counts only each sentence's best parse. For your folder, cgw has "
        f"{bits(before.best_parse_cross_entropy, 3)} by that count, and "
        if grader.best_parse
        else "For your folder, cgw has "
    )
    yield (
        f"That will print a cross-entropy of {printed} bits/word. "
        f"{meaning}{bits(before.cross_entropy, 3)} over all parses."
    )
    if failures := sum(not each.parses for each in scores):
        yield (
            f"The figure is so bad because {counted(failures, 'sentence has', 'sentences have')} "
            "no parse. See why in Problems, or with cgw check."
        )


def _sample_lines(source: Team, files: HandIn) -> Iterator[str]:
    grader, sampled = files.grader, files.sampled
    yield f"To sample from it: {grader.sample_command}"
    start_rules = sampled.by_lhs[sampled.start] if grader.samples_backoff else []
    if entries := [rule for rule in start_rules if rule.rhs != (files.scored_main,)]:
        share = sum(rule.weight for rule in entries) / sum(rule.weight for rule in start_rules)
        advice = (
            f"Add {grader.s1_only_option} to sample from S1 alone."
            if grader.s1_only_option
            else f"A lower weight on its {source.start} rule gives fewer, but moves your score."
        )
        yield (
            f"That starts from {sampled.start}, so {_percent(share)} of its samples will come "
            f"from S2, the backoff. {advice}"
        )
    else:
        yield "All of its samples will come from S1."
    if grader.sample_exponent != 1:
        yield f"{grader.program} picks heavy rules more often than their weights say."
    if grader.samples_backoff and files.scored_main != MAIN_SYMBOL:
        tags = listed(differently_defined(source)) or "some symbols"
        yield (
            f"S1's files and S2's files both define {tags}. Samples from {sampled.start} use both "
            "sets of rules, as the score does, so they differ from cgw's samples. To keep the "
            "two apart, train S2 (under Weights, or cgw backoff) and export again."
        )
    ending = termination_of(sampled)
    if ending.runs_away or math.isinf(ending.expected_length):
        fault = (
            f"{_percent(1 - ending.probability)} of its samples will never end"
            if ending.runs_away
            else "some of its samples will run to thousands of words"
        )
        yield (
            f"Warning: {fault}, which can crash the program. "
            "Lower the weights of rules that lead back to their own left side."
        )


def _word_lines(source: Team, files: HandIn) -> Iterator[str]:
    """The words stay in: deleting their rules would change every other rule's probability."""
    words = files.s1.live_words
    if source.allowed_words and (strangers := words - source.allowed_words):
        places: dict[str, str] = {}
        for rule in source.s1.rules:
            for word in rule.rhs if rule.weight else ():
                if word in strangers:
                    places.setdefault(word, f"{word} ({rule.place})")
        yield (
            f"Warning: {_percent(_share_holding(files.s1, strangers))} of S1's samples will hold "
            f"a word that is not allowed: {listed(places.values(), 8)}. Correct or delete each, "
            "and export again before you hand in."
        )
    if built_in := files.grader.built_in_words:
        listed_words = words & source.allowed_words if source.allowed_words else words
        if foreign := sorted(listed_words - built_in()):
            yield (
                f"{files.grader.program} has a word list of its own, and will not score a "
                f"sentence with these words of S1: {quoted_words(foreign)}"
            )


def source_lines(source: Team) -> Iterator[str]:
    if empty := empty_probabilities(source.whole)[source.start]:
        yield (
            f"The source gave the empty sentence probability {empty:.6g}. Without empty rules, "
            f"every probability is divided by {1 - empty:.6g}; the check allows for exactly that."
        )
    if errors := [problem for problem in find_problems(source) if problem.severity == "error"]:
        yield (
            f"The grammar has {counted(len(errors), 'error')}, which the export has too. "
            f"The first is {shortened(str(errors[0]), 200)}"
        )


def _share_holding(grammar: Grammar, words: frozenset[str]) -> float:
    """The probability that a sample ends, and holds one of these words."""
    pcfg = pcfg_of(grammar)
    others = pcfg.word_flags.copy()
    others[[pcfg.word_ids[word] for word in words]] = False
    without = float(least_solution(pcfg.binary, others)[0])
    return max(0.0, termination_of(grammar).probability - without)


def _percent(share: float) -> str:
    return f"{100 * share:.3g}%" if share >= 1e-5 else "under 0.001%"
