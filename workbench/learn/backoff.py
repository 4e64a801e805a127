"""S2: training it as a bigram, repairing its gaps, and writing its rules."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import compress

import numpy as np

from workbench.analysis.problems.backoff import find_gap, words_to_accept
from workbench.engine.pcfg import Floats, pcfg_of
from workbench.engine.sampler import sampler_of
from workbench.grammar.model import Rule
from workbench.grammar.sentences import Sentence, Words
from workbench.grammar.writing import append_lines, format_rule, replace_lines
from workbench.learn.bigram import (
    UNIFORM_SYMBOLS,
    Bigram,
    PairCounts,
    Smoothing,
    count_pairs,
    uniform_rules,
)
from workbench.learn.proposal import Figure, Proposal, measured
from workbench.learn.shares import backoff_share, best_share, cross_validated_shares, with_share
from workbench.learn.training import Training, log2_probs, split_at_start, training_text
from workbench.support.progress import checkpoint
from workbench.team.backoff import (
    BACKOFF_FILE,
    BACKOFF_PREFIX,
    BACKOFF_SYMBOL,
    BACKOFF_VOCABULARY_FILE,
)
from workbench.team.folder import Team

_TRAINING_TITLE = "Train S2"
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
_REPAIR_TITLE = "Repair S2"
_SHARE_OF_S2 = 0.05
_HEADING = "# cgw: "
_NEW_SHARE = 0.1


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
        return Proposal(_TRAINING_TITLE, notes=[note])
    trainer = BackoffTrainer(team, training)
    smoothing = trainer.best_smoothing()
    s2 = trainer.cross_validated(smoothing)
    present = log2_probs(split_at_start(team)[1], training.words)
    before = training.figure(
        trainer.s1, np.minimum(s2, present) if earlier_size else present, backoff_share(team)
    )

    heading = [
        f"a bigram model trained on {size} sentences. Train again rather than edit it.",
        'S2/from/the is "the" and all that follows; S2/class/Noun begins with any Noun;',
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
        team,
        Proposal(_TRAINING_TITLE, changes, notes),
        "nothing",
        training.sentences,
        cross_validated,
    )


def repair_changes(team: Team) -> dict[str, str]:
    """Nothing where S2 is whole already."""
    team.require_readable()
    if find_gap(team)[1] is None:
        return {}
    earlier = [r for r in team.whole.rules if not UNIFORM_SYMBOLS.isdisjoint((r.lhs, *r.rhs))]
    own = sum(
        rule.weight for rule in team.whole.by_lhs.get(BACKOFF_SYMBOL, ()) if rule not in earlier
    )
    rules = uniform_rules(words_to_accept(team), own * _SHARE_OF_S2 / (1 - _SHARE_OF_S2) or 1)
    heading = ["a last resort for any string of allowed words, whatever tags they have."]
    return write_backoff(team, heading, rules, set(earlier))


def propose_repair(team: Team) -> Proposal:
    changes = repair_changes(team)
    if not changes:
        return Proposal(_REPAIR_TITLE, notes=["S2 already accepts every string that was tried."])
    note = (
        "S2 gains a last resort that lists every allowed word itself, so moving words between "
        "tags can never break it again. Your own S2 rules stay as they are."
    )
    return measured(team, Proposal(_REPAIR_TITLE, changes, [note]), "nothing")


def _generated(rule: Rule) -> bool:
    return any(symbol.startswith(BACKOFF_PREFIX) for symbol in (rule.lhs, *rule.rhs))


def _backoff_file(team: Team) -> str:
    layout = team.layout
    if BACKOFF_FILE in layout.grammar_files:
        return BACKOFF_FILE
    if BACKOFF_SYMBOL in team.whole.by_lhs:
        return team.whole.by_lhs[BACKOFF_SYMBOL][0].file
    return layout.grammar_files[-1] if layout.fixed_files else BACKOFF_FILE


def write_backoff(
    team: Team, heading: Iterable[str], rules: Iterable[Rule], retired: Collection[Rule] = ()
) -> dict[str, str]:
    """New texts, with `rules` added and the start symbol leading to S2.

    Retired rules become comments. Those that cgw wrote are deleted, with their heading.
    """
    removed: dict[str, dict[int, list[str]]] = defaultdict(dict)
    for rule in sorted(retired, key=lambda rule: (rule.file, rule.line)):
        line = team.lines[rule.file][rule.line - 1]
        removed[rule.file][rule.line] = [] if _generated(rule) else [f"# {line}"]
    for file in {rule.file for rule in retired if _generated(rule)}:
        numbered = enumerate(team.lines[file], 1)
        removed[file] |= {number: [] for number, line in numbered if line.startswith(_HEADING)}
    changes = {file: replace_lines(team.texts[file], lines) for file, lines in removed.items()}

    block = [_HEADING + line for line in heading]
    entries = team.backoff.entries
    if not any(rule.rhs == (BACKOFF_SYMBOL,) and rule not in retired for rule in entries):
        start = team.start
        if start == "S1" and not team.layout.start:  # S2 must stand beside S1, and not inside it.
            start, home = "START", team.whole.by_lhs["S1"][0].file
            changes[home] = append_lines(changes.get(home, team.texts[home]), ["", "1\tSTART\tS1"])
        block.append(format_rule(0, (start, (BACKOFF_SYMBOL,))))
    block += [format_rule(rule.weight, rule.production, digits=3) for rule in rules]
    file = _backoff_file(team)
    text = changes.get(file, team.texts.get(file, ""))
    gap = [""] if text.strip() and not text.endswith("\n\n") else []
    changes[file] = append_lines(text, [*gap, *block])
    edited = team.edited(changes)
    if not backoff_share(edited):
        changes |= with_share(edited, _NEW_SHARE)
    return changes


def trained_on(team: Team) -> int:
    """How many sentences the present S2 was trained on, or 0 if it was written by hand."""
    text = team.texts.get(_backoff_file(team), "")
    found = re.search(rf"^{_HEADING}.* trained on (\d{{1,9}}) sentences", text, re.MULTILINE)
    return int(found[1]) if found else 0
