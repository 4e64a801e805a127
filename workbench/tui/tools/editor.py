"""The editor's commands: moving about, renaming, sampling a rule, and the user's own editor."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from itertools import islice

from textual.app import SuspendNotSupported

from workbench.analysis.lines import Mention, mentions, shares_of_line
from workbench.analysis.samples import Sample, samples_from, samples_using
from workbench.edit.patch import Patch
from workbench.grammar.model import show_production
from workbench.grammar.parameters import base_name
from workbench.support.errors import InputError
from workbench.support.wording import counted
from workbench.tui.commands import key, save_or_undo
from workbench.tui.screens.dialogs import Picker, Prompt
from workbench.tui.state.samples import SampleList
from workbench.tui.tools.context import Abandoned, Context, Cursor
from workbench.tui.widgets.listing import Item

_MOST_FOUND = 2_000


def _cursor_on_rule(context: Context) -> tuple[Cursor, str]:
    cursor = context.screen.cursor
    if not cursor or cursor.symbol is None:
        context.tell("First put the editor's cursor on a rule.", "warn")
        raise Abandoned
    return cursor, cursor.symbol


async def _pick_a_place(context: Context, title: str, places: Iterable[Mention]) -> None:
    lines = context.team.lines
    items = [
        Item(
            lines[file][line - 1].strip(),
            "plain",
            (file, line, column),
            f"{file}:{line}  ",
            "dim",
            wrap=False,
        )
        for file, line, column, *_ in islice(places, _MOST_FOUND)
    ]
    if items:
        context.screen.jump(*await context.ask(Picker(title, items)))
    else:
        context.tell(f"{title}: none.", "warn")


async def definition(context: Context) -> None:
    cursor, symbol = _cursor_on_rule(context)
    rules = [use for use in mentions(context.team, [symbol]) if use.defines]
    on_left = any(u[:2] == cursor[:2] and cursor.column <= u.column + len(symbol) for u in rules)
    if rules and not on_left:
        context.screen.jump(*rules[0][:3])
    else:
        await uses(context)


async def uses(context: Context) -> None:
    _, symbol = _cursor_on_rule(context)
    found = (use for use in mentions(context.team, [symbol]) if not use.defines)
    await _pick_a_place(context, f"Uses of {symbol}", found)


async def find(context: Context) -> None:
    wanted, cursor = await context.ask(Prompt("Find text in all files")), context.screen.cursor
    names = sorted(
        context.session.buffers.names, key=lambda name: not cursor or name != cursor.file
    )
    places = (
        Mention(name, number, line.lower().index(wanted.lower()), wanted, False)
        for name in names
        for number, line in enumerate(context.team.lines.get(name, ()), 1)
        if wanted.lower() in line.lower()
    )
    await _pick_a_place(context, f'Lines with "{wanted}"', places)


async def go_to_line(context: Context) -> None:
    def number(typed: str) -> str:
        if not (typed.isdecimal() and len(typed) < 10):
            raise InputError("Type a line number, such as 12.")
        return ""

    line = int(await context.ask(Prompt("Go to line", check=number)))
    if cursor := context.screen.cursor:
        context.screen.jump(cursor.file, line)


async def rename(context: Context) -> None:
    (_, symbol), team = _cursor_on_rule(context), context.team

    def renamed(new: str) -> dict[str, str]:
        return Patch(team).rename_symbol(symbol, new).changes()

    def preview(new: str) -> str:
        return f"This changes {counted(len(renamed(new)), 'file')}."

    new = await context.ask(Prompt(f"Rename {symbol} to", check=preview))
    await context.apply(context.plan(team, renamed(new)))
    context.tell(f"Renamed {symbol} to {new}. {save_or_undo()}")


async def expansion(context: Context) -> None:
    cursor, _ = _cursor_on_rule(context)
    shares = shares_of_line(context.team, cursor.file, cursor.line)
    items = [
        Item(show_production(rule.production), "plain", True, f"{share:6.1%}  ", "number")
        for rule, share in shares[:_MOST_FOUND]
    ]
    title = f"This line gives {counted(len(shares), 'rule')}, with these probabilities"
    await context.ask(Picker(title, items))


async def sample_rule(context: Context) -> None:
    (cursor, _), team = _cursor_on_rule(context), context.team

    def source(first: int) -> Iterator[Sample]:
        team.require_readable()
        rules = team.s1.by_line.get((cursor.file, cursor.line), ())
        if team.s1.reachable().isdisjoint(rule.lhs for rule in rules):
            raise InputError("No sentence of S1 can use this rule: nothing leads to it.")
        return samples_using(team.s1, [rule.production for rule in rules], first)

    title = f"Not scored: samples using {cursor.file}:{cursor.line}"
    context.session.sampling.show_other(SampleList(title, source))


async def sample_symbol(context: Context) -> None:
    (_, written), team = _cursor_on_rule(context), context.team
    instances = (s for s in team.s1.by_lhs if "?" in written and base_name(s) == base_name(written))
    symbol = written if written in team.s1.by_lhs else next(instances, written)

    def source(first: int) -> Iterator[Sample]:
        team.require_readable()
        return samples_from(team.s1, symbol, first)

    title = f"Not scored: samples of {symbol}"
    context.session.sampling.show_other(SampleList(title, source, phrases=True))


def editor_command(setting: str, *, windows: bool = os.name == "nt") -> list[str]:
    """On Windows a backslash is no escape, and a program such as `code` is really code.cmd."""
    program, *arguments = shlex.split(setting.replace("\\", "\\\\") if windows else setting) or [""]
    whole = shutil.which(setting)  # A path with a space in it, and no quotes.
    return [whole] if whole else [shutil.which(program) or program, *arguments]


async def open_in_editor(context: Context) -> None:
    setting, cursor = os.environ.get("VISUAL") or os.environ.get("EDITOR"), context.screen.cursor
    if not setting or not cursor:
        advice = "You can open the file in any editor: cgw takes in what you save there."
        context.tell(f"EDITOR is not set. {advice}", "warn")
    elif cursor.file in context.session.buffers.unsaved:
        context.tell(
            f"Save first ({key('save')}), so that the other editor sees your text.", "warn"
        )
    else:
        path = (context.session.buffers.root / cursor.file).absolute()
        try:
            arguments = [*editor_command(setting), str(path)]
            with context.app.suspend():
                failure = _run(arguments)
        except (SuspendNotSupported, ValueError) as error:
            failure = str(error)
        if failure:
            context.tell(f"Cannot run {setting}: {failure}. Check EDITOR.", "bad")


def _run(arguments: list[str]) -> str:
    """An exception that left `suspend` would leave the app suspended."""
    try:
        subprocess.run(arguments, check=False)
    except OSError as error:
        return error.strerror or "it failed"
    return ""
