"""The rows of the Dev pane's checklist of constructions."""

from typing import TYPE_CHECKING

from workbench.tui.commands import key
from workbench.tui.state.session import Subject
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.styles import Role

if TYPE_CHECKING:
    from workbench.coach.practice import Progress

_BAR = 8


def _progress_item(each: "Progress") -> Item:
    filled = _BAR * each.covered // each.total
    role: Role = "good" if not each.missed else "warn" if each.covered else "dim"
    bad = f"{len(each.let_in)}/{each.bad_total}" if each.bad_total else "-"
    gain = f"+{each.gain:.0%}" if each.gain >= 0.005 else ""
    counts = f"{f'{each.covered}/{each.total}':>8}{bad:>7}{gain:>7}  "
    return Item(each.name, "plain", each.name, "━" * filled + "·" * (_BAR - filled) + counts, role)


def checklist_items(checklist: list["Progress"]) -> list[Item]:
    best = checklist[0]
    advice = f"Most recall to gain: {best.name}." if best.missed else "S1 covers them all."
    heading = Item(
        "Construction", "dim", None, f"{'Covered':>16}{'Bad in':>7}{'Recall':>7}  ", "dim"
    )
    return [Item(advice, "bold"), heading, *map(_progress_item, checklist)]


def construction_items(each: "Progress") -> list[Item]:
    missed = [Item(" ".join(w), "plain", Subject(w), "missed  ", "warn") for w in each.missed]
    let_in = [
        Item(" ".join(w), "plain", Subject(w, is_bad=True), "bad, in ", "bad") for w in each.let_in
    ]
    return [
        *(missed or [Item(f"S1 covers all of these. {key('dev-practice')} goes back.", "good")]),
        *let_in,
    ]
