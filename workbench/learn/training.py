"""Training text, its folds, and the cross-validated figure that every tool answers to."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.analysis.problems.backoff import words_to_accept
from workbench.analysis.problems.termination import require_finishing
from workbench.analysis.scores import bits_per_word
from workbench.engine.parser import Parser
from workbench.engine.pcfg import Flags, Floats
from workbench.grammar.model import Grammar
from workbench.grammar.sentences import Sentence, Words, too_long
from workbench.learn.proposal import Figure
from workbench.support.errors import BrokenFiles, InputError
from workbench.support.wording import counted
from workbench.team.folder import Team
from workbench.team.marks import read_marks

FOLDS = 5
DEV_COVERAGE_DISCOUNT = 1 / 3
"""The share of a team's own covered sentences that S1 would miss if others had written them."""
_TELLING_COVERAGE = 0.25


def split_at_start(team: Team) -> tuple[Grammar, Grammar]:
    """The whole grammar entered only through S1, and only through S2."""
    whole = team.whole
    dropped = {*team.backoff.entries, *team.backoff.leaks}
    own = tuple(rule for rule in whole.rules if rule not in dropped)
    entered = (r for r in whole.rules if r.lhs != whole.start or team.backoff.is_entry(r))
    return _in_use(replace(whole, rules=own)), _in_use(replace(whole, rules=tuple(entered)))


def _in_use(grammar: Grammar) -> Grammar:
    """Without the other half's rules, which the parser would try in vain."""
    live = grammar.reachable()
    return replace(grammar, rules=tuple(rule for rule in grammar.rules if rule.lhs in live))


def log2_probs(grammar: Grammar, sentences: Sequence[Words]) -> Floats:
    return Parser(grammar).score_table(sentences)[:, 0]


@dataclass(frozen=True)
class Training:
    """The sentences to learn from."""

    sentences: tuple[Sentence, ...]
    as_missed: Floats
    """For each sentence, how much of it to count as one that only S2 could parse."""
    notes: tuple[str, ...]

    @cached_property
    def words(self) -> list[Words]:
        return [sentence.words for sentence in self.sentences]

    @cached_property
    def lengths(self) -> Floats:
        return np.array([len(words) for words in self.words], np.float64)

    @cached_property
    def folds(self) -> list[Flags]:
        """Each marks the sentences that it holds out. Copies of a sentence stay together."""
        distinct = sorted(set(self.words))
        random.Random(0).shuffle(distinct)
        fold_of = {words: position % FOLDS for position, words in enumerate(distinct)}
        numbers = np.array([fold_of[words] for words in self.words])
        return [numbers == fold for fold in range(FOLDS)]

    def only(self, chosen: Flags) -> list[Words]:
        return [self.words[index] for index in np.flatnonzero(chosen)]

    def figure(self, s1: Floats, s2: Floats, share: Floats | float) -> Figure:
        """The cross-entropy of a mix, from each half's log2 probabilities and S2's share."""
        with np.errstate(divide="ignore"):
            backoff = s2 + np.log2(share)
            mixed = np.logaddexp2(s1 + np.log2(1 - share), backoff)
        as_missed = self.as_missed
        values, weights = np.append(mixed, backoff), np.append(1 - as_missed, as_missed)
        parsed = np.isfinite(values)
        words = (weights * np.tile(self.lengths, 2))[parsed].sum()
        rest = bits_per_word(weights[parsed] * values[parsed], words)
        return Figure(round(float(weights[~parsed].sum()), 9), float(rest))


def training_text(team: Team, extra: Sequence[Sentence] = ()) -> Training:
    """The dev sentences, the thumbs-up sentences and `extra`."""
    team.require_readable()
    if team.sentence_errors:
        raise BrokenFiles(team.sentence_errors)
    require_finishing(team.s1, team.s1.start)
    liked = [Sentence(tuple(t.split())) for t, good in read_marks(team.layout.root).items() if good]
    own = {sentence.words: sentence for sentence in (*liked, *team.sentences) if sentence.words}
    given = [*own.values(), *(sentence for sentence in extra if sentence.words not in own)]
    if overlong := list(filter(None, map(too_long, given))):
        raise BrokenFiles(overlong)
    known = set(words_to_accept(team))
    usable = [sentence for sentence in given if known.issuperset(sentence.words)]
    if len({sentence.words for sentence in usable}) < FOLDS:
        raise InputError(
            f"Learning needs at least {FOLDS} different sentences made of allowed words, and there "
            f"are {len(usable)}. Add dev sentences, or give some samples a thumbs-up."
        )
    notes = []
    if skipped := [sentence for sentence in given if not known.issuperset(sentence.words)]:
        notes.append(
            f"Left out {counted(len(skipped), 'sentence')} with a word outside the vocabulary, "
            f'such as "{skipped[0].text}".'
        )
    as_missed = _counted_as_missed(
        team, [sentence.words for sentence in usable], {each.words for each in liked}
    )
    if as_missed.sum() > DEV_COVERAGE_DISCOUNT * _TELLING_COVERAGE * len(usable):
        notes.append(
            "S1 was written to cover these sentences, so they flatter it: it will miss far more of "
            "other teams' sentences. The cross-validated figure allows for that, "
            "and so S2 keeps a real "
            "share even if the dev figure gets a little worse."
        )
    return Training(tuple(usable), as_missed, tuple(notes))


def _counted_as_missed(team: Team, sentences: list[Words], liked: set[Words]) -> Floats:
    dev = {sentence.words for sentence in team.sentences}
    covered = np.isfinite(log2_probs(team.s1, sentences))
    in_dev = np.array([words in dev for words in sentences])
    sampled = np.array([words in liked for words in sentences]) & ~in_dev
    as_missed = np.zeros(len(sentences))
    if covered[in_dev].sum() > _TELLING_COVERAGE * in_dev.sum():
        as_missed[covered & in_dev] = DEV_COVERAGE_DISCOUNT
    # S1's own samples say nothing about its coverage, so they leave the estimate where it is.
    coverage = (
        (covered * (1 - as_missed))[~sampled].mean()
        if not sampled.all()
        else 1 - DEV_COVERAGE_DISCOUNT
    )
    as_missed[covered & sampled] = 1 - coverage
    return as_missed
