"""How often anyone may do a thing."""

import time
from ipaddress import IPv6Address, IPv6Network

from server.cluster.relay import Relay
from store.accounts import hash_token


class Rates:
    def __init__(self, relay: Relay, speed: float) -> None:
        self._relay = relay
        self._speed = speed

    async def allow(self, what: str, who: str | int, per_minute: int) -> bool:
        """Counts one more over all workers, and says whether that is within the limit."""
        return await self._relay.hit(hash_token(repr((what, who))), max(round(per_minute * self._speed), 1))


class Allowance:
    """For what one socket sends, which is too much to be counted anywhere else."""

    __slots__ = ("_spent_until",)

    def __init__(self) -> None:
        self._spent_until = 0.0

    def spend(self, per_second: float, burst: int) -> bool:
        now = time.monotonic()
        if self._spent_until > now + burst / per_second:
            return False
        self._spent_until = max(self._spent_until, now) + 1 / per_second
        return True


def network(address: str) -> str:
    """One IPv6 household has a whole /64."""
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
