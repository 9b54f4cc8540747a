"""The other workers, and who is connected to each. It mends itself, whatever notes were lost."""

import time
from collections.abc import Callable

from server.cluster.notes import Alive, Arrived, Departed, Note, Roster, WhoIsThere
from server.cluster.relay import Hear, Relay

BEAT_SECONDS = 1
# A worker that has been silent for so long is gone.
_SILENCE = 5


class Peers:
    def __init__(self, relay: Relay, clock: Callable[[], float] = time.monotonic) -> None:
        self.name = relay.name
        self._relay = relay
        self._clock = clock
        self._here: dict[int, str] = {}
        # For each other worker, its members' tabs.
        self._rosters: dict[str, dict[int, str]] = {}
        self._heard: dict[str, float] = {}
        # When this worker last heard its own heartbeat, and since when it has done so without a break.
        self._echo = self._steady_since = -float("inf")

    def __len__(self) -> int:
        return len(self._rosters)

    @property
    def in_touch(self) -> bool:
        return self._clock() - self._echo < _SILENCE

    @property
    def is_sure(self) -> bool:
        """Whether somebody whom `locate` does not find is really connected nowhere else."""
        return self.in_touch and self._clock() - self._steady_since > _SILENCE

    async def listen(self, hear: Hear) -> None:
        def sort(sender: str, note: Note) -> None:
            if sender == self.name:
                self._steady_since = self._steady_since if self.in_touch else self._clock()
                self._echo = self._clock()
            else:
                self._note(sender, note)
                hear(sender, note)

        await self._relay.listen(sort)

    async def beat(self) -> None:
        self._relay.post(Alive(sum(self._here)))
        for name in [name for name, at in self._heard.items() if self._clock() - at > _SILENCE]:
            del self._heard[name], self._rosters[name]

    def post(self, note: Note, to: str | None = None) -> None:
        if self._rosters:
            self._relay.post(note, to)

    def locate(self, member_id: int) -> tuple[str, str] | None:
        """The other worker that has this member, and their tab."""
        return next(((name, tabs[member_id]) for name, tabs in self._rosters.items() if member_id in tabs), None)

    def arrive(self, note: Arrived) -> None:
        self._here[note.member_id] = note.tab
        for tabs in self._rosters.values():
            tabs.pop(note.member_id, None)
        self.post(note)

    def depart(self, member_id: int) -> None:
        self._here.pop(member_id, None)
        self.post(Departed(member_id))

    def _note(self, sender: str, note: Note) -> None:
        if sender not in self._rosters:
            self._relay.post(Roster(dict(self._here)), sender)
        tabs, self._heard[sender] = self._rosters.setdefault(sender, {}), self._clock()
        if isinstance(note, Arrived):
            for others in self._rosters.values():
                others.pop(note.member_id, None)
            tabs[note.member_id] = note.tab
        elif isinstance(note, Departed):
            tabs.pop(note.member_id, None)
        elif isinstance(note, Alive) and note.checksum != sum(tabs):
            self.post(WhoIsThere(), sender)
        elif isinstance(note, WhoIsThere):
            self.post(Roster(dict(self._here)), sender)
        elif isinstance(note, Roster):
            self._rosters[sender] = note.tabs
