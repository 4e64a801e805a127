"""The dialogs that all tools share. Esc leaves one without doing anything."""

from asyncio import Future
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Button, Footer, Input, ProgressBar

from workbench.support.errors import InputError
from workbench.support.wording import counted, listed, printable, shortened
from workbench.team.merge import Clash, Side
from workbench.tui.state.jobs import Jobs
from workbench.tui.state.signals import Signal
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.teaching import with_terms
from workbench.tui.widgets.text import Line, Role, plain

Result = TypeVar("Result")
SIDES: tuple[Side, ...] = ("both", "mine", "theirs")
_MOST_LINES = 2
_ROLES: dict[str, Role] = {"+": "good", "-": "bad", "@": "dim"}
_LONG_DIFF = 120


class Dialog(ModalScreen[Result | None]):
    """Gives a result, or None for Esc."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Close")]

    def finish(self, result: Result | None) -> None:
        """A key that was typed ahead may arrive after the dialog has gone."""
        if self.is_active:
            self.dismiss(result)

    def action_close(self) -> None:
        self.finish(None)


class Question(Dialog[int]):
    """Gives the index of the button that was chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,up", "app.focus_previous", show=False),
        Binding("right,down", "app.focus_next", show=False),
    ]

    def __init__(self, message: str, *choices: str) -> None:
        super().__init__()
        self.message, self._choices = Line(message), choices

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield self.message
            yield Horizontal(*(Button(plain(each), compact=True) for each in self._choices))
            yield Line("Arrows choose, Enter confirms, Esc goes back.", classes="hint")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.finish(list(self.query(Button)).index(event.button))


class Prompt(Dialog[str]):
    """`check` describes what was typed, or refuses it by raising InputError."""

    def __init__(
        self,
        question: str,
        hint: str = "",
        value: str = "",
        check: Callable[[str], str] = lambda _: "",
        *,
        optional: bool = False,
        selected: bool = True,
    ) -> None:
        super().__init__()
        self._question, self._hint, self._check, self._optional = question, hint, check, optional
        self._input = Input(printable(value), compact=True, select_on_focus=selected)
        self._note = Line(hint, classes="hint")

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield from (Line(self._question, classes="question"), self._input, self._note)
            yield Line("Enter confirms, Esc goes back.", classes="hint")

    def _accepts(self, typed: str) -> bool:
        try:
            note = self._check(typed)[:400] if typed else ""
        except InputError as error:
            self._note.show((str(error)[:400], "warn"))
            return False
        self._note.show((note, "plain") if note else (self._hint, "dim"))
        return bool(typed) or self._optional

    def on_input_changed(self, event: Input.Changed) -> None:
        if printable(event.value) != event.value:
            self._input.value = printable(event.value)
        self._accepts(event.value.strip())

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self._accepts(event.value.strip()):
            self.finish(event.value.strip())


class View(Dialog[Result]):
    """Fills the screen with a heading, a list and a footer."""

    def __init__(self, heading: str, entries: Sequence[Item] = ()) -> None:
        super().__init__()
        self.heading, self.listing = Line(f" {heading}", classes="heading"), Listing()
        self.listing.show(entries)

    def compose(self) -> ComposeResult:
        yield from (self.heading, self.listing, Footer(compact=True))

    def action_choose(self) -> None:
        if self.listing.value is not None:
            self.finish(self.listing.value)

    def on_listing_double_clicked(self) -> None:
        self.action_choose()


class Picker(View[Any]):
    """Gives the value of the entry that was chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", "Choose")]


class Working(Dialog[bool]):
    """Shows a tool's progress until its outcome is there. Esc cancels."""

    AUTO_FOCUS = ""  # So that an Enter that was typed ahead does not press Cancel.

    def __init__(self, jobs: Jobs, title: str, outcome: Future[Any]) -> None:
        super().__init__()
        self._jobs, self._title, self._outcome = jobs, title, outcome
        self._step, self._bar = Line(), ProgressBar(show_eta=False)

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield from (Line(self._title, classes="question"), self._step, self._bar)
            yield Horizontal(Button("Cancel (Esc)", compact=True))

    def on_mount(self) -> None:
        self._outcome.add_done_callback(lambda _: self.call_later(self._tick))
        self.set_interval(0.2, self._tick)

    def _tick(self) -> None:
        if self._outcome.done():  # Another screen may have come on top, so this is tried again.
            self.finish(True)
        elif job := self._jobs.running.get("tool"):
            self._step.show((job.step or "Working…", "dim"))
            self._bar.update(total=job.total or None, progress=job.done)

    def on_button_pressed(self) -> None:
        self.action_close()


def _message(clashes: Mapping[str, Sequence[Clash]]) -> str:
    first, *others = (clash for own in clashes.values() for clash in own)
    lines = [f"You and someone outside this window changed the same line of {listed(clashes)}.", ""]
    for label, own in (("Mine:", first.mine), ("Theirs:", first.theirs)):
        shown = [shortened(" ".join(line.split()), 45) for line in own[:_MOST_LINES]]
        more = " …" if own[_MOST_LINES:] else ""
        lines.append(f"{label:8}" + f"\n{'':8}".join(shown or ["(deleted)"]) + more)
    also = (
        f"This also settles {counted(len(others), 'more clash', 'more clashes')}. "
        if others
        else ""
    )
    return "\n".join([*lines, "", f"{also}Every other change is kept, and History has both texts."])


class ClashQuestion(Question):
    """Gives an index into SIDES. It stays about the newest text, however often that changes."""

    def __init__(self, clashes: Signal[dict[str, list[Clash]]]) -> None:
        super().__init__(_message(clashes.value), "Keep both", "Keep mine", "Take theirs")
        self._clashes = clashes

    def on_mount(self) -> None:
        self._clashes.subscribe(self._update)

    def on_unmount(self) -> None:
        self._clashes.unsubscribe(self._update)

    def _update(self) -> None:
        if any(self._clashes.value.values()):
            self.message.show((_message(self._clashes.value), "plain"))
        else:
            self.finish(0)


def diff_entries(diff: str) -> list[Item]:
    return [Item(line, _ROLES.get(line[:1], "plain"), wrap=False) for line in diff.splitlines()]


class ProposalView(View[bool]):
    """Gives True if the changes are accepted."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "Accept"),
        Binding("d", "fold", "Show or fold the changes"),
    ]

    def __init__(self, title: str, report: list[str], diff: str, *, goes_on: bool = False) -> None:
        """With `goes_on` there is something to accept even where no file changes."""
        super().__init__(title)
        self._report, self._diff, self._acceptable = report, diff, bool(diff) or goes_on
        self._folded = diff.count("\n") > _LONG_DIFF
        self._show()

    def _show(self) -> None:
        items, lines = with_terms([*map(Item, self._report)]), diff_entries(self._diff)
        if self._acceptable:
            items += [Item(""), Item("Enter accepts this, Esc leaves it.", "bold")]
        changed = sum(item.role in ("good", "bad") for item in lines)
        folded = [Item(f"The changes take {changed:,} lines. d shows them.", "dim")]
        self.listing.show([*items, *(folded if self._folded and lines else lines)])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"accept": self._acceptable, "fold": bool(self._diff)}.get(action, True)

    def action_fold(self) -> None:
        self._folded = not self._folded
        self._show()

    def action_accept(self) -> None:
        self.finish(True)
