"""How often anyone may do a thing."""

from ipaddress import IPv6Address, IPv6Network

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from server.cluster.relay import Relay
from store.accounts import hash_token


class Rates:
    """Each method counts one more, and says whether that is within the limit."""

    def __init__(self, relay: Relay, speed: float) -> None:
        self._relay = relay
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._speed = speed

    async def allow(self, what: str, who: str | int, per_minute: int) -> bool:
        """Over all workers. Redis sees only a hash of who it is."""
        return await self._relay.hit(self._limit(per_minute), what, hash_token(repr(who)))

    def allow_here(self, what: str, who: str | int, per_minute: int) -> bool:
        """For what one socket sends, which all comes to one worker."""
        return self._limiter.hit(self._limit(per_minute), what, repr(who))

    def _limit(self, per_minute: int) -> RateLimitItemPerMinute:
        return RateLimitItemPerMinute(max(round(per_minute * self._speed), 1))


def network(address: str) -> str:
    """One IPv6 household has a whole /64."""
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
