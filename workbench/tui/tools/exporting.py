"""Writing a folder to hand in."""

from contextlib import suppress

from workbench.export.graders import GRADERS, NLTK
from workbench.grammar.problem import InputError
from workbench.team.settings import SETTINGS_FILE, store_setting
from workbench.tui.screens.dialogs import Picker, View
from workbench.tui.tools.context import Context
from workbench.tui.tools.paths import free_folder
from workbench.tui.widgets.listing import Item

_ANY_GRADER, _STRICT = "other", "strict"
_FOR_HOMEWORK = {
    NLTK: "Not for the contest: a .pcfg file for NLTK",
    _STRICT: "Not for the contest: strict Chomsky normal form, for a CKY parser",
}


async def ask_for_grader(context: Context) -> str:
    """The one question of an export. The last answer comes first."""
    names = sorted(GRADERS, key=lambda name: name != context.team.layout.grader)
    described = {name: GRADERS[name].description for name in names}
    described[_ANY_GRADER] = "None of these, or not sure: plain rules, in the files that you have"
    described |= _FOR_HOMEWORK
    items = [Item(text, "plain", name, f"{name:10}", "symbol") for name, text in described.items()]
    return str(await context.ask(Picker("Export: which course's tools will read it?", items)))


async def write_export(context: Context, grader: str) -> list[str]:
    team = context.team
    out = free_folder(team.layout.root, "export")

    def work() -> list[str]:
        from workbench.export.folder import export_folder, export_for

        if grader in (*GRADERS, NLTK):
            return export_for(team, out, grader)
        return export_folder(team, out, "strict" if grader == _STRICT else "plain")

    report = await context.work("Exporting", work)
    if grader in GRADERS and grader != team.layout.grader:
        with suppress(InputError):  # The export is good even where the folder is read-only.
            store_setting(team.layout.root, "grader", grader)
            report.append(f"{SETTINGS_FILE} remembers {grader}, for the next export.")
    return [f"{'It is in' if grader in _FOR_HOMEWORK else 'Hand in'} the folder {out}", *report]


async def export(context: Context, grader: str | None = None) -> None:
    first, *report = await write_export(context, grader or await ask_for_grader(context))
    await context.ask(View[None]("Exported", [Item(first, "good"), Item(""), *map(Item, report)]))
