"""Where S1 gets stuck on a sentence, and how much of it S1 does build."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from workbench.analysis.edits import base_name
from workbench.analysis.parses import PhraseChart
from workbench.analysis.vocabulary import Vocabulary
from workbench.analysis.why.mismatch import parameter_mismatch
from workbench.engine.chart import Chart
from workbench.engine.equations import derivable
from workbench.engine.pcfg import NONE
from workbench.grammar.sentences import Words
from workbench.grammar.tree import Tree
from workbench.grammar.wording import spaced
from workbench.team.folder import Team

END = "(the end)"


@dataclass(frozen=True)
class Diagnosis:
    """What S1 makes of a sentence that it may not parse."""

    words: Words
    parses: bool
    tags: list[list[str]]
    """For each word."""
    unproducible: list[str]
    stuck_at: int
    """The first word with which no S1 sentence continues; the length, if it only ends too soon."""
    expected: list[str]
    """The tags and words that S1 could take there."""
    pieces: list[Tree | str]
    mismatch: str

    def summary(self) -> list[str]:
        if self.parses:
            return ["S1 parses this sentence."]
        lines = [f"{self.mismatch} If that is bad English, add nothing."] if self.mismatch else []
        if self.stuck_at == len(self.words):
            lines.append("S1 follows every word, but cannot end the sentence here.")
        elif self.stuck_at:
            before = " ".join(self.words[max(0, self.stuck_at - 4) : self.stuck_at])
            lines.append(f'S1 is stuck at "{self.words[self.stuck_at]}", after "{before}".')
        else:
            lines.append(f'No S1 sentence begins with "{self.words[0]}".')
        if self.expected:
            lines.append(f"There it could take: {spaced(self.expected)}")
        if self.unproducible:
            lines.append(f"S1 never produces: {spaced(self.unproducible)}")
        return lines

    def tagged(self) -> list[str]:
        """A word that a rule names directly needs no tag."""
        return [
            f"{word}/{','.join(tags) or 'no tag'}" if tags or word in self.unproducible else word
            for word, tags in zip(self.words, self.tags, strict=True)
        ]


def diagnose(team: Team, words: Words) -> Diagnosis:
    phrases, vocabulary = PhraseChart(team, words), Vocabulary(team)
    parses = phrases.chart.score(0, 0, len(words)).parses
    stuck_at, expected = first_dead_word(phrases.chart)
    tags: list[list[str]] = [[] for _ in words]
    for begin, end in phrases.spans():
        entry = words[begin:end]
        for own in tags[begin:end]:
            own += vocabulary.tags.get(entry, ())
    proper_tags = team.s1.tags - vocabulary.not_for_s1
    return Diagnosis(
        words,
        parses,
        [[t for t in own if t in proper_tags] or own[:1] for own in tags],
        [word for word in dict.fromkeys(words) if word not in vocabulary.producible],
        stuck_at,
        expected,
        largest_pieces(team, phrases, vocabulary),
        "" if parses else parameter_mismatch(team, words),
    )


def first_dead_word(chart: Chart) -> tuple[int, list[str]]:
    """Earley's prediction, run over a finished chart of every phrase."""
    pcfg, size = chart.closure.pcfg, len(chart.closure.tables.level) + 1
    finishes = derivable(pcfg.binary, pcfg.word_flags)
    rules = pcfg.binary.where(finishes[pcfg.binary.left] & finishes[pcfg.binary.right])
    skips_left = chart.closure.empty[rules.left] > 0
    above = np.append(rules.parent, rules.parent[skips_left])
    first = np.append(rules.left, rules.right[skips_left])

    predicted = np.zeros((len(chart.words) + 1, size), np.bool_)
    predicted[0, 0] = True
    for position, wanted in enumerate(predicted):
        for begin in range(position):
            present = np.zeros(size, np.bool_)
            present[chart.items(begin, position)["symbol"]] = True
            wanted[rules.right[predicted[begin, rules.parent] & present[rules.left]]] = True
        while not wanted[first[wanted[above]]].all():
            wanted[first[wanted[above]]] = True
        wanted[NONE] = False
        if (
            position == len(chart.words)
            or not wanted[pcfg.word_ids.get(chart.words[position], NONE)]
        ):
            break

    grammar, names = pcfg.grammar, pcfg.names
    tags = [
        tag
        for tag in pcfg.nonterminal_ids
        if tag in grammar.tags and wanted[pcfg.nonterminal_ids[tag]]
    ]
    through_tags = {rule.rhs[0] for tag in tags for rule in grammar.by_lhs[tag] if rule.rhs}
    others = [
        names[s]
        for s in np.flatnonzero(wanted).tolist()
        if pcfg.is_word(s) and names[s] not in through_tags
    ]
    ends = [END] if position and chart.score(0, 0, position).parses else []
    return position, [
        *dict.fromkeys(map(base_name, tags) if len(tags) > 12 else tags),
        *others,
        *ends,
    ]


def largest_pieces(team: Team, phrases: PhraseChart, vocabulary: Vocabulary) -> list[Tree | str]:
    """The fewest phrases that cover the sentence. A word that S1 has no symbol for stands alone."""
    uses = Counter(s for _, rhs in team.s1.sources if len(rhs) > 1 for s in rhs)
    best: list[tuple[int, float, list[tuple[str | None, int, int]]]] = [(0, 0.0, [])]
    for end in range(1, len(phrases.words) + 1):
        count, cost, pieces = best[-1]
        options = [(count + 1, cost + 1e6, [*pieces, (None, end - 1, end)])]
        for begin, (count, cost, pieces) in enumerate(best):
            for symbol, score in phrases.symbols(begin, end).items():
                if symbol not in vocabulary.not_for_s1:
                    # Of the names for one phrase, prefer the one that rules ask for.
                    own = -0.3 * score.log2_prob - 3 * math.log2(0.1 + uses[symbol])
                    own -= 5 * (symbol not in team.s1.tags)
                    options.append((count + 1, cost + own, [*pieces, (symbol, begin, end)]))
        best.append(min(options, key=lambda option: option[:2]))
    return [
        phrases.tree(symbol, begin, end) if symbol else phrases.words[begin]
        for symbol, begin, end in best[-1][2]
    ]
