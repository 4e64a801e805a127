"""Exporting a folder or a tree."""

import os
from contextlib import suppress
from itertools import count

from workbench.export.folder import export_folder, export_for
from workbench.export.graders import GRADERS, NLTK
from workbench.render.dependencies import conllu
from workbench.render.latex import latex
from workbench.render.svg import svg
from workbench.support.errors import InputError
from workbench.support.files import create_folder
from workbench.team.settings import SETTINGS_FILE, store_setting
from workbench.tui.commands import key
from workbench.tui.screens.dialogs import Picker, Prompt, View
from workbench.tui.tools.context import Context
from workbench.tui.tools.paths import free_folder, typed_path
from workbench.tui.widgets.listing import Item

_ANY_GRADER, _STRICT = "other", "strict"
_FOR_HOMEWORK = {
    NLTK: "Not for the contest: a .pcfg file for NLTK",
    _STRICT: "Not for the contest: strict Chomsky normal form, for a CKY parser",
}


async def ask_for_grader(context: Context) -> str:
    """The one question of an export. The last answer comes first."""
    names = sorted(GRADERS, key=lambda name: name != context.team.layout.grader)
    described = {name: GRADERS[name].description for name in names}
    described[_ANY_GRADER] = "None of these, or not sure: plain rules, in the files that you have"
    described |= _FOR_HOMEWORK
    items = [Item(text, "plain", name, f"{name:10}", "symbol") for name, text in described.items()]
    return str(await context.ask(Picker("Export: which course's tools will read it?", items)))


async def write_export(context: Context, grader: str) -> list[str]:
    team = context.team
    out = free_folder(team.layout.root, "export")

    def work() -> list[str]:
        if grader in (*GRADERS, NLTK):
            return export_for(team, out, grader)
        return export_folder(team, out, "strict" if grader == _STRICT else "plain")

    report = await context.work("Exporting", work)
    if grader in GRADERS and grader != team.layout.grader:
        with suppress(InputError):  # The export is good even where the folder is read-only.
            store_setting(team.layout.root, "grader", grader)
            report.append(f"{SETTINGS_FILE} remembers {grader}, for the next export.")
    return [f"{'It is in' if grader in _FOR_HOMEWORK else 'Hand in'} the folder {out}", *report]


async def export(context: Context, grader: str | None = None, *notes: str) -> None:
    first, *report = await write_export(context, grader or await ask_for_grader(context))
    good = [Item(line, "good") for line in (first, *notes)]
    await context.ask(View[None]("Exported", [*good, Item(""), *map(Item, report)]))


async def save_tree(context: Context) -> None:
    if not (tree := context.screen.drawn_tree):
        context.tell(
            f"First select a sentence that has a tree ({key('pane-samples')} or "
            f"{key('pane-dev')}).",
            "warn",
        )
        return
    heads, root = context.team.head_rules.heads(tree), context.team.layout.root
    formats = [
        ("SVG", "A picture, for a document or a web page", "svg", svg([tree])),
        ("LaTeX", "For the forest package", "tex", latex(tree)),
        ("SVG", "With a heavy line to each head", "svg", svg([tree], heads.marked)),
        ("LaTeX", "With a heavy line to each head", "tex", latex(tree, heads.marked)),
        ("CoNLL-U", "The dependencies", "conllu", conllu(tree.words(), heads.dependencies)),
        ("Penn", "Brackets on one line", "tree", tree.penn() + "\n"),
    ]
    items = [Item(use, "plain", file, f"{name:10}", "symbol") for name, use, *file in formats]
    ending, text = await context.ask(Picker("Save this tree as", items))

    def unused(typed: str) -> str:
        if os.path.lexists(path := root / typed_path(typed)):
            raise InputError(
                f"There is a {path} already, and cgw never overwrites. Rename this one."
            )
        return f"The file will be {path.absolute()}"

    names = (f"tree-{number}.{ending}" for number in count(1))
    free = next(name for name in names if not os.path.lexists(root / name))
    path = root / typed_path(await context.ask(Prompt("Name the file", value=free, check=unused)))
    create_folder(path.parent, {path.name: text})
    context.tell(f"Saved the tree as {path}", "good")
