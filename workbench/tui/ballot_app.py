"""The screen on which a judge fills a ballot."""

from pathlib import Path
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Footer, ProgressBar

from workbench.contest.judge.ballots import BallotRow, read_sheet
from workbench.support.errors import InputError
from workbench.tui.commands import MARK_COMMANDS, bindings
from workbench.tui.widgets.text import Line


class JudgeApp(App[None]):
    """One sentence at a time, with a key for each answer."""

    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Line { height: auto; text-align: center; }
    #progress { background: $primary; color: $text; height: 1; }
    ProgressBar, Bar { width: 1fr; }
    VerticalScroll { align-vertical: middle; padding: 0 4; }
    #sentence { padding: 1 2; margin: 1 0; background: $surface; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings(MARK_COMMANDS),
        Binding("left,up,b,backspace", "move(-1)", "Back", key_display="←", priority=True),
        Binding("right,down", "move(1)", "Skip", key_display="→", priority=True),
        Binding("q,escape", "quit", "Quit"),
    ]

    def __init__(self, ballot: Path, rows: list[BallotRow]) -> None:
        super().__init__()
        self._ballot, self._rows = ballot, rows
        self._at = self._next_open(0)
        self._progress, self._bar = (
            Line(id="progress"),
            ProgressBar(show_eta=False, show_percentage=False),
        )
        self._question, self.sentence, self.state = Line(), Line(id="sentence"), Line()

    def compose(self) -> ComposeResult:
        yield from (self._progress, self._bar)
        yield VerticalScroll(self._question, self.sentence, self.state)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._show()

    def _next_open(self, first: int) -> int:
        """The place past the last row is the closing page."""
        order = [*range(first, len(self._rows)), *range(first)]
        return next((at for at in order if self._rows[at].verdict is None), len(self._rows))

    def action_move(self, step: int) -> None:
        self._at = max(0, self._at + step)
        if self._at >= len(self._rows):
            self._at = self._next_open(0)
        self._show()

    def action_mark(self, good: bool | None) -> None:
        if self._at == len(self._rows):
            return
        row = self._rows[self._at]
        try:
            read_sheet(self._ballot).store(row.id, good)  # Read again, in case it changed outside.
        except InputError as error:
            self.state.show((f"Not saved. {error}", "bad"))
            return
        self._rows[self._at] = row._replace(verdict=good)
        self.action_move(int(good is not None))

    def _show(self) -> None:
        total, done = len(self._rows), sum(row.verdict is not None for row in self._rows)
        self._progress.show(
            (f"{self._ballot.name}: {done} of {total} judged. Every key is saved.", "plain")
        )
        self._bar.update(total=max(1, total), progress=done)
        if self._at == total:
            self._question.show(("", "plain"))
            self.sentence.show(
                (f"All done. Hand {self._ballot.name} back to the instructor.", "good")
            )
            self.state.show(("Press q to quit, or ← to look again.", "dim"))
            return
        row = self._rows[self._at]
        self._question.show(
            (f"Sentence {self._at + 1}: is it grammatical? It need not make sense.", "dim")
        )
        self.sentence.show((row.sentence, "bold"))
        answers = {
            True: "You said yes 👍",
            False: "You said no 👎",
            None: "Press y for yes, or n for no.",
        }
        self.state.show((answers[row.verdict], "plain"))
