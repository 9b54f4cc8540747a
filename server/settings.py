"""Settings from the environment."""

import os
from ipaddress import ip_network

import msgspec
from msgspec import Struct

from corpus.errors import Refusal


class Settings(Struct, frozen=True):
    database_url: str = msgspec.field(name="DATABASE_URL", default="sqlite:///byname.db")
    redis_url: str = msgspec.field(name="REDIS_URL", default="")
    # Heroku's Redis has a certificate that nobody vouches for.
    redis_self_signed: bool = msgspec.field(name="BYNAME_REDIS_SELF_SIGNED", default=False)
    port: int = msgspec.field(name="PORT", default=8000)
    # Where players reach the server, for the links that commands print.
    url: str = msgspec.field(name="BYNAME_URL", default="")
    # Addresses whose X-Forwarded-For and X-Forwarded-Proto are believed, separated by commas.
    trusted_proxies: str = msgspec.field(name="BYNAME_TRUSTED_PROXIES", default="")
    # What a scraper sends as its bearer token to read /metrics.
    metrics_token: str = msgspec.field(name="BYNAME_METRICS_TOKEN", default="")
    web_concurrency: int = msgspec.field(name="WEB_CONCURRENCY", default=1)
    clock_speed: float = msgspec.field(name="BYNAME_CLOCK_SPEED", default=1)

    def __post_init__(self) -> None:
        if not 0 < self.clock_speed <= 1e6:
            raise ValueError("BYNAME_CLOCK_SPEED must be above 0")
        if 0 < len(self.metrics_token) < 16:
            raise ValueError("BYNAME_METRICS_TOKEN must have 16 characters or more")
        for proxy in self.trusted_proxies.split(",") if self.trusted_proxies not in ("", "*") else ():
            try:
                ip_network(proxy.strip())
            except ValueError:
                raise ValueError("BYNAME_TRUSTED_PROXIES must look like 127.0.0.1,10.0.0.0/8") from None

    @property
    def default_workers(self) -> int:
        """Hosts set WEB_CONCURRENCY unasked, so it counts only where several workers can run."""
        shared = self.redis_url and not self.database_url.startswith("sqlite")
        return max(self.web_concurrency, 1) if shared else 1


def read_settings() -> Settings:
    try:
        return msgspec.convert({name: value for name, value in os.environ.items() if value}, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(f"A setting in the environment is wrong: {str(error).replace('$.', '')}.") from None
