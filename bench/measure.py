"""Timing a whole `byname` command, and a database to throw away."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import make_url

from store.database import connect


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s | {self.megabytes:.0f} MB"


def run_byname(*arguments: object, cwd: Path, database_url: str = "") -> Cost:
    """By default its database is the one in `cwd`."""
    env = os.environ | {"DATABASE_URL": database_url}
    command = [sys.executable, "-P", "-m", "server.cli", *map(str, arguments)]
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=cwd, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        remarks = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"byname {arguments[0]} failed: {remarks}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


@contextmanager
def scratch_database(server: str) -> Iterator[str]:
    name = f"byname_bench_{secrets.token_hex(6)}"
    with connect(server).connect().execution_options(isolation_level="AUTOCOMMIT") as admin:
        admin.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield make_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            admin.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
