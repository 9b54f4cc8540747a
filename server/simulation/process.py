"""The real server as a child process, cut off from the user's settings."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import NamedTuple

import psutil

from corpus.errors import Refusal
from server.simulation.client import HOST

_USERS_SETTINGS = ("BYNAME_", "DATABASE_URL", "REDIS_URL", "PORT", "WEB_CONCURRENCY")
_SECONDS_TO_START = 60
_SECONDS_TO_STOP = 20


class Usage(NamedTuple):
    cpu_seconds: float
    rss_bytes: int


class ServerProcess:
    def __init__(self, folder: Path, settings: Mapping[str, str], workers: int = 1, port: int = 0) -> None:
        self.port = port or free_port()
        self.log = folder / "server.log"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_USERS_SETTINGS)}
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "server.cli", "serve", f"--port={self.port}", f"--workers={workers}"],
                cwd=folder,
                env={**inherited, **settings},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.pid = self._process.pid
        self._root = psutil.Process(self.pid)
        # Remembered, since they can no longer be found once the server has died.
        self._children: set[psutil.Process] = set()

    def wait_until_ready(self) -> None:
        self._wait_until(self._healthy)

    def wait_until_labelling(self, database: Path) -> None:
        """That process starts a moment after the server, and a moment is several matches on a fast clock."""
        self._wait_until(lambda: any(_is_labelling(child, database) for child in self._find_children()))

    def _wait_until(self, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _SECONDS_TO_START
        while not ready():
            self.check_alive()
            if time.monotonic() > deadline:
                raise Refusal(f"The server was not ready after {_SECONDS_TO_START} seconds: {self._last_words()}")
            time.sleep(0.05)

    def check_alive(self, wait: float = 0) -> None:
        try:
            code = self._process.wait(wait)
        except subprocess.TimeoutExpired:
            return
        if code < 0:
            raise Refusal(f"The server died of signal {-code} before the simulation was over.")
        raise Refusal(f"The server died with exit code {code}: {self._last_words()}")

    def usage(self, *, children: bool = True) -> Usage:
        """Of all its processes together, including the CPU of those that have ended."""
        cpu, rss = 0.0, 0
        for process in (self._root, *(self._find_children() if children else ())):
            with suppress(psutil.NoSuchProcess), process.oneshot():
                times = process.cpu_times()
                cpu += times.user + times.system + times.children_user + times.children_system
                rss += process.memory_info().rss
        return Usage(cpu, rss)

    def tracebacks(self) -> int:
        return self.log.read_bytes().count(b"Traceback (most recent call last)")

    def stop(self) -> None:
        self._find_children()
        self._process.terminate()
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_SECONDS_TO_STOP)
        finally:
            self._process.kill()
            self._process.wait()
            for child in self._children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()

    def _find_children(self) -> list[psutil.Process]:
        try:
            children = self._root.children(recursive=True)
        except psutil.NoSuchProcess:
            return []
        self._children.update(children)
        return children

    def _healthy(self) -> bool:
        with closing(HTTPConnection(HOST, self.port, timeout=2)) as connection:
            try:
                connection.request("GET", "/ready")
                return connection.getresponse().status == 200
            except (OSError, HTTPException):
                return False

    def _last_words(self) -> str:
        return self.log.read_text("utf-8", "replace").strip().rpartition("\n")[2] or "it printed nothing."


@contextmanager
def run_server(
    folder: Path, database_url: str, clock_speed: float = 1, *, redis_url: str = "", workers: int = 1, port: int = 0
) -> Iterator[ServerProcess]:
    """A ready server on a free loopback port, which believes the addresses that players forward."""
    settings = {"DATABASE_URL": database_url, "BYNAME_CLOCK_SPEED": str(clock_speed), "BYNAME_TRUSTED_PROXIES": HOST}
    server = ServerProcess(folder, settings | {"REDIS_URL": redis_url}, workers, port)
    try:
        server.wait_until_ready()
        yield server
    finally:
        server.stop()


def _is_labelling(process: psutil.Process, database: Path) -> bool:
    with suppress(psutil.Error):
        if "server.jobs.labelling" in process.cmdline():
            return any(Path(file.path) == database.resolve() for file in process.open_files())
    return False


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        port: int = probe.getsockname()[1]
        return port
