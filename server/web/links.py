"""Links for passing on to other people."""

from urllib.parse import urlsplit

from quart import request

from server.runtime.addresses import running_at
from server.web.context import services


async def shared_origin() -> str:
    """BYNAME_URL, or else the way the visitor came, unless only they can come that way and the server has a better."""
    if url := services().settings.url:
        return url.rstrip("/")
    if is_local(request.host_url) and (running := await services().database.run(running_at)) and not is_local(running):
        return running
    return request.host_url.rstrip("/")


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
