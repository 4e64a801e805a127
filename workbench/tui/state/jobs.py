"""Work off the UI thread. A new job of one name cancels the last, whose result is then dropped."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

from textual.app import App

from workbench.engine.jit import announcing, compile_kernels
from workbench.grammar.model import Grammar, Rule
from workbench.support.errors import InputError, report_fault
from workbench.support.progress import Cancelled, watched

Result = TypeVar("Result")

_QUIET_SECONDS = 0.06
"""How long workers rest after a key, so that Python's one lock is free for the redraw."""
_LOADED_AHEAD = ("analysis.problems.check", "analysis.marks", "coach.advice")


@dataclass
class Job:
    """One piece of work under way, and how far it has got."""

    started: float
    urgent: bool
    cancelled: bool = False
    step: str = ""
    done: int = 0
    total: int = 0


def _warm_up() -> None:
    """Loads the kernels ahead of the work that will need them."""
    from workbench.engine.forest import Forest
    from workbench.engine.parser import Parser
    from workbench.engine.sampler import Sampler

    compile_kernels()
    parser = Parser(Grammar((Rule("START", ("word",), 1.0),), "START"))
    parser.scores([("word",)])
    Forest(parser.chart(("word",))).best()
    Sampler(parser.pcfg).draw([0])


class Jobs:
    """Runs named jobs in threads, and delivers their results on the UI thread."""

    def __init__(self, app: App[Any], on_error: Callable[[str], None]) -> None:
        self._app, self._on_error = app, on_error
        self.running: dict[str, Job] = {}
        self.faults: list[Exception] = []
        """Our own bugs. They cost one result, and never the user's text."""
        self.compiling = False
        self._quiet_until = 0.0
        self._sampler_ready, self._parser_ready = threading.Event(), threading.Event()

    def load_engine(self) -> None:
        """One thread does the slow imports, after the first paint."""

        def announce() -> None:
            self.compiling = True

        def load() -> None:
            try:
                import_module("workbench.engine.sampler")
                self._sampler_ready.set()
                with announcing(announce):
                    _warm_up()
                for module in _LOADED_AHEAD:
                    import_module(f"workbench.{module}")
            finally:
                self.compiling = False
                self._sampler_ready.set()
                self._parser_ready.set()

        threading.Thread(target=load, name="engine", daemon=True).start()

    def give_way(self) -> None:
        self._quiet_until = time.monotonic() + _QUIET_SECONDS

    def start(
        self,
        name: str,
        work: Callable[[], Result],
        done: Callable[[Result], object],
        failed: Callable[[InputError], object] | None = None,
        *,
        urgent: bool = False,
        needs_parser: bool = True,
    ) -> None:
        self.cancel(name)
        job = self.running[name] = Job(time.monotonic(), urgent)
        on_failure = failed or (lambda error: self._on_error(str(error)))

        def deliver(callback: Callable[[], object]) -> None:
            if self.running.get(name) is job:
                del self.running[name]
                callback()

        def run() -> None:
            outcome: Callable[[], object]
            (self._parser_ready if needs_parser else self._sampler_ready).wait()
            try:
                with watched(partial(self._watch, job)):
                    self._watch(job, "", 0, 0)
                    outcome = partial(done, work())
            except Cancelled:
                return
            except InputError as error:
                outcome = partial(on_failure, error)
            except Exception as error:
                self.faults.append(error)
                outcome = partial(self._fail_loudly, on_failure, report_fault(error))
            if not job.cancelled:
                self._app.call_later(deliver, outcome)

        threading.Thread(target=run, name=name, daemon=True).start()

    def _fail_loudly(self, failed: Callable[[InputError], object], message: str) -> None:
        failed(InputError(message))
        self._on_error(message)

    def cancel(self, *names: str) -> None:
        for name in names:
            if job := self.running.pop(name, None):
                job.cancelled = True

    def _watch(self, job: Job, step: str, done: int, total: int) -> None:
        if step:
            job.step, job.done, job.total = step, done, total
        if not job.urgent and (rest := self._quiet_until - time.monotonic()) > 0:
            time.sleep(rest)
        if job.cancelled:
            raise Cancelled
