"""Estimates of the contest's three scores."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from workbench.analysis.progress import change, entropy_change
from workbench.analysis.scores import Scores, finite, score_team
from workbench.coach.referee import Referee, referee_of, verdicts, writer_of
from workbench.engine.derivations import Derivations
from workbench.engine.pcfg import Flags, pcfg_of
from workbench.engine.sampler import sampler_of
from workbench.grammar.limits import MAX_JUDGED_WORDS
from workbench.grammar.model import Production, Rule
from workbench.grammar.sentences import Sentence, Words
from workbench.grammar.wording import bits, counted, shortened
from workbench.team.folder import Team
from workbench.team.settings import SETTINGS_FILE

SAMPLES = 400
_SHARP_DROP = 0.08
_FEW_BAD, _MOST_FAULTY, _FEWEST_PROOFS = 0.03, 4, 4
_FEWEST_TEST_SENTENCES = 20


@dataclass(frozen=True, eq=False)
class Judged:
    """Samples of S1, each good, bad, or neither where nobody can say."""

    trees: Derivations
    good: Flags
    bad: Flags
    counted: Flags
    """Those that are part of the test, judged or not."""

    @property
    def share(self) -> float | None:
        judged = int(self.good.sum() + self.bad.sum())
        return int(self.good.sum()) / judged if judged else None

    def using(self, productions: Iterable[Production], but_not: Iterable[Production]) -> "Judged":
        """With only the samples that use one of the former, and none of the latter, counted."""

        def having(some: Iterable[Production]) -> Flags:
            numbers = [self.trees.pcfg.numbers[p] for p in some if p in self.trees.pcfg.numbers]
            return self.trees.having(np.isin(self.trees.production, numbers))

        uses = having(productions) & ~having(but_not)
        return Judged(self.trees, self.good & uses, self.bad & uses, self.counted & uses)

    def faulty_rules(self) -> list[Production]:
        """The few rules that spoil an otherwise good grammar. None, where no few rules do."""
        trees, left, found = self.trees, (self.good | self.bad) & self.trees.exists, list[int]()
        size = len(trees.pcfg.productions)
        tree, rule = np.divmod(np.unique(trees.tree_of * size + trees.production), size)
        while (self.bad & left).sum() > _FEW_BAD * left.sum() and len(found) < _MOST_FAULTY:
            bad, good = (
                np.bincount(rule, (own & left)[tree], size) for own in (self.bad, self.good)
            )
            excess = bad - (bad + good) * (self.bad & left).sum() / left.sum()
            if excess.max() < _FEWEST_PROOFS:
                break
            found.append(int(excess.argmax()))
            left = left & ~trees.having(trees.production == found[-1])
        is_mended = 4 * left.sum() > len(trees) and (self.bad & left).sum() < 0.15 * left.sum()
        return [trees.pcfg.productions[number] for number in found] if is_mended else []

    def shortest(self, among: Flags) -> list[Words]:
        chosen = (self.trees.sentences[at] for at in np.flatnonzero(among & self.trees.exists))
        return sorted(dict.fromkeys(chosen), key=len)

    def typical(self, most: int, apart_from: Words = ()) -> list[Words]:
        """Short ones, with as many bad among them as their share calls for."""
        share = 1.0 if self.share is None else self.share
        bad = self.shortest(self.bad)[: round(most * (1 - share))]
        others = [s for s in self.shortest(self.counted & ~self.bad) if s != apart_from][: 3 * most]
        return [*others[:: max(1, len(others) // most)][: most - len(bad)], *bad]


def judge_trees(
    team: Team, referee: Referee | None, marks: Mapping[str, bool], trees: Derivations
) -> Judged:
    found = verdicts(team, referee, marks, trees.sentences)
    good, bad = (np.array([each is wanted for each in found], np.bool_) for wanted in (True, False))
    return Judged(trees, good, bad, np.ones(len(trees), np.bool_))


class Row(NamedTuple):
    """One figure, in words."""

    name: str
    value: str
    change: str
    brief: str
    improved: bool


@dataclass(frozen=True, eq=False)
class Forecast:
    """What the contest would give this grammar, if the referee were right."""

    team: Team
    referee: Referee
    samples: Judged
    _test: Scores

    @property
    def grammaticality(self) -> float | None:
        return self.samples.share

    @property
    def mean_length(self) -> float:
        trees = self.samples.trees
        return sum(map(len, trees.sentences)) / max(1, int(trees.exists.sum()))

    @property
    def unjudged(self) -> int:
        return int((~self.samples.good & ~self.samples.bad).sum())

    @property
    def recall(self) -> float | None:
        enough = len(self._test.sentences) >= _FEWEST_TEST_SENTENCES
        return self._test.covered / len(self._test.sentences) if enough else None

    @property
    def cross_entropy(self) -> float:
        return self._test.cross_entropy

    @property
    def cross_entropy_of_parsed(self) -> float:
        return self._test.cross_entropy_of_rest

    @property
    def unparsed(self) -> float:
        return self._test.failures / max(1, len(self._test.sentences))

    @cached_property
    def caveat(self) -> str:
        """Why the figures mean nothing, if they do."""
        own, theirs = self.team.s1.sources.keys(), self.referee.grammar.sources.keys()
        if 3 * len(own & theirs) > 2 * len(theirs) or (self.recall or 0) > 0.995:
            return (
                "S1 is the referee, or very like it, so the forecast means "
                "nothing: it judges itself."
            )
        if self.recall is None:
            return "The referee can write too few sentences in your words to forecast recall."
        if 2 * self.unjudged > SAMPLES:
            return (
                "Most samples have a word that the referee does not know, so they are not judged."
            )
        return ""

    def figures(self) -> dict[str, float | None]:
        return {
            "grammaticality": self.grammaticality,
            "recall": self.recall,
            "cross_entropy": finite(self.cross_entropy),
            "cross_entropy_of_parsed": finite(self.cross_entropy_of_parsed),
        }

    def as_json(self) -> dict[str, Any]:
        counts = {"samples": SAMPLES, "unjudged": self.unjudged, "unparsed": self.unparsed}
        return (
            self.figures() | counts | {"referee": self.referee.name, "caveat": self.caveat or None}
        )

    def rows(self, before: "Forecast | None" = None) -> list[Row]:
        before = before or self
        good, recall, entropy = (
            percent(self.grammaticality),
            percent(self.recall),
            bits(self.cross_entropy_of_parsed),
        )
        entropy = f"∞ (rest {entropy})" if self.unparsed and self.unparsed < 1 else entropy
        more_bits, fewer_bits = entropy_change(before._test, self._test)
        good_by, recall_by = (
            moved(before.grammaticality, self.grammaticality),
            moved(before.recall, self.recall),
        )
        return [
            Row("Grammatical samples", good, good_by, f"{good} good", "▲" in good_by),
            Row("Recall", recall, recall_by, f"{recall} recall", "▲" in recall_by),
            Row("Bits/word", entropy, more_bits, f"{entropy} bits", fewer_bits),
        ]

    def cause_of_drop(self, before: "Forecast") -> str:
        """The changed line that makes the most bad samples, if grammaticality fell sharply."""
        was, now = before.grammaticality, self.grammaticality
        if was is None or now is None or was - now < _SHARP_DROP:
            return ""
        trees, old = self.samples.trees, pcfg_of(before.team.s1).probability
        pcfg, lines = trees.pcfg, dict[str, tuple[Rule, list[int]]]()
        old_lines = {line for lines_of_file in before.team.lines.values() for line in lines_of_file}
        for number, (production, chance) in enumerate(pcfg.probability.items()):
            rule = self.team.s1.sources[production][-1]
            is_new = self.team.lines[rule.file][rule.line - 1] not in old_lines
            if chance > old.get(production, 0) * (1 if is_new else 2):
                lines.setdefault(rule.place, (rule, []))[1].append(number)
        using = [
            (rule, trees.having(np.isin(trees.production, own))) for rule, own in lines.values()
        ]

        def excess(uses: Flags) -> float:
            return float((uses & self.samples.bad).sum() - (1 - was) * uses.sum())

        fell = f"Forecast grammaticality fell from {was:.0%} to {now:.0%}."
        nobody: tuple[Rule | None, Flags] = None, self.samples.bad
        culprit, uses = max(using, key=lambda pair: excess(pair[1])) if using else nobody
        proof = self.samples.shortest(uses & self.samples.bad)
        if not proof:
            return f"{fell} More samples never end: see Problems."
        text = shortened(" ".join(proof[0]))
        if culprit is None:
            return f'{fell} S1 now says "{text}"'
        rule = culprit
        line = " ".join(self.team.lines[rule.file][rule.line - 1].partition("#")[0].split()[1:])
        return f'{fell} {rule.place} ({shortened(line, 40)}) did it. It says "{text}"'


def percent(share: float | None) -> str:
    return "?" if share is None else f"{share:.0%}"


def moved(before: float | None, after: float | None) -> str:
    """The change in a share, in points."""
    return (
        "" if before is None or after is None else change(round(100 * before), round(100 * after))
    )


def forecast(team: Team, marks: Mapping[str, bool]) -> Forecast | None:
    """None without a referee."""
    team.require_readable()
    if not (referee := referee_of(team)):
        return None
    trees = sampler_of(team.s1).draw(range(SAMPLES), most_words=MAX_JUDGED_WORDS)
    test = score_team(team, [Sentence(words) for words in writer_of(team, referee).test_set])
    return Forecast(team, referee, judge_trees(team, referee, marks, trees), test)


def why_no_forecast(team: Team) -> str:
    if team.layout.help == "off":
        return f'There is no forecast, because {SETTINGS_FILE} says help = "off".'
    cause = (
        f"{SETTINGS_FILE} turns it off"
        if team.layout.referee
        else "English does not fit your words"
    )
    return (
        f"There is no forecast without a referee, and {cause}. To have one, name the folder of a "
        f'grammar that you trust in {SETTINGS_FILE}, as in: referee = "../last-years-winner"'
    )


def explanation(found: Forecast) -> list[str]:
    """What the figures rest on."""
    lines = [
        f"These are estimates. The referee ({found.referee.name}) judges "
        f"{SAMPLES} of S1's samples, "
        "where your marks overrule it, and tests S1 on sentences of its own that you never see."
    ]
    if found.unjudged:
        lines.append(f"{counted(found.unjudged, 'sample')} had a word that it does not know.")
    return [*lines, found.caveat] if found.caveat else lines
