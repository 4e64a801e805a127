"""The three questions of an export."""

from pathlib import Path
from typing import Any

from workbench.tui.screens.dialogs import Picker, Question
from workbench.tui.tools.base import Tools
from workbench.tui.widgets.listing import Item

_FORMS = {
    "plain": "for most graders: the original parse, and the Java one",
    "binary": "for pcfg_parse_gen.py: two symbols at most, whole-number weights",
    "cnf": "Chomsky normal form, for CYK homework",
}
_LAYOUTS = {
    "The same files and start symbol as this folder": (None, None),
    "Three files, starting from START": ("three", "START"),
    "Three files, starting from TOP": ("three", "TOP"),
    "Five files, with Top.gr and a vocabulary each for S1 and S2": ("five", "START"),
}


class Exporting(Tools):
    def export(self) -> None:
        team, chosen = self._editors.team(), list[Any]()

        def work(out: Path) -> list[str]:
            from workbench.export.folder import export_folder

            return export_folder(team, out, *chosen)

        def ask_layout(form: str) -> None:
            chosen.append(form)
            layouts = [Item(name, value=value) for name, value in _LAYOUTS.items()]
            self._open(
                Picker("Export: which files? If in doubt, choose the first", layouts), ask_folder
            )

        def ask_folder(layout: tuple[str | None, str | None]) -> None:
            chosen.extend(layout)
            self._ask_for_new_folder(
                "export", lambda out: self._run("Exporting", lambda: work(out), report)
            )

        def report(lines: list[str]) -> None:
            self._open(Question("\n\n".join([*lines, "Hand in that folder."]), "OK"))

        forms = [
            Item(text, value=form, lead=f"{form:8}", lead_role="symbol")
            for form, text in _FORMS.items()
        ]
        self._open(Picker("Export: which form? If in doubt, choose plain", forms), ask_layout)
