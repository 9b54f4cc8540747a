"""Settings from the environment."""

import os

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
    clock_speed: float = msgspec.field(name="BYNAME_CLOCK_SPEED", default=1)

    def __post_init__(self) -> None:
        if not 0 < self.clock_speed <= 1e6:
            raise ValueError("BYNAME_CLOCK_SPEED must be above 0")

    def link(self, path: str) -> str:
        return (self.url.rstrip("/") or f"http://127.0.0.1:{self.port}") + path


def read_settings() -> Settings:
    try:
        return msgspec.convert({name: value for name, value in os.environ.items() if value}, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(f"A setting in the environment is wrong: {str(error).replace('$.', '')}.") from None
