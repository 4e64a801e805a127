"""The same work for every team, on all cores where that pays."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, TypeVar

from workbench.support.process import set_up_process
from workbench.support.progress import checkpoint

Result = TypeVar("Result")


def for_each_team(
    step: str, work: Callable[..., Result], arguments: Sequence[tuple[Any, ...]], *, is_long: bool
) -> Iterator[Result]:
    """In the teams' order, with progress."""
    cores = min(os.cpu_count() or 1, len(arguments), 32)
    pool = None
    if is_long and cores > 1:
        pool = ProcessPoolExecutor(cores, get_context("spawn"), set_up_process)
    try:
        results = (pool.map if pool else map)(work, *zip(*arguments, strict=True))
        for done, result in enumerate(results, 1):
            checkpoint(step, done, len(arguments))
            yield result
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
