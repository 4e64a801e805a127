"""Browsing the history, and going back to a version."""

from workbench.grammar.wording import counted, listed
from workbench.team.files import diff_texts
from workbench.team.history import Version
from workbench.team.restoring import restoration
from workbench.tui.screens.history import HistoryView
from workbench.tui.screens.proposal import ProposalView
from workbench.tui.tools.context import Context
from workbench.tui.tools.saving import save_changes, settle_clashes


async def history(context: Context) -> None:
    buffers = context.session.buffers
    recorder = buffers.recorder

    def read() -> list[Version]:
        recorder.flush()
        return recorder.history.versions()

    versions = await context.work("Reading the history", read)
    number = await context.ask(HistoryView(recorder.history, versions))
    await settle_clashes(context)
    team, title = context.team, f"version {number + 1}"
    plan = restoration(buffers, recorder.history.texts(versions[number]))
    changes = plan.keeping_newer
    if plan.exact != changes:
        sentences = [counted(plan.newer_sentences, "dev sentence")] if plan.newer_sentences else []
        message = f"Since {title} you have added {listed([*plan.newer_files, *sentences])}."
        if await context.choose(message, "Keep what was added", "Take that away too"):
            changes = plan.exact
    summary = f"Restoring changes {listed(changes)}. What you have now stays in History."
    report = [summary if changes else "That is what you have now, so there is nothing to restore."]
    await context.ask(ProposalView(f"Restore {title}", report, diff_texts(team.texts, changes)))
    buffers.shelve("unsaved, before restoring")
    context.edit(team, changes)
    await save_changes(context, f"restored {title}")
    context.tell(f"Restored {title}. Ctrl+Z takes that back.", "good")
