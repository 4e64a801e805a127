"""Checks that the grammars read back from an export are the source's."""

import math
from itertools import islice

from workbench.analysis.samples import samples
from workbench.engine.parser import parser_of
from workbench.export.forms import empty_probabilities
from workbench.export.refusals import REFUSED
from workbench.grammar.model import Grammar
from workbench.grammar.problem import InputError
from workbench.grammar.sentences import Words
from workbench.team.folder import Team

_TOLERANCE = 1e-5
"""In bits per word, on every sentence."""
_SAMPLES_CHECKED = 30
_LONGEST_SAMPLE = 30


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
    if s1 and (strays := sorted(live_words(s1) - source.s1.words.keys())):
        raise InputError(f"{REFUSED}, because S1's samples would hold {strays[0]}. {advice}")


def live_words(grammar: Grammar) -> set[str]:
    """The words that a sample can hold."""
    rules = (rule for symbol in grammar.reachable() for rule in grammar.by_lhs.get(symbol, ()))
    return {word for rule in rules if rule.weight for word in grammar.words_in(rule.production)}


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
