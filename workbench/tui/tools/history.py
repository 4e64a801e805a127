"""Browsing the history, and going back to a version."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from workbench.coach.review import Review
from workbench.coach.trial import Situation
from workbench.support.diffs import diff_texts
from workbench.support.errors import InputError
from workbench.support.wording import counted, listed
from workbench.team.buffers import restoration
from workbench.team.folder import Team
from workbench.team.history import History, Version, as_it_was
from workbench.team.marks import Marks
from workbench.tui.commands import key
from workbench.tui.screens.dialogs import ProposalView
from workbench.tui.screens.history import HistoryView
from workbench.tui.tools.context import Context
from workbench.tui.tools.save import save_changes, settle_clashes
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.teaching import remark_item


def _change(history: History, before: Version | None, after: Version) -> str:
    """As in: S1.gr +2 -1, VP Verb PP"""
    if not before:
        return ""
    names = [
        n for n in {**after.files, **before.files} if after.files.get(n) != before.files.get(n)
    ]
    try:
        old, new = (
            history.texts(replace(v, files={n: v.files[n] for n in names if n in v.files}))
            for v in (before, after)
        )
    except InputError:
        return listed(names)
    counts, examples = list[str](), list[str]()
    for name in names:
        was, now = (
            Counter(" ".join(line.split()) for line in texts.get(name, "").split("\n"))
            for texts in (old, new)
        )
        added, removed = now - was, was - now
        counts.append(f"{name} +{added.total()} -{removed.total()}")
        examples += filter(None, (line.lstrip("# ") for line in added or removed))
    return ", ".join([*counts, *examples[:1]])


def _review(team: Team, marks: Marks, texts: Sequence[Mapping[str, str]]) -> list[Item]:
    """Of one save against the one before."""
    old, new = (as_it_was(team, each) for each in texts)
    if old.errors or new.errors:
        return [Item("This save or the one before has a broken line, so it has no review.", "dim")]
    return [*map(remark_item, Review(Situation(old, marks), Situation(new, marks)).remarks)]


async def history(context: Context) -> None:
    buffers = context.session.buffers
    recorder = buffers.recorder

    def read() -> tuple[list[Version], list[str]]:
        recorder.flush()
        versions = recorder.history.versions()
        return versions, [*map(partial(_change, recorder.history), [None, *versions], versions)]

    def review(texts: Sequence[Mapping[str, str]], show: Callable[[list[Item]], None]) -> None:
        work = partial(_review, context.team, context.session.judgments.marks.value, texts)
        context.session.jobs.start("review a save", work, show, lambda _: None)

    versions, summaries = await context.work("Reading the history", read)
    number = await context.ask(HistoryView(recorder.history, versions, summaries, review))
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
    context.replace_texts(team, changes, "outside")  # Only lines from before the record are new.
    await save_changes(context, f"restored {title}")
    context.tell(f"Restored {title}. {key('undo')} takes that back.", "good")
