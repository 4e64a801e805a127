"""Opens the help, the palette, the marks and the chart, and acts on what is chosen there."""

from typing import TYPE_CHECKING

from workbench.grammar.model import Rule
from workbench.tui.screens.chart import ChartView
from workbench.tui.screens.help import HelpView
from workbench.tui.screens.marks import MarksView
from workbench.tui.screens.palette import Palette
from workbench.tui.state.session import Subject
from workbench.tui.tools.context import Context
from workbench.tui.widgets.listing import Item

if TYPE_CHECKING:
    from workbench.analysis.parses import ChartEntry


async def show_help(context: Context) -> None:
    await context.ask(HelpView(context.screen.commands()))


async def palette(context: Context) -> None:
    usable = context.screen.commands(usable=True)
    commands = [(section, command) for section, own in usable.items() for command in own]
    commands.sort(key=lambda pair: bool(pair[1].keys))  # This is the only way to what has no key.
    items = [
        Item(
            c.title,
            "plain",
            (section, c),
            f"{c.key_names.partition(' or ')[0]:10}",
            "dim",
            wrap=False,
        )
        for section, c in commands
    ]
    await context.screen.run_command(*await context.ask(Palette(items)))


async def marks(context: Context) -> None:
    judgments = context.session.judgments
    review = judgments.review.value
    suspects = await context.work(
        "Checking the marks", lambda: review.thumbs.suspects[:5] if review else []
    )
    chosen = await context.ask(MarksView(judgments, suspects))
    if isinstance(chosen, Rule):
        context.screen.jump(chosen.file, chosen.line)
    else:
        context.session.select(Subject(tuple(chosen[1].split())))
        context.screen.action_pane("tree")


async def chart(context: Context) -> None:
    team, subject = context.team, context.session.subject.value
    if not (subject and subject.words):
        context.tell("First select a sentence (F3 or F4).", "warn")
        return

    def work() -> dict[tuple[int, int], list["ChartEntry"]]:
        from workbench.analysis.parses import PhraseChart

        team.require_readable()
        phrases = PhraseChart(team, subject.words)
        return {span: phrases.entries(*span) for span in phrases.spans()}

    phrase = await context.ask(
        ChartView(subject.words, await context.work("Filling the chart", work))
    )
    context.session.select(Subject(phrase.tree.words(), symbol=phrase.symbol))
    context.screen.action_pane("tree")
