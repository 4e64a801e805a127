"""Writing a folder to hand in."""

from workbench.tui.tools.context import Context
from workbench.tui.tools.paths import ask_for_new_folder


async def export(context: Context) -> None:
    team, out = context.team, await ask_for_new_folder(context, "export")

    def work() -> list[str]:
        from workbench.export.folder import export_folder

        return export_folder(team, out)

    await context.choose(
        "\n\n".join([*await context.work("Exporting", work), "Hand in that folder."])
    )
