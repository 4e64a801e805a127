"""Bringing in a grammar that is in NLTK's notation."""

from workbench.grammar.nltk_detection import NLTK_NOTATION
from workbench.team.importing import import_nltk
from workbench.tui.screens.dialogs import Prompt, View
from workbench.tui.tools.context import Context
from workbench.tui.tools.paths import ask_for_new_folder, existing, typed_path
from workbench.tui.widgets.listing import Item


async def import_grammar(context: Context) -> None:
    team = context.team
    own = (str(team.layout.root / p.file) for p in team.errors if p.code == NLTK_NOTATION)
    prompt = Prompt("The .cfg or .pcfg file", "Type its path.", next(own, ""), check=existing)
    file, out = typed_path(await context.ask(prompt)), await ask_for_new_folder(context, "nltk")
    report = await context.work("Importing", lambda: import_nltk(file, out))
    next_step = Item(f"To open it, quit and run: cgw {out}", "good")
    await context.ask(View[None]("Imported", [*map(Item, report), Item(""), next_step]))
