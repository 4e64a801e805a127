"""Estimates of the contest's three scores."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from workbench.analysis.scores import Scores, change, entropy_change, finite, score_team
from workbench.coach import policy
from workbench.coach.blame import blame_of
from workbench.coach.practice import ChecklistRow, checklist, checklist_table
from workbench.coach.referee import Referee, referee_of, why_no_forecast, writer_of
from workbench.coach.verdicts import JudgedSamples, judge_trees
from workbench.engine.pcfg import pcfg_of
from workbench.engine.sampler import sampler_of
from workbench.grammar.sentences import Sentence
from workbench.render.text import table_lines
from workbench.support.errors import InputError
from workbench.support.limits import MAX_JUDGED_WORDS
from workbench.support.wording import bits, counted, shortened
from workbench.team.folder import Team

_PRACTICE_SHOWN = 5


class ForecastRow(NamedTuple):
    """One figure, in words."""

    name: str
    value: str
    change: str
    brief: str
    improved: bool


@dataclass(frozen=True, eq=False, repr=False)
class Forecast:
    """What the contest would give this grammar, if the referee is right. Shares are of 1."""

    team: Team
    marks: Mapping[str, bool]
    referee: Referee
    samples: JudgedSamples
    _test: Scores
    before: "Forecast | None" = None
    """The one that changes are counted from."""

    def since(self, before: "Forecast | None") -> "Forecast":
        return replace(self, before=before)

    @cached_property
    def constructions(self) -> list[ChecklistRow]:
        """The checklist, with the most to gain first."""
        return checklist(self.team)

    @property
    def practice(self) -> list[str]:
        """Sentences that S1 misses, most useful first."""
        return list(dict.fromkeys(" ".join(w) for each in self.constructions for w in each.missed))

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
        enough = len(self._test.sentences) >= policy.FEWEST_TEST_SENTENCES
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
        if 2 * self.unjudged > policy.SAMPLES:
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
        return self.figures() | {
            "samples": policy.SAMPLES,
            "unjudged": self.unjudged,
            "unparsed": self.unparsed,
            "referee": self.referee.name,
            "caveat": self.caveat or None,
            "before": self.before.figures() if self.before else None,
            "drop": self.drop,
            "constructions": [each.as_json() for each in self.constructions],
            "practice": self.practice,
        }

    def summary(self) -> list[str]:
        """The three figures, and what they rest on."""
        headings = ["Forecast", ">", "Since the last save" if self.before else ""]
        unjudged = f"{counted(self.unjudged, 'sample')} had a word that it does not know."
        notes = [
            self.drop,
            f"These are estimates. The referee ({self.referee.name}) judges {policy.SAMPLES} of "
            "S1's samples, where your marks overrule it, and tests S1 on sentences of its own that "
            "you never see.",
            unjudged if self.unjudged else "",
            self.caveat,
        ]
        return [*table_lines(headings, (row[:3] for row in self.rows())), "", *filter(None, notes)]

    def lines(self) -> list[str]:
        lines = [*self.summary(), "", *checklist_table(self.constructions)]
        if self.practice:
            lines += ["", f"Most to gain: {self.constructions[0].name}. Try these with cgw why:"]
        return [*lines, *(f"  {text}" for text in self.practice[:_PRACTICE_SHOWN])]

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def rows(self) -> list[ForecastRow]:
        before = self.before or self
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
            ForecastRow("Grammatical samples", good, good_by, f"{good} good", "▲" in good_by),
            ForecastRow("Recall", recall, recall_by, f"{recall} recall", "▲" in recall_by),
            ForecastRow("Bits/word", entropy, more_bits, f"{entropy} bits", fewer_bits),
        ]

    @cached_property
    def drop(self) -> str | None:
        """The changed line that makes the most bad samples, if grammaticality fell sharply."""
        before = self.before
        was, now = before.grammaticality if before else None, self.grammaticality
        if not before or was is None or now is None or was - now < policy.SHARP_DROP:
            return None
        fell, blame = (
            f"Forecast grammaticality fell from {was:.0%} to {now:.0%}.",
            blame_of(self.team, self.marks),
        )
        old, chances = (pcfg_of(each.team.s1).probability for each in (before, self))
        changed = {blame.rules.of[p] for p, chance in chances.items() if chance > 2 * old.get(p, 0)}
        if rule := next((each for each in blame.suspects() if each in changed), None):
            file, line = blame.rules.places[rule][0]
            text = shortened(" ".join([rule.lhs, *rule.rhs]), 40)
            proof = shortened(" ".join(blame.proofs(rule)[0]))
            return f'{fell} {file}:{line} ({text}) did it. It says "{proof}"'
        if bad := self.samples.shortest(self.samples.bad):
            return f'{fell} S1 says "{shortened(" ".join(bad[0]))}"'
        return f"{fell} More samples never end: see Problems."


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
    trees = sampler_of(team.s1).draw(range(policy.SAMPLES), most_words=MAX_JUDGED_WORDS)
    test = score_team(team, [Sentence(words) for words in writer_of(team, referee).test_set])
    return Forecast(team, marks, referee, judge_trees(team, referee, marks, trees), test)


def require_forecast(team: Team, marks: Mapping[str, bool]) -> Forecast:
    if not (found := forecast(team, marks)):
        raise InputError(why_no_forecast(team))
    return found
