"""Background work that gives way to players in a crowd.

A process cannot raise its priority again, but on Linux each thread has its own. Such a thread may wait long for its
turn, so it must hold no write lock.
"""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Literal, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# `nice` work gets a tenth of a core that players want. `idle` work gets next to none, and a core that runs it counts
# as free, so the web process never queues behind it.
Priority = Literal["usual", "nice", "idle"]

# Moves a second. Below it nothing gives way, since a small study finishes fewer texts when its models come late.
CROWD = 400
_NICE = 10

_priority: Priority = "usual"


def _lower(priority: Priority) -> None:
    # Some sandboxes forbid it.
    with suppress(OSError):
        if sys.platform == "linux" and priority == "nice":
            os.nice(_NICE)
        elif sys.platform == "linux":
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def set_priority(priority: Priority) -> None:
    """For this process's later calls of `yielding`."""
    global _priority
    _priority = priority


def yielding(work: Callable[Arguments, Result], *args: Arguments.args, **kw: Arguments.kwargs) -> Result:
    """Returns once `work` has. It must only read the database."""
    if _priority == "usual":
        return work(*args, **kw)
    # The thread ends here. One that lingered could be starved with the interpreter's lock while the caller writes.
    with ThreadPoolExecutor(1, "yielding", _lower, (_priority,)) as thread:
        done = thread.submit(work, *args, **kw)
    return done.result()
