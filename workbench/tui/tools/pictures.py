"""Saving the tree that is shown, for a report."""

import os
from itertools import count

from workbench.grammar.conllu import conllu
from workbench.grammar.latex import latex
from workbench.grammar.problem import InputError
from workbench.grammar.svg import svg
from workbench.team.files import create_folder
from workbench.tui.commands import key
from workbench.tui.screens.dialogs import Picker, Prompt
from workbench.tui.tools.context import Context
from workbench.tui.tools.paths import typed_path
from workbench.tui.widgets.listing import Item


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
