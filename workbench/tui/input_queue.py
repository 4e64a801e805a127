"""Makes keys and clicks act in the order in which they came.

Textual inserts a letter at once, while a bound key acts only after it has bubbled up through the
widgets' own queues. So each event here waits until the one before has had its whole effect.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

_MOST_ROUNDS = 10
_POLL_SECONDS = 0.002


class InputQueue:
    """Hands events to the app one at a time."""

    def __init__(
        self,
        app: App[Any],
        deliver: Callable[[events.Event], Awaitable[None]],
        must_wait: Callable[[events.Event], bool],
    ) -> None:
        self._app, self._deliver, self._must_wait = app, deliver, must_wait
        self._events: asyncio.Queue[events.Event] = asyncio.Queue()
        self.pending = 0

    def put(self, event: events.Event) -> None:
        self.pending += 1
        self._events.put_nowait(event)

    async def run(self) -> None:
        last_screen = None
        while True:
            event = await self._events.get()
            while self._must_wait(event) or self._app.screen is not last_screen:
                if self._app.screen is last_screen:
                    await asyncio.sleep(_POLL_SECONDS)
                else:  # A new screen takes a moment to mount, and to give a widget the focus.
                    last_screen = self._app.screen
                    await self._drain()
            await self._deliver(event)
            if not isinstance(event, events.MouseMove):
                await self._drain(event)
            self.pending -= 1

    async def _drain(self, event: events.Event | None = None) -> None:
        """Until the focused widget and all above it have nothing left to do."""
        app = self._app
        if isinstance(event, events.MouseEvent) and app.mouse_over:
            for node in app.mouse_over.ancestors_with_self:
                await _caught_up(node)
        for _ in range(_MOST_ROUNDS):
            target = app.focused or app.screen
            chain = target.ancestors_with_self
            for node in chain:
                await _caught_up(node)
            if target is (app.focused or app.screen) and not any(
                n.message_queue_size for n in chain
            ):
                return


async def _caught_up(node: MessagePump) -> None:
    """Until the node has handled all that it was sent, or has closed."""
    done = asyncio.get_running_loop().create_future()
    if node.call_later(done.set_result, None):
        while not done.done() and node.is_attached:
            await asyncio.wait([done], timeout=10 * _POLL_SECONDS)
