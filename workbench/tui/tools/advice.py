"""Taking, rejecting or looking through a hint or a fix."""

from workbench.support.wording import listed
from workbench.tui.commands import save_or_undo
from workbench.tui.screens.dialogs import Picker, View, diff_entries
from workbench.tui.tools.context import Context
from workbench.tui.widgets.listing import Item


async def take_advice(context: Context) -> None:
    advice = context.screen.advice
    if advice and advice.trial.before.team is context.team:
        await context.apply(advice.trial.edit)
        needs_more = not advice.is_fix and not advice.completes
        then = "The sentence needs more: here is the next hint." if needs_more else save_or_undo()
        context.tell(f"Changed {listed(advice.changes)}. {then}", "good")


async def reject_example(context: Context) -> None:
    advice = context.screen.advice
    examples = [" ".join(words) for words in advice.examples] if advice else []
    items = [Item(text, "plain", text) for text in examples]
    chosen = await context.ask(Picker("Which of the hint's sentences is not English?", items))
    if context.session.judgments.mark(chosen, False):
        context.tell("It has a thumbs-down now, and no hint will let it in.", "good")


async def advice_diff(context: Context) -> None:
    if advice := context.screen.advice:
        await context.ask(
            View[None](f"All that changes: {advice.title}", diff_entries(advice.diff()))
        )
