"""Opens the whole review, and the lessons."""

from workbench.coach.lessons import Lesson, lesson_on
from workbench.tui.screens.dialogs import View
from workbench.tui.screens.review import ReviewView
from workbench.tui.state.session import Subject
from workbench.tui.tools.context import Context
from workbench.tui.widgets.teaching import lesson_items


async def show_lesson(context: Context, lesson: Lesson | None) -> None:
    context.team.require_help()
    if lesson:
        await context.ask(View[None](lesson.title, lesson_items(lesson.in_words_of(context.team))))
    else:
        context.tell("No lesson is about this one.")


async def lesson(context: Context) -> None:
    await show_lesson(context, context.screen.page.lesson)


async def problem_lesson(context: Context) -> None:
    problem = context.screen.problem
    await show_lesson(context, lesson_on(problem.code if problem else None))


async def review(context: Context) -> None:
    session = context.session
    context.team.require_readable()
    if not (found := await context.work("Reviewing", session.reviewing.work(context.team))):
        context.tell("There is no edit to review yet. Type a rule in the editor.")
        return
    teaches = context.team.layout.help != "off"
    near = cursor[:2] if (cursor := context.screen.cursor) else ("", 0)
    chosen = await context.ask(ReviewView(found, near, session.judgments, teaches=teaches))
    if isinstance(chosen, Lesson):
        await show_lesson(context, chosen)
    elif isinstance(chosen, str):
        session.select(Subject(tuple(chosen.split())))
        context.screen.action_pane("tree")
    else:
        context.screen.jump(*chosen)
