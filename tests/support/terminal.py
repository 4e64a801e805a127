"""The real app in a real pseudo-terminal, with its screen read by a terminal emulator."""

import os
import select
import signal
import sys
import time
from contextlib import contextmanager

import pyte
import pytest

SEQUENCES = {
    "enter": "\r",
    "tab": "\t",
    "space": " ",
    "backspace": "\x7f",
    "delete": "\x1b[3~",
    "escape": "\x1b[27u",  # A lone ESC byte would join the key after it.
    "ctrl+end": "\x1b[1;5F",
    "ctrl+/": "\x1f",
    **{
        name: f"\x1b[{c}"
        for name, c in zip(["up", "down", "right", "left", "home", "end"], "ABCDHF", strict=True)
    },
    **{f"f{n}": f"\x1bO{c}" for n, c in enumerate("PQRS", 1)},
    **{f"f{n}": f"\x1b[{c}~" for n, c in enumerate((15, 17, 18, 19, 20, 21), 5)},
    **{f"ctrl+{chr(96 + n)}": chr(n) for n in range(1, 27)},
}
CGW = "from workbench.cli.main import main; main()"

needs_terminal = pytest.mark.skipif(os.name != "posix", reason="Needs a pseudo-terminal.")


class Terminal:
    def __init__(self, process, descriptor, size):
        self.process, self._descriptor, self.exit_code = process, descriptor, None
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)

    @property
    def screen(self):
        rows = (self._screen.buffer[y] for y in range(self._screen.lines))
        return "\n".join("".join(row[x].data for x in range(self._screen.columns)) for row in rows)

    def press(self, *keys):
        """All in one burst."""
        os.write(self._descriptor, "".join(SEQUENCES.get(key, key) for key in keys).encode())

    def resize(self, width, height):
        import termios

        self._screen.resize(height, width)
        termios.tcsetwinsize(self._descriptor, (height, width))

    def until(self, expected, seconds=60):
        """`expected` is a text on the screen, or a function."""
        deadline = time.monotonic() + seconds
        while not (expected() if callable(expected) else expected in self.screen):
            assert time.monotonic() < deadline, f"Never saw {expected!r} in:\n{self.screen}"
            deadline = min(deadline, time.monotonic() + 1) if self.has_ended() else deadline
            self.read(0.05)

    def rest(self, seconds):
        deadline = time.monotonic() + seconds
        self.until(lambda: time.monotonic() >= deadline)

    def read(self, seconds):
        try:
            while select.select([self._descriptor], [], [], seconds)[0]:
                if not (data := os.read(self._descriptor, 1 << 16)):
                    break
                self._stream.feed(data)
                seconds = 0.005
        except OSError:  # The app has ended.
            time.sleep(seconds)

    def has_ended(self):
        if self.exit_code is None and (found := os.waitpid(self.process, os.WNOHANG))[0]:
            self.exit_code = os.waitstatus_to_exitcode(found[1])
        return self.exit_code is not None


@contextmanager
def in_terminal(folder, size=(80, 24), program=CGW):
    """Leaving the block kills the app, as kill -9 would."""
    import subprocess
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(ours, size[::-1])
    # Resizing needs it to be the controlling terminal of the app's new session.
    opening = "import fcntl, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0)\n"
    environment = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
    child = subprocess.Popen(
        [sys.executable, "-c", opening + program, folder],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
        env=environment | {"TERM": "xterm-256color"},
    )
    os.close(theirs)
    terminal = Terminal(child.pid, ours, size)
    try:
        yield terminal
    finally:
        if not terminal.has_ended():
            os.kill(child.pid, signal.SIGKILL)
        os.close(ours)  # First, since on macOS a process may not end while its output is unread.
        child.wait()
