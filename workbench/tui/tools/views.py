"""Opens the help, the palette, the forecast, the marks and the chart, and acts on a choice."""

from workbench.analysis.cky import CkyTable, cky_table
from workbench.coach.lessons import Lesson, lessons
from workbench.tui.commands import key
from workbench.tui.screens.chart import ChartView
from workbench.tui.screens.dialogs import View
from workbench.tui.screens.help import HelpView, Palette
from workbench.tui.screens.marks import MarksView, SuspectLine
from workbench.tui.state.session import Subject
from workbench.tui.tools.context import Context
from workbench.tui.tools.teaching import show_lesson
from workbench.tui.widgets.listing import Item
from workbench.tui.widgets.teaching import with_terms

_THUMBS = "The 👍 figure is your own: it counts only the samples that you have judged."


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
    teaches = context.team.layout.help != "off"
    taught = [
        Item(x.title, "plain", x, f"{'Lesson':10}", "dim", wrap=False) for x in lessons() if teaches
    ]
    first = [item for item in items if item.value[1].common]
    chosen = await context.ask(Palette([*first, *taught], [*items, *taught]))
    if isinstance(chosen, Lesson):
        await show_lesson(context, chosen)
    else:
        await context.screen.run_command(*chosen)


async def forecast(context: Context) -> None:
    team, session = context.team, context.session
    marks, shown = session.judgments.marks.value, session.coaching.forecast.value

    def work() -> list[str]:
        from workbench.coach.forecast import require_forecast

        found = require_forecast(team, marks).since(shown.before if shown else None)
        return [*found.summary(), "", _THUMBS]

    lines = await context.work("Forecasting", work)
    await context.ask(
        View[None]("Forecast of the contest's three scores", with_terms([*map(Item, lines)]))
    )


async def marks(context: Context) -> None:
    judgments, study = context.session.judgments, context.session.coaching.study.value
    lines = context.team.lines
    suspects = [
        SuspectLine(
            file, lines[file].index(text) + 1, " ".join(text.partition("#")[0].split()[1:]), share
        )
        for (file, text), share in (study.blame if study else {}).items()
        if text in lines.get(file, ())
    ]
    chosen = await context.ask(MarksView(judgments, suspects))
    if isinstance(chosen, SuspectLine):
        context.screen.jump(chosen.file, chosen.line)
    else:
        context.session.select(Subject(tuple(chosen[1].split())))
        context.screen.action_pane("tree")


async def chart(context: Context) -> None:
    team, subject = context.team, context.session.subject.value
    if not (subject and subject.words):
        context.tell(
            f"First select a sentence ({key('pane-samples')} or {key('pane-dev')}).", "warn"
        )
        return

    def work() -> CkyTable:
        team.require_readable()
        return cky_table(team, subject.words, subject.symbol)

    phrase = await context.ask(ChartView(await context.work("Filling the chart", work)))
    context.session.select(Subject(phrase.tree.words(), symbol=phrase.symbol))
    context.screen.action_pane("tree")
