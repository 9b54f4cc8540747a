"""Running the server: in this process, or in several that share its port."""

import gc
import socket
import sys
from functools import partial

import uvicorn
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from corpus.errors import Refusal
from server.cluster.opening import open_relay
from server.play.lines import LARGEST_MESSAGE
from server.play.wire import Wire
from server.runtime.logs import start_logging
from server.runtime.starting import import_socketio_alone
from server.settings import Settings
from store.database import connect


def check_workers(settings: Settings, workers: int) -> None:
    if workers > 1 and not settings.redis_url:
        raise Refusal("Several workers find each other's players through Redis: set REDIS_URL, or leave out --workers.")
    if workers > 1 and settings.database_url.startswith("sqlite"):
        raise Refusal("Several workers need PostgreSQL: set DATABASE_URL, or leave out --workers.")
    open_relay(settings.redis_url)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise Refusal(f"Cannot listen on {host}:{port} ({cause}); choose another with --host or --port.") from None


def serve(settings: Settings, listener: socket.socket, workers: int) -> None:
    start_logging()
    config = uvicorn.Config(
        partial(_start_worker, settings),
        factory=True,
        workers=workers,
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=bool(settings.trusted_proxies),
        forwarded_allow_ips=settings.trusted_proxies,
        ws=Wire,
        ws_max_size=LARGEST_MESSAGE,
        # Compression doubles each connection's memory, and Socket.IO has pings of its own.
        ws_per_message_deflate=False,
        ws_ping_interval=None,
        timeout_graceful_shutdown=10,
        timeout_worker_healthcheck=30,
    )
    if workers > 1:
        Multiprocess(config, [listener]).run()
    else:
        uvicorn.Server(config).run([listener])


def _start_worker(settings: Settings) -> ASGIApp:
    start_logging()
    gc.disable()
    import_socketio_alone()
    # Only now, since a process that just watches over workers needs none of it.
    from server.app import create_app

    app = create_app(settings, connect(settings.database_url))
    gc.freeze()
    # The threads that read and write the database wait for their turn once for each row.
    sys.setswitchinterval(0.001)
    return app
