"""How a job begins. It ends when its standard input closes, so it never outlives a killed server."""

import os
import signal
import sys
import threading
from collections.abc import Callable

from server.runtime.logs import start_logging


def start_job(stop: Callable[[], None]) -> None:
    """`stop` is called on another thread, once the server wants this process to end."""

    def await_server() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop()

    start_logging()
    # Ctrl-C and a host's SIGTERM reach the whole process group; the server decides when this one stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: None)
    threading.Thread(target=await_server, daemon=True).start()


def lower_priority(steps: int) -> None:
    if hasattr(os, "nice"):
        os.nice(steps)
