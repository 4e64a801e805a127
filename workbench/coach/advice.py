"""A hint and a fix are one type: an edit, its reason, and its measured effect."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from workbench.coach import policy
from workbench.coach.trial import Trial
from workbench.edit.brief_diff import brief_diff
from workbench.edit.patch import Patch
from workbench.grammar.sentences import Words
from workbench.support.diffs import diff_texts
from workbench.support.wording import listed

_MOST_NAMED = 8
Kind = Literal["note", "figures", "added", "removed", "sentence"]
_KINDS: dict[str, Kind] = {"+": "added", "-": "removed"}
_GUESS = "A guess from the shape of your grammar. A thumbs-down on a bad example rejects it."
_NO_WORSE = " Most of its sentences are bad, as S1's others are: fix some bad samples soon."


@dataclass(frozen=True)
class Advice:
    """One thing that the team could do."""

    kind: str
    """`hint` or `guess`; or for a fix `remove`, `split` or `agree`."""
    title: str
    reason: str
    trial: Trial
    outcome: str
    """What it does for the sentence in hand."""
    examples: Sequence[Words] = ()
    """Sentences that S1 would start saying, or for a fix stop saying."""
    completes: bool = True
    likeness: float = 0.0
    """To the rules that the team has written."""

    @classmethod
    def hint(cls, title: str, reason: str, trial: Trial, words: Words) -> "Advice":
        completes = bool(trial.after.parsed([words])[0])
        reason += _NO_WORSE if trial.share_good < policy.MOSTLY else ""
        outcome = "makes it parse" if completes else "a first step"
        return cls(
            "hint", title, reason, trial, outcome, trial.new_sentences.typical(words), completes
        )

    @property
    def is_fix(self) -> bool:
        return self.kind not in ("hint", "guess")

    @property
    def changes(self) -> Mapping[str, str]:
        return self.trial.changes

    def as_guess(self) -> "Advice":
        return replace(self, kind="guess", reason=_GUESS)

    def diff(self) -> str:
        return diff_texts(self.trial.before.team.texts, self.changes)

    def _changes_in_brief(self) -> list[str]:
        """A new name is said once, so that the lines it touches do not crowd out the new ones."""
        team, renames = self.trial.before.team, self.trial.renames
        if self.is_fix or not renames:
            return brief_diff(self.diff(), fold_renames=self.is_fix)
        diff = diff_texts({**team.texts, **Patch(team).rename(renames).changes()}, self.changes)
        lines = brief_diff(diff, fold_renames=False)
        named = listed((f"{old} becomes {new}" for old, new in renames.items()), _MOST_NAMED)
        return [*lines, f"In every file, {named}."]

    def effects(self) -> list[str]:
        """On the dev sentences, and on the three forecasts."""
        before, trial = self.trial.before, self.trial
        gained, total = len(trial.gained(before.dev_missed)), len(before.dev)
        dev = f"{total - len(before.dev_missed) + gained}/{total}" + (
            f" ▲{gained}" if gained else ""
        )
        if not (new := trial.forecast) or not (old := before.forecast):
            return [f"Dev {dev}"]
        return [
            f"Dev {dev}",
            "forecast " + ", ".join(f"{x.brief}{x.change}" for x in new.since(old).rows()),
        ]

    def details(self) -> list[tuple[str, Kind]]:
        """All that the team should see before they take it."""
        changed = [(line, _KINDS.get(line[0], "note")) for line in self._changes_in_brief()]
        said = [f"  {' '.join(words)}" for words in self.examples]
        heading = "S1 would stop saying:" if self.is_fix else "S1 would also say:"
        return [
            (self.reason, "note"),
            (" │ ".join(self.effects()), "figures"),
            *changed,
            *(((heading, "note"),) if said else ()),
            *((line, "sentence") for line in said),
        ]

    def as_json(self) -> dict[str, Any]:
        before, trial = self.trial.before, self.trial
        new = (trial.team.s1.sources[production][0] for production in trial.new_rules)
        rules = [{"lhs": rule.lhs, "rhs": rule.rhs, "weight": rule.weight} for rule in new]
        return {
            "kind": self.kind,
            "title": self.title,
            "reason": self.reason,
            "completes": self.completes,
            "diff": self.diff(),
            "rules": rules,
            "gains": [*map(" ".join, trial.gained(before.dev_missed))],
            "lets_back": [*map(" ".join, trial.gained(before.to_keep_out))],
            "examples": [*map(" ".join, self.examples)],
            "forecast": trial.forecast.figures() if trial.forecast else None,
        }


def best_first(advice: Iterable[Advice]) -> list[Advice]:
    """By the sentences that each puts right, less those that it puts wrong. Then the shorter."""

    def rank(each: Advice) -> tuple[bool, float, int]:
        trial, (_, missed) = each.trial, each.trial.before.examples
        if each.is_fix:
            merit = math.log1p(len(trial.stopped)) - math.log1p(len(trial.lost(trial.before.good)))
        else:
            merit = math.log1p(len(trial.gained(missed))) + policy.LIKENESS * each.likeness
            merit += policy.PRECISION * trial.share_good
        return not each.completes, -merit, trial.lines_added

    return sorted(advice, key=rank)


def advice_lines(advice: Sequence[Advice]) -> list[str]:
    lines = []
    for number, each in enumerate(advice, 1):
        lines += ["", f"{number}. {each.title}  ({each.outcome})"]
        lines += [f"   {line}" for line, _ in each.details()]
    return lines
