"""What must be settled before an export, and the check of what is read back from it."""

import math
from itertools import islice

from workbench.analysis.problems.termination import require_finishing
from workbench.analysis.samples import samples
from workbench.engine.parser import parser_of
from workbench.export.forms import empty_probabilities
from workbench.export.graders import Grader
from workbench.grammar.model import Grammar, Rule, show_production
from workbench.grammar.sentences import Words
from workbench.support.errors import BrokenFiles, InputError, Problem
from workbench.support.wording import shortened
from workbench.team.backoff import BACKOFF_SYMBOL, MAIN_SYMBOL
from workbench.team.folder import Team

REFUSED = "Nothing was exported"
_TOLERANCE = 1e-5
"""In bits per word, on every sentence."""
_SAMPLES_CHECKED = 30
_LONGEST_SAMPLE = 30


def require_exportable(team: Team) -> None:
    team.require_readable()
    if problems := [*map(_backup_problem, team.layout.backups), *_leak_problems(team)]:
        raise BrokenFiles(problems)


def require_usable_start(team: Team, start: str) -> None:
    if start != team.start and (
        not start.isidentifier() or start in {*team.whole.words, MAIN_SYMBOL, BACKOFF_SYMBOL}
    ):
        raise InputError(f"{start} cannot be the start symbol. Choose one such as START or TOP.")


def require_fit_for(team: Team, grader: Grader) -> None:
    """A symbol can be renamed to suit a grader, but a word cannot."""
    require_finishing(team.s1, team.s1.start)
    problems: dict[str, Problem] = {}
    for grammar in (team.whole, team.s1):
        unfit = {w for w in grammar.words if w == grader.start or not grader.can_spell(w)}
        for rule in grammar.rules:
            for word in grammar.words_in(rule.production) if rule.weight else ():
                if word in unfit:
                    problems.setdefault(word, _word_problem(rule, word, grader))
    if problems:
        raise BrokenFiles(problems.values())


def _backup_problem(name: str) -> Problem:
    message = (
        f"{REFUSED}, because this file is named like a backup and its rules would be handed in. "
        "If it is a backup, rename it to end in .bak (in the app, press m on it in Problems). "
        "If you want its rules, give it another name."
    )
    return Problem(name, 0, "stray-file", "error", message)


def _leak_problems(team: Team) -> list[Problem]:
    """One a line. A rule that no sample can use does no harm."""
    leaks = dict.fromkeys(
        team.s1_backoff.leaks + team.backoff.leaks,
        f"Delete the rule: only {team.start} may lead to the backoff.",
    )
    if any(rule.weight for rule in team.backoff.entries):
        advice = f"{team.start} leads there, so use another symbol here, such as {MAIN_SYMBOL}."
        leaks |= {rule: advice for rule in team.s1.rules if team.start in rule.rhs}
    live = team.s1.reachable()
    problems = {
        rule.place: rule.problem(
            "backoff-leak",
            "error",
            f"{REFUSED}, because {shortened(show_production(rule.production))} leads from S1 "
            f"into the backoff, so the grader's samples would hold random strings of words. "
            f"{advice}",
        )
        for rule, advice in leaks.items()
        if rule.weight and rule.lhs in live
    }
    return list(problems.values())


def _word_problem(rule: Rule, word: str, grader: Grader) -> Problem:
    meaning = "its start symbol" if word == grader.start else "shorthand"
    message = (
        f"{REFUSED}, because {word} is a word here, and {grader.program} can only read it as "
        f"{meaning}. Take it out of this rule, and out of any other."
    )
    return rule.problem("unknown-word", "error", message)


def require_same(source: Team, whole: Grammar, s1: Grammar | None, advice: str) -> None:
    """Sampling both sides finds what the export has lost, and what it has gained.

    `s1` is None for an export that does not keep S1 apart.
    """
    sentences = [sentence.words for sentence in source.sentences]
    for grammar in (source.s1, source.whole, s1 or whole):
        drawn = (tree.words() for tree, _ in islice(samples(grammar), _SAMPLES_CHECKED) if tree)
        sentences += [words for words in drawn if 0 < len(words) <= _LONGEST_SAMPLE]
    for what, old, new in (("the whole grammar", source.whole, whole), ("S1", source.s1, s1)):
        if new and (words := _first_difference(old, new, list(dict.fromkeys(sentences)))):
            raise InputError(
                f'{REFUSED}, because {what} would treat "{" ".join(words)}" differently. {advice}'
            )
    # Samples can miss a rare symbol whose rules are in a file that the sampler is not given.
    if s1 and (strays := sorted(s1.live_words - source.s1.words.keys())):
        raise InputError(f"{REFUSED}, because S1's samples would hold {strays[0]}. {advice}")


def _first_difference(source: Grammar, export: Grammar, sentences: list[Words]) -> Words | None:
    source_share, export_share = (1 - empty_probabilities(g)[g.start] for g in (source, export))
    not_empty = source_share / export_share if export_share else 1
    before, after = (parser_of(grammar).scores(sentences) for grammar in (source, export))
    for words, old, new in zip(sentences, before, after, strict=True):
        if old.parses != new.parses or (
            old.parses
            and abs(old.log2_prob - math.log2(not_empty) - new.log2_prob) > _TOLERANCE * len(words)
        ):
            return words
    return None
