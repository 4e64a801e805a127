"""The same work for every team, on all cores where that pays."""

import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, TypeVar

from workbench.support.process import set_up_process
from workbench.support.progress import as_one_step

Result = TypeVar("Result")


def for_each_team(
    step: str,
    work: Callable[..., Result],
    arguments: Mapping[str, tuple[Any, ...]],
    *,
    is_long: bool,
) -> Iterator[Result]:
    """In the teams' order, with progress that names the team being waited for."""
    cores = min(os.cpu_count() or 1, len(arguments), 32)
    pool = None
    if is_long and cores > 1:
        pool = ProcessPoolExecutor(cores, get_context("spawn"), set_up_process)
    try:
        results = (pool.map if pool else map)(work, *zip(*arguments.values(), strict=True))
        for done, team in enumerate(arguments):
            with as_one_step(f"{step} {team}", done, len(arguments)):
                result = next(results)
            yield result
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
