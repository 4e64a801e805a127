"""The forecast, with what to practise."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from workbench.grammar.problem import InputError
from workbench.grammar.tables import table_lines
from workbench.team.folder import Team
from workbench.team.history import History

if TYPE_CHECKING:
    from workbench.coach.forecast import Forecast as Estimates
    from workbench.coach.practice import Progress

_SHOWN = 5


@dataclass(frozen=True, repr=False)
class Forecast:
    """The contest's three scores as the referee expects them. Shares run from 0 to 1."""

    now: "Estimates"
    before: "Estimates | None"
    """Of the last save that differs."""
    constructions: list["Progress"]
    """Most to gain first."""

    @property
    def grammaticality(self) -> float | None:
        return self.now.grammaticality

    @property
    def recall(self) -> float | None:
        return self.now.recall

    @property
    def cross_entropy(self) -> float:
        return self.now.cross_entropy

    @property
    def cross_entropy_of_parsed(self) -> float:
        return self.now.cross_entropy_of_parsed

    @property
    def practice(self) -> list[str]:
        """Sentences that S1 misses, most useful first."""
        return list(dict.fromkeys(" ".join(w) for each in self.constructions for w in each.missed))

    @property
    def drop(self) -> str | None:
        """The line at fault, if grammaticality has fallen sharply."""
        return (self.now.cause_of_drop(self.before) or None) if self.before else None

    def lines(self) -> list[str]:
        from workbench.coach.forecast import explanation

        scores = table_lines(
            ["Forecast", ">", "Since the last save" if self.before else ""],
            (row[:3] for row in self.now.rows(self.before)),
        )
        checklist = table_lines(
            ["Construction", ">Covered", ">Bad let in", ">Recall to gain"],
            (
                [
                    c.name,
                    f"{c.covered}/{c.total}",
                    f"{len(c.let_in)}/{c.bad_total}",
                    f"{c.gain:.0%}",
                ]
                for c in self.constructions
            ),
        )
        lines = [*scores, "", *filter(None, [self.drop]), *explanation(self.now), "", *checklist]
        if self.practice:
            lines += ["", f"Most to gain: {self.constructions[0].name}. Try these with cgw why:"]
        return [*lines, *(f"  {text}" for text in self.practice[:_SHOWN])]

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def as_json(self) -> dict[str, Any]:
        return self.now.as_json() | {
            "before": self.before.figures() if self.before else None,
            "drop": self.drop,
            "constructions": [*map(_as_json, self.constructions)],
            "practice": self.practice,
        }


def forecast_for(team: Team, marks: Mapping[str, bool], *, has_history: bool) -> Forecast:
    from workbench.coach.forecast import forecast, why_no_forecast
    from workbench.coach.practice import checklist

    if not (now := forecast(team, marks)):
        raise InputError(why_no_forecast(team))
    earlier = _last_other_save(team) if has_history else None
    return Forecast(now, forecast(earlier, marks) if earlier else None, checklist(team))


def _last_other_save(team: Team) -> Team | None:
    history, names = History(team.layout.root), team.layout.grammar_files
    for version in reversed(history.versions()):
        texts = history.texts(version)
        earlier = team.edited({name: texts.get(name, "") for name in names})
        if earlier.texts != team.texts and "unsaved" not in version.note and not earlier.errors:
            return earlier
    return None


def _as_json(each: "Progress") -> dict[str, object]:
    return {
        "name": each.name,
        "covered": each.covered,
        "total": each.total,
        "bad_accepted": len(each.let_in),
        "bad_total": each.bad_total,
        "recall_to_gain": each.gain,
    }
