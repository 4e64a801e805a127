"""What the ladder of help can do to the files: tags, a shape with blanks, a hint or a fix."""

from workbench.analysis.vocabulary import Vocabulary
from workbench.edit.patch import Patch
from workbench.grammar.notation import BLANK
from workbench.support.wording import listed
from workbench.tui.commands import first_key, save_or_undo
from workbench.tui.screens.dialogs import Picker, View, diff_entries
from workbench.tui.tools.context import Context
from workbench.tui.widgets.listing import Item


async def tag_groups(context: Context) -> None:
    team, groups = context.team, context.screen.page.tags
    changes = Patch(team).add_rules(Vocabulary(team).tag_rules(groups)).changes()
    await context.apply(context.plan(team, changes), reveal=False)
    named = (f"{tag} ({listed(map(' '.join, own), 3)})" for tag, own in groups.items())
    context.tell(
        f"Tagged in {listed(changes)}: {listed(named, 9)}. {first_key('words')} lists them all.",
        "good",
    )


async def write_rule(context: Context) -> None:
    """Goes to the line at fault, or to a new one with blanks."""
    page, team = context.screen.page, context.team
    if page.place:
        context.screen.jump(*page.place)
    elif page.example:
        ((file, text),) = page.example.changes(team).items()
        context.replace_texts(team, {file: text})
        context.screen.jump(file, team.texts[file].rstrip("\n").count("\n") + 2)
        context.screen.select_next_blank()
        context.tell(f"Type over each {BLANK}. Tab goes to the next.")


async def take_advice(context: Context) -> None:
    advice, session = context.screen.advice, context.session
    if advice and advice.trial.before.team is context.team:
        is_mended = bool(context.screen.page.culprit)
        await context.apply(advice.trial.edit, "fix" if advice.is_fix else "hint", advice.title)
        # Taking away a failed try leaves the way to the construction's own rules open.
        if (subject := session.subject.value) and (is_mended or not advice.is_fix):
            session.reviewing.forget_attempts(subject.words)
        context.tell(f"Changed {listed(advice.changes)}. {save_or_undo()}", "good")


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
