"""Kernels are plain functions until there is enough work to be worth loading Numba.

Call a kernel through its module, as in `kernels.fill`, since compiling replaces it there.
"""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

_STEPS_WORTH_COMPILING = 150_000
"""About as many inner steps as Python takes in the time that Numba needs to load."""

_lock = threading.RLock()
_plain: list[Callable[..., Any]] = []
_steps = 0.0


def kernel(function: Function) -> Function:
    with _lock:
        if _steps > _STEPS_WORTH_COMPILING:
            return _compiled(function)
        _plain.append(function)
        return function


def expect(steps: float) -> None:
    """Say how much work is about to be done."""
    global _steps
    if _plain or _steps <= _STEPS_WORTH_COMPILING:
        with _lock:
            _steps += steps
            if _steps > _STEPS_WORTH_COMPILING:
                compiled = [(function, _compiled(function)) for function in _plain]
                for function, replacement in compiled:
                    function.__globals__[function.__name__] = replacement
                _plain.clear()


def compile_kernels() -> None:
    expect(float("inf"))


def _compiled(function: Function) -> Function:
    import numba

    compiler = partial(numba.njit, function, nogil=True, error_model="numpy")
    try:
        compiled: Function = compiler(cache=True)
    except RuntimeError:  # There is nowhere to write the cache, so each run compiles.
        compiled = compiler()
    return compiled
