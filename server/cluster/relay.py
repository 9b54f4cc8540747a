"""The small interface through which workers reach each other, and its twin for a single process."""

import asyncio
import secrets
import time
from collections import Counter
from collections.abc import Callable

from server.cluster.notes import Note

# Is given the sender's name.
Hear = Callable[[str, Note], None]

_STARTED = time.monotonic()


class Relay:
    """One sender's notes come in order, or not at all. This one reaches only relays in the same process."""

    def __init__(self, beside: "Relay | None" = None) -> None:
        self.name = secrets.token_hex(6)
        self._listeners: dict[str, Hear] = beside._listeners if beside else {}
        # By minute. The `limits` package's own store in memory goes over all its keys a hundred times a second.
        self._hits: dict[int, Counter[str]] = beside._hits if beside else {}

    async def listen(self, hear: Hear) -> None:
        """Until it is cancelled."""
        self._listeners[self.name] = hear
        try:
            await asyncio.Future()
        finally:
            del self._listeners[self.name]

    def post(self, note: Note, to: str | None = None) -> None:
        """To one worker or to all, this one included. Never waits and never fails."""
        for name, hear in self._listeners.items():
            if to in (None, name):
                asyncio.get_running_loop().call_soon(hear, self.name, note)

    async def hit(self, key: str, per_minute: int) -> bool:
        """Counts one more for all workers together, and says whether that is within the limit."""
        if (minute := int((time.monotonic() - _STARTED) // 60)) not in self._hits:
            self._hits.clear()
            self._hits[minute] = Counter()
        self._hits[minute][key] += 1
        return self._hits[minute][key] <= per_minute
