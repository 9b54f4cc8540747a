"""Timing a whole `byname` command."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s | {self.megabytes:.0f} MB"


def run_byname(*arguments: object, cwd: Path) -> Cost:
    """Its database is the one in `cwd`."""
    env = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    command = [sys.executable, "-P", "-m", "server.cli", *map(str, arguments)]
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=cwd, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"byname {arguments[0]} failed.")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)
