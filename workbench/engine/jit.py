"""Kernels are plain functions until there is enough work to be worth loading Numba.

Call a kernel through its module, as in `kernels.fill`, since compiling replaces it there.
Numba renews a kernel's cache only when its own file changes, so it may use nothing from another.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILING = "Compiling the parser (first run only)"
_SECONDS_WORTH_COMPILING = 0.2
"""About half of what Numba needs to load."""

_lock = threading.RLock()
_plain: list[Callable[..., Any]] = []
_announcers: list[Callable[[], object]] = []
_seconds_spent = 0.0
_is_compiled = False


def kernel(function: Function) -> Function:
    with _lock:
        if _is_compiled:
            return _compiled(function)
        _plain.append(function)
        return function


def is_compiled() -> bool:
    return _is_compiled


def expect(seconds: float) -> None:
    """Say how long plain Python would take over the kernels that are about to be called."""
    if _seconds_spent + seconds > _SECONDS_WORTH_COMPILING:
        compile_kernels()


@contextmanager
def metered() -> Iterator[None]:
    """For a small piece of some work whose size cannot be told beforehand."""
    global _seconds_spent
    began = time.thread_time()
    yield
    _seconds_spent += time.thread_time() - began
    expect(0.0)


def compile_kernels() -> None:
    global _is_compiled
    with _lock:
        if not _is_compiled:
            _listen_to_numba()
            for function, replacement in [(each, _compiled(each)) for each in _plain]:
                function.__globals__[function.__name__] = replacement
            _is_compiled = True


@contextmanager
def announcing(announce: Callable[[], object]) -> Iterator[None]:
    """Numba compiles only what its cache lacks, and only then is `announce` called, once."""
    _announcers.append(announce)
    try:
        yield
    finally:
        _announcers.clear()


def _listen_to_numba() -> None:
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            while _announcers:
                _announcers.pop()()

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compile", Announcer())


def _compiled(function: Function) -> Function:
    import numba

    compiler = partial(numba.njit, function, nogil=True, error_model="numpy")
    try:
        compiled: Function = compiler(cache=True)
    except RuntimeError:  # There is nowhere to write the cache, so each run compiles.
        compiled = compiler()
    return compiled
