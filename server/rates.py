"""How often anyone may do a thing."""

from ipaddress import IPv6Address, IPv6Network

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter


class Rates:
    def __init__(self, speed: float) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._speed = speed

    def allow(self, what: str, who: str | int, per_minute: int) -> bool:
        """Counts one more, and says whether it is within the limit."""
        return self._limiter.hit(RateLimitItemPerMinute(max(round(per_minute * self._speed), 1)), what, repr(who))


def network(address: str) -> str:
    """One IPv6 household has a whole /64."""
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
