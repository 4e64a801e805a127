"""Small dialogs. Esc leaves one without doing anything."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Button, Footer, Input, ProgressBar

from workbench.grammar.problem import InputError
from workbench.grammar.wording import printable
from workbench.tui.jobs import Jobs
from workbench.tui.widgets.line import Line
from workbench.tui.widgets.listing import Item, Listing
from workbench.tui.widgets.styles import plain

Result = TypeVar("Result")


class Dialog(ModalScreen[Result | None]):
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

    def __init__(self, message: str, *choices: str, insist: bool = False) -> None:
        super().__init__()
        self.message, self._choices, self._insists = message, choices, insist

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield Line(self.message)
            yield Horizontal(*(Button(plain(each), compact=True) for each in self._choices))
            back = "" if self._insists else ", Esc goes back"
            yield Line(f"Arrows choose, Enter confirms{back}.", classes="hint")

    def action_close(self) -> None:
        if not self._insists:
            super().action_close()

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
    ) -> None:
        super().__init__()
        self._question, self._hint, self._check, self._optional = question, hint, check, optional
        self._input, self._note = Input(printable(value), compact=True), Line(hint, classes="hint")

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
        yield from (self.heading, self.listing, Footer(compact=True, show_command_palette=False))

    def action_choose(self) -> None:
        if self.listing.value is not None:
            self.finish(self.listing.value)

    def on_listing_double_clicked(self) -> None:
        self.action_choose()


class Picker(View[Any]):
    """Gives the value of the entry that was chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", "Choose")]


class Working(Dialog[Result]):
    """Runs long work with a progress bar. Esc cancels it."""

    AUTO_FOCUS = ""  # So that an Enter that was typed ahead does not press Cancel.

    def __init__(self, jobs: Jobs, title: str, work: Callable[[], Result]) -> None:
        super().__init__()
        self._jobs, self._title, self._work = jobs, title, work
        self._step, self._bar = Line(), ProgressBar(show_eta=False)
        self._outcome: Callable[[], object] | None = None

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield from (Line(self._title, classes="question"), self._step, self._bar)
            yield Horizontal(Button("Cancel (Esc)", compact=True))

    def on_mount(self) -> None:
        def done(result: Result) -> None:
            self._outcome = lambda: self.finish(result)
            self._tick()

        def explain(error: InputError) -> None:
            self.finish(None)
            self.app.push_screen(Question(str(error)[:900], "OK"))

        def failed(error: InputError) -> None:
            self._outcome = lambda: explain(error)
            self._tick()

        self._jobs.start("tool", self._work, done, failed)
        self.set_interval(0.2, self._tick)

    def _tick(self) -> None:
        # Another dialog may have come on top, and then the result waits for it.
        if self._outcome and self.is_active:
            outcome, self._outcome = self._outcome, None
            outcome()
        elif job := self._jobs.running.get("tool"):
            self._step.show((job.step or "Working…", "dim"))
            self._bar.update(total=job.total or None, progress=job.done)

    def on_button_pressed(self) -> None:
        self.action_close()

    def action_close(self) -> None:
        self._jobs.cancel("tool")
        self.finish(None)
