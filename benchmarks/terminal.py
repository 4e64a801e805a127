"""Times the real app through a pseudo-terminal, from a key going in to the answer coming out.

Run as a module, it is the app under test: python -m benchmarks.terminal MODE FOLDER
"""

import os
import select
import signal
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measuring import ENVIRONMENT, peak_megabytes

BARE_APP = """
from textual.app import App
from textual.widgets import TextArea
class Bare(App):
    def compose(self):
        yield TextArea("painted")
Bare().run()
"""
LOADS = ("scoring", "tuning", "suggesting")


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self.peak_megabytes = 0.0
        """Once it has ended."""

    def seconds_until(self, expected: str, keys: str = "") -> float:
        began, seen = time.perf_counter(), b""
        os.write(self._descriptor, keys.encode())
        while expected.encode() not in seen:
            if not select.select([self._descriptor], [], [], 60)[0]:
                raise TimeoutError(f"The app never showed {expected!r}.")
            seen = seen[-100:] + os.read(self._descriptor, 1 << 16)
        return time.perf_counter() - began

    def rest(self, seconds: float, keys: str = "") -> None:
        os.write(self._descriptor, keys.encode())
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self._descriptor], [], [], left)[0]:
                os.read(self._descriptor, 1 << 16)

    def keystroke(self, pause: float) -> float:
        """The median time for a letter typed into a comment to appear."""
        self.rest(1.5, "#")
        times = []
        for letter in "бвгджзиклмнпфцчшщэюяы":
            times.append(self.seconds_until(letter, letter))
            self.rest(pause + len(times) / 1000)
        self.rest(1.0, "\r\r\x1b[A")
        return statistics.median(times)


@contextmanager
def running(*arguments: str, python: Path | str = sys.executable) -> Iterator[Terminal]:
    import pty
    import termios

    process, descriptor = pty.fork()
    if not process:
        termios.tcsetwinsize(0, (40, 140))
        os.execve(python, [python, *arguments], {**ENVIRONMENT, "TERM": "xterm-256color"})
    terminal = Terminal(descriptor)
    try:
        yield terminal
    finally:
        os.kill(process, signal.SIGKILL)
        terminal.peak_megabytes = peak_megabytes(os.wait4(process, 0)[2])
        os.close(descriptor)


def _app_under_load(load: str, folder: Path) -> None:
    """The app, with one kind of work running without pause as one of its own jobs."""
    from workbench.support.process import set_up_process
    from workbench.tui.app import WorkbenchApp

    set_up_process()
    app = WorkbenchApp(folder)
    team = app.workspace.session.buffers.team

    def work() -> None:
        from workbench.analysis.scores import score_team
        from workbench.coach.hints.hinter import find_hints
        from workbench.coach.trial import Situation
        from workbench.learn.tune import propose_tuning

        while True:
            if load == "scoring":
                score_team(team.edited({}), team.sentences * 15)
            elif load == "tuning":
                propose_tuning(team)
            else:
                find_hints(Situation(team, {}), ("there", "is", "a", "king", "."))

    async def begin(_: object) -> None:
        app.workspace.session.jobs.start("tool", work, print)

    app.run(auto_pilot=begin)


if __name__ == "__main__":
    _app_under_load(sys.argv[1], Path(sys.argv[2]))
