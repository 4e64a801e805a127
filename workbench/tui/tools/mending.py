"""One key for a problem whose mend is obvious."""

from workbench.tui.tools.context import Context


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
