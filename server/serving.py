"""Running the server in this process."""

import gc
import logging
import socket

import uvicorn
from sqlalchemy import Engine

from corpus.errors import Refusal
from server.app import create_app
from server.play.lines import LARGEST_MESSAGE
from server.settings import Settings


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise Refusal(f"Cannot listen on {host}:{port} ({error}); choose another with --host or --port.") from None


def serve(settings: Settings, engine: Engine, listener: socket.socket) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    config = uvicorn.Config(
        create_app(settings, engine),
        workers=1,
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=bool(settings.trusted_proxies),
        forwarded_allow_ips=settings.trusted_proxies,
        ws_max_size=LARGEST_MESSAGE,
        # Compression doubles each connection's memory, and Socket.IO has pings of its own.
        ws_per_message_deflate=False,
        ws_ping_interval=None,
        timeout_graceful_shutdown=10,
    )
    config.load()
    # With thousands of players, the default collector's full passes stall the loop for seconds.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
    uvicorn.Server(config).run([listener])
