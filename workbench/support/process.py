"""Every setting that cgw makes for its whole process. The API makes none."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress

from workbench.support.errors import InputError

_M_ARENA_MAX = -8


def set_up_process() -> None:
    # The matrices here are small, and idle BLAS threads would compete with the parser's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Textual waits this many ms for a key to join an Esc. "Esc, then 4" can be typed in its 100.
    os.environ.setdefault("ESCDELAY", "25")
    # A new figure waits for the next frame. Frames are drawn only when something has changed.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    # A grammar is many small objects and no cycles, and the default would sweep them constantly.
    gc.set_threshold(100_000, 20, 100)
    atexit.register(gc.freeze)  # Nor need it be swept on the way out.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def expect_a_short_run() -> None:
    """Most commands end before their few cycles could matter."""
    gc.set_threshold(10_000_000)


def before_first_paint() -> None:
    gc.disable()


def after_first_paint() -> None:
    """The app is about to start its background threads."""
    gc.enable()
    # A worker then hands Python's lock to the UI sooner than the default 5 ms.
    sys.setswitchinterval(0.0001)
    # glibc would give the threads up to eight heaps a core, and each keeps what it frees.
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # Other C libraries have one heap anyway.
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("This needs a terminal. For the commands that do not, run: cgw --help")
