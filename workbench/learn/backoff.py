"""Trains S2 as a smoothed bigram, with the smoothing chosen by cross-validation."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from workbench.analysis.problems.gaps import words_to_accept
from workbench.engine.pcfg import Floats, pcfg_of
from workbench.engine.sampler import sampler_of
from workbench.engine.work import checkpoint
from workbench.grammar.sentences import Sentence, Words
from workbench.learn.bigram import Bigram, PairCounts, Smoothing, count_pairs
from workbench.learn.proposal import Figure, Proposal, measured
from workbench.learn.s2_text import trained_on, write_backoff
from workbench.learn.shares import backoff_share, best_share, cross_validated_shares, with_share
from workbench.learn.training import Training, log2_probs, split_at_start, training_text
from workbench.team.backoff import BACKOFF_SYMBOL, BACKOFF_VOCABULARY_FILE
from workbench.team.folder import Team

_TITLE = "Train S2"
_SAMPLES = 2_000
_LONGEST_SAMPLE = 30
_CHOICES = {
    "sample_classes": (0.0, 0.003, 0.01, 0.03, 0.1),
    "sample_words": (0.0, 0.003, 0.01, 0.03, 0.1),
    "discount": (0.5, 0.7, 0.85, 0.95),
    "word_strength": (0.3, 1.0, 3.0, 10.0),
    "class_strength": (0.3, 1.0, 3.0, 10.0),
    "spare": (0.1, 0.3, 1.0, 3.0),
}
_ROUNDS = 2


class BackoffTrainer:
    """Fits and cross-validates bigram models for one team."""

    def __init__(self, team: Team, training: Training) -> None:
        self.training = training
        self.s1 = log2_probs(split_at_start(team)[0], training.words)
        words = words_to_accept(team)
        self._sampled, self._classes = _evidence_from_s1(team, words)
        self._fold_counts = [self._counts(training.only(~fold)) for fold in training.folds]

    def _counts(self, sentences: Sequence[Words]) -> PairCounts:
        return PairCounts(self._classes, count_pairs(sentences), self._sampled)

    def model(self, smoothing: Smoothing) -> Bigram:
        return Bigram(self._counts(self.training.words), smoothing)

    def cross_validated(self, smoothing: Smoothing) -> Floats:
        """Each sentence's log2 probability under a model that has not seen it."""
        scores = np.zeros(len(self.training.words))
        for fold, counts in zip(self.training.folds, self._fold_counts, strict=True):
            checkpoint()
            model = Bigram(counts, smoothing)
            scores[fold] = [model.log2_prob(words) for words in self.training.only(fold)]
        return scores

    def figure(self, s2: Floats) -> Figure:
        return self.training.figure(self.s1, s2, cross_validated_shares(self.training, self.s1, s2))

    def best_smoothing(self) -> Smoothing:
        best = Smoothing()
        tried: dict[Smoothing, Figure] = {}
        for done, (name, values) in enumerate([*_CHOICES.items()] * _ROUNDS):
            checkpoint("Choosing the smoothing", done, _ROUNDS * len(_CHOICES))
            for candidate in (best._replace(**{name: value}) for value in values):
                if candidate not in tried:
                    tried[candidate] = self.figure(self.cross_validated(candidate))
            best = min(tried, key=tried.__getitem__)
        return best


def _evidence_from_s1(
    team: Team, words: list[str]
) -> tuple[Counter[tuple[str, str]], dict[str, str]]:
    """Word pairs from S1's samples, and each word's class: the tag that it most often has."""
    known, tagged = set(words), Counter[tuple[str, str]]()
    trees = sampler_of(team.s1).draw(range(_SAMPLES), most_words=_LONGEST_SAMPLE)
    usable = np.array([bool(said) and known.issuperset(said) for said in trees.sentences])
    sentences = list(compress(trees.sentences, usable))
    for number, uses in Counter(trees.production[usable[trees.tree_of]].tolist()).items():
        production = trees.pcfg.productions[number]
        for word in team.s1.words_in(production):
            tagged[word, production[0]] += uses
    options: dict[str, list[tuple[int, float, str]]] = {word: [] for word in words}
    for (tag, rhs), probability in pcfg_of(team.s1).probability.items():
        if len(rhs) == 1 and rhs[0] in known and tag not in team.backoff_symbols:
            options[rhs[0]].append((tagged[rhs[0], tag], probability, tag))
    named = {word for word, _ in tagged}  # A word that rules name directly is a class of its own.
    classes = {
        w: max(own)[2] if own else f"={w}" if w in named else "other" for w, own in options.items()
    }
    return count_pairs(sentences), classes


def unseen_backoff_scores(team: Team, training: Training) -> Floats:
    """S2's log2 probabilities. A trained S2 has seen the text, so it is retrained for each fold."""
    present = log2_probs(split_at_start(team)[1], training.words)
    if not trained_on(team):
        return present
    trainer = BackoffTrainer(team, training)
    return np.minimum(trainer.cross_validated(trainer.best_smoothing()), present)


def propose_backoff(team: Team, extra: Sequence[Sentence] = ()) -> Proposal:
    training = training_text(team, extra)
    size, earlier_size = len(training.words), trained_on(team)
    if size < 0.8 * earlier_size:
        note = (
            f"S2 was trained on {earlier_size:,} sentences, and only {size:,} are at hand, so a "
            "new one would be worse. Give the sentence file again."
        )
        return Proposal(_TITLE, notes=[note])
    trainer = BackoffTrainer(team, training)
    smoothing = trainer.best_smoothing()
    s2 = trainer.cross_validated(smoothing)
    present = log2_probs(split_at_start(team)[1], training.words)
    before = training.figure(
        trainer.s1, np.minimum(s2, present) if earlier_size else present, backoff_share(team)
    )

    heading = [
        f"a bigram model trained on {size} sentences. Train again rather than edit it.",
        "S2/from/king is king and all that follows; S2/class/Noun begins with any Noun;",
        "S2/after/Noun is what follows a Noun; S2/any begins with any word.",
    ]
    rules = sorted(trainer.model(smoothing).rules(), key=lambda rule: (rule.lhs, -rule.weight))
    s1_files = team.layout.s1_files
    retired = {
        rule
        for rule in team.whole.rules
        if rule.lhs in team.backoff_symbols
        or (team.backoff.is_entry(rule) and rule.rhs != (BACKOFF_SYMBOL,))
        or (s1_files and rule.file == BACKOFF_VOCABULARY_FILE)
    }
    changes = write_backoff(team, heading, rules, retired)
    share = best_share(training, trainer.s1, s2)
    changes |= with_share(team.edited(changes), share)
    notes = [
        f"The new S2 has {len(rules):,} rules and {share:.0%} of the mix. It accepts every string "
        "of allowed words.",
        *training.notes,
    ]
    cross_validated = before, trainer.figure(s2)
    return measured(
        team, Proposal(_TITLE, changes, notes), "nothing", training.sentences, cross_validated
    )
