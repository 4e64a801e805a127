"""Slows the guessing of codes."""

import math
import time
from collections.abc import Callable

FREE_TRIES, SECONDS_A_TRY = 10, 3.0


class Guesses:
    """A whole class may share one address, so a few slips are free and the wait stays short."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._forgiven_at: dict[str, float] = {}

    def wait(self, client: str) -> int:
        """The seconds until this client may try a code, whether it is right or wrong."""
        owed = self._forgiven_at.get(client, -math.inf) - self._clock()
        return math.ceil(max(0.0, owed - (FREE_TRIES - 1) * SECONDS_A_TRY))

    def missed(self, client: str) -> None:
        since = max(self._clock(), self._forgiven_at.get(client, -math.inf))
        self._forgiven_at[client] = since + SECONDS_A_TRY
