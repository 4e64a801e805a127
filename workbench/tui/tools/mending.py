"""One key for a problem whose mend is obvious."""

from workbench.grammar.problem import InputError
from workbench.grammar.writing import edited_texts
from workbench.team.files import rename_file
from workbench.team.settings import store_setting
from workbench.tui.screens.dialogs import Picker
from workbench.tui.tools.context import Context
from workbench.tui.widgets.listing import Item


async def mend(context: Context) -> None:
    """The selected problem."""
    session, problem, team = context.session, context.screen.problem, context.team
    checked, root = session.results.checked.value, session.buffers.root
    if not checked or checked.team is not team:
        context.tell("The problems are being checked again. Try once more in a moment.", "warn")
    elif not problem or not problem.mend:
        context.tell("This one has no obvious mend. Enter goes to its line.", "warn")
    elif problem.mend.lines:
        context.edit(team, edited_texts(team.texts, problem.mend.lines))
        context.tell("Mended. Ctrl+S saves; Ctrl+Z undoes it.", "good")
    elif new_name := problem.mend.rename_to:
        if problem.file in session.buffers.unsaved:
            raise InputError(f"{problem.file} has unsaved text. Save it first, with Ctrl+S.")
        rename_file(root, problem.file, new_name)
        session.reload()
        context.tell(f"{problem.file} is now called {new_name}.", "good")
    elif problem.code == "start-symbol":
        symbols = [Item(symbol, "symbol", symbol) for symbol in team.possible_starts]
        store_setting(
            root, "start", await context.ask(Picker("Which symbol is a whole sentence?", symbols))
        )
        session.reload()
    else:
        await repair_backoff(context)


async def repair_backoff(context: Context) -> None:
    team = context.team

    def work() -> dict[str, str]:
        from workbench.learn.repair import repair_changes

        return repair_changes(team)

    if changes := await context.work("Repairing S2", work):
        context.edit(team, changes)
        context.tell("S2 now lists every allowed word as a last resort. Ctrl+S saves it.", "good")
    else:
        context.tell("S2 needs no repair: it accepts every string that was tried.", "good")
