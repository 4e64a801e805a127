"""One key for a problem whose mend is obvious."""

from workbench.edit.mends import mending
from workbench.learn.backoff import repair_changes
from workbench.support.errors import InputError
from workbench.support.files import rename_file
from workbench.support.wording import listed
from workbench.team.settings import SETTINGS_FILE, store_setting
from workbench.tui.commands import key, save_or_undo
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
        context.tell(
            f"This one has no obvious mend. {key('problems-choose')} goes to its line.", "warn"
        )
    elif new_name := problem.mend.rename_to:
        if problem.file in session.buffers.unsaved:
            raise InputError(f"{problem.file} has unsaved text. Save it first, with {key('save')}.")
        await context.check(mending(team, problem, session.judgments.marks.value))
        rename_file(root, problem.file, new_name)
        session.reload()
        context.tell(f"{problem.file} is now called {new_name}.", "good")
    elif problem.mend.lines or problem.mend.tag:
        edit = mending(team, problem, session.judgments.marks.value)
        await context.apply(edit, reveal=not problem.mend.tag)  # They will go on with their rule.
        context.tell(f"Mended {listed(edit.changes)}. {save_or_undo()}", "good")
    elif problem.code == "start-symbol":
        symbols = [Item(symbol, "symbol", symbol) for symbol in team.possible_starts]
        start = await context.ask(Picker("Which symbol is a whole sentence?", symbols))
        store_setting(root, "start", start)
        session.reload()
        context.tell(f"{SETTINGS_FILE} now says that sentences start at {start}.", "good")
    else:
        await repair_backoff(context)


async def repair_backoff(context: Context) -> None:
    team = context.team

    def work() -> dict[str, str]:
        return repair_changes(team)

    if changes := await context.work("Repairing S2", work):
        await context.apply(context.plan(team, changes, "nothing"))
        done = f"Changed {listed(changes)}: S2 now lists every allowed word as a last resort."
        context.tell(f"{done} {save_or_undo()}", "good")
    else:
        context.tell("S2 needs no repair: it accepts every string that was tried.", "good")
