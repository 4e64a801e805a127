"""What a learning tool offers: new texts, and the figures to judge them by."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from workbench.analysis.scores import Scores, score_team
from workbench.coach.forecast import forecast
from workbench.edit.safety import Edit, Scope
from workbench.grammar.sentences import Sentence
from workbench.render.text import table_lines
from workbench.support.wording import bits
from workbench.team.folder import Team
from workbench.team.marks import read_marks

_CROSS_VALIDATED = (
    "Lower is better. The cross-validated figure is too hopeful, since your rules and weights have "
    "already seen these sentences. Trust its direction, and not its size."
)
_FORECAST = "Go by the forecast: it is an estimate, but on sentences that nothing here has seen."
NO_GAIN = "Nothing found does better in cross-validation, so no change is proposed."


class Figure(NamedTuple):
    """A cross-entropy that can be compared even where it is infinite: fewer failures come first."""

    failures: float
    bits_per_word: float
    """Over the sentences that parse."""

    @classmethod
    def of(cls, scores: Scores) -> "Figure":
        return cls(scores.failures, scores.cross_entropy_of_rest)

    def __str__(self) -> str:
        return (
            f"∞ (rest {bits(self.bits_per_word)})" if self.failures else bits(self.bits_per_word, 3)
        )


@dataclass(frozen=True)
class Proposal:
    """A learning tool's result, to accept or to leave."""

    title: str
    changes: Mapping[str, str] = field(default_factory=dict)
    """File name to new text. Empty where the tool has nothing to offer."""
    notes: Sequence[str] = ()
    figures: Sequence[tuple[str, str, str]] = ()
    """What is measured, its value before, and its value after."""
    plot: str = ""
    edit: Edit | None = None
    """The changes, once they have passed the check."""

    def report(self) -> list[str]:
        table = table_lines(["", ">before", ">after"], self.figures) if self.figures else []
        blocks = ["\n".join(table), *self.notes, self.plot]
        return "\n\n".join(filter(None, blocks)).splitlines()


def measured(
    team: Team,
    proposal: Proposal,
    scope: Scope,
    training: Sequence[Sentence] = (),
    cross_validated: tuple[Figure, Figure] | None = None,
    marks: Mapping[str, bool] | None = None,
) -> Proposal:
    """Check the new texts, and score them."""
    changes = {
        name: text for name, text in proposal.changes.items() if text != team.texts.get(name)
    }
    if not changes:
        return replace(proposal, changes={}, notes=[*proposal.notes, "There is nothing to change."])
    if cross_validated and cross_validated[1] > Figure(
        cross_validated[0].failures, cross_validated[0].bits_per_word + 1e-9
    ):
        notes = [f"{NO_GAIN} The cross-validated figure is {cross_validated[0]} bits/word."]
        return replace(proposal, changes={}, notes=notes)
    marks = read_marks(team.layout.root) if marks is None else marks
    edit = Edit(team, changes, {each.text: True for each in training} | dict(marks), scope)
    edit.require_harmless()
    teams = team, edit.after
    dev = [score_team(each) for each in teams]

    def row(label: str, figures: Sequence[Figure]) -> tuple[str, str, str]:
        return label, str(figures[0]), str(figures[1])

    rows = [("Dev sentences in S1", str(dev[0].covered), str(dev[1].covered))]
    rows.append(row("Dev bits/word", [*map(Figure.of, dev)]))
    old_forecast, new_forecast = (forecast(each, marks) for each in teams)
    notes = list(proposal.notes)
    if old_forecast and new_forecast:
        pairs = zip(old_forecast.rows(), new_forecast.rows(), strict=True)
        rows += [(f"Forecast: {old[0].lower()}", old[1], new[1]) for old, new in pairs]
        lengths = (f"{each.mean_length:.1f}" for each in (old_forecast, new_forecast))
        rows.append(("Words in a sample", next(lengths), next(lengths)))
        notes.insert(0, new_forecast.caveat or _FORECAST)
    elif cross_validated:
        rows.append(row("Cross-validated bits/word", cross_validated))
        notes.insert(0, _CROSS_VALIDATED)
    return replace(proposal, changes=changes, figures=rows, notes=notes, edit=edit)
