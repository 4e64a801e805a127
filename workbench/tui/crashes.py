"""A crash leaves a file to send, in the place of Textual's report of every variable.

Textual has no public way to do that. This is the only module that uses its private names.
"""

from textual.app import App
from textual.worker import WorkerFailed

from workbench.support.errors import report_fault


class CrashReportingApp(App[None]):
    """An app that keeps the user's text out of its crash report."""

    fault = ""
    """What to say after a crash."""

    def _handle_exception(self, error: Exception) -> None:
        super()._handle_exception(error)
        cause = error.error if isinstance(error, WorkerFailed) else error
        self._exit_renderables.clear()
        self.fault = self.fault or report_fault(cause)
