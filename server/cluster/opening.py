"""Choosing the relay."""

from server.cluster.relay import Relay


def open_relay(redis_url: str, *, self_signed: bool = False) -> Relay:
    if not redis_url:
        return Relay()
    # Slow to import, and most servers have no Redis.
    from server.cluster.redis_relay import RedisRelay

    return RedisRelay(redis_url, self_signed=self_signed)
