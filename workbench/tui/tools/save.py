"""Saving, quitting, and the questions that come up when two versions of a text meet."""

from collections.abc import Collection

from workbench.support.errors import InputError
from workbench.support.wording import listed
from workbench.team.merge import Clash, Side
from workbench.tui.commands import key
from workbench.tui.screens.dialogs import SIDES, ClashQuestion
from workbench.tui.state.signals import Signal
from workbench.tui.tools.context import Abandoned, Context


async def save(context: Context) -> None:
    context.tell("")
    if not await save_changes(context) and not context.session.notices.value:
        current = context.session.results.is_current
        context.tell(
            "Everything is saved." if current else "Everything is saved. Scoring it again."
        )


async def save_changes(
    context: Context, note: str = "", only: Collection[str] | None = None
) -> list[str]:
    await settle_clashes(context)
    try:
        return context.session.save(note, only)
    except InputError as error:
        raise InputError(f"{error} Your text is still in the editor.") from None


async def settle_clashes(context: Context) -> None:
    session = context.session
    session.reload()
    while session.clashes.value:
        try:
            session.resolve(await _which_side(context, session.clashes))
        except Abandoned:
            context.tell(
                f"The clash is still there, so nothing is saved. {key('save')} asks again.", "warn"
            )
            raise
        session.reload()


async def _which_side(context: Context, clashes: Signal[dict[str, list[Clash]]]) -> Side:
    return SIDES[await context.ask(ClashQuestion(clashes))]


async def quit_app(context: Context) -> None:
    if unsaved := context.session.buffers.unsaved:
        message = f"There is unsaved text in {listed(unsaved)}."
        choice = await context.choose(message, "Save and quit", "Quit without saving", "Stay")
        if choice == 0:
            await save_changes(context)
        elif choice == 1:
            context.session.discard_unsaved()
        else:
            return
    context.app.exit()


async def recover_drafts(context: Context) -> None:
    """What a crash left is merged with whatever has been saved since."""
    buffers = context.session.buffers
    for path, drafts in buffers.recorder.drafts.abandoned():
        texts, clashes = buffers.recovered(drafts, "both")
        if texts or clashes:
            names = listed({**texts, **clashes})
            message = f"cgw stopped with unsaved text in {names}. Bring it back?"
            if await context.choose(message, "Bring it back", "Put it in History") == 0:
                context.session.reload()
                clashes = buffers.recovered(drafts, "both")[1]
                side = await _which_side(context, Signal(clashes)) if clashes else "both"
                context.session.edit(buffers.recovered(drafts, side)[0])
                context.tell(
                    f"It is back, along with anything saved since. {key('save')} saves.", "good"
                )
        buffers.retire_draft(path, drafts)
