"""One log format for every process, with nothing private in it."""

import json
import logging
import re
import sys
import threading
import traceback
from datetime import UTC, datetime

_PRIVATE = re.compile(
    r"""
      (?<=://)[^/\s]*(?=@)                          # a URL's user and password
    | (?<=/p/)[\w-]+ | (?<=/welcome/)[\w-]+ | (?<=\?)\S+
    | \b\d{1,3}(?:\.\d{1,3}){3}\b | (?<![\w:])(?:[0-9a-f]{0,4}:){2,7}[0-9a-f]{1,4}\b
    | (?<=:\ )".*                                   # a value that PostgreSQL quotes
    | (?<=^Exception\ in\ callback\ ).*             # asyncio shows the arguments
    """,
    re.VERBOSE,
)
_FRAME = re.compile(r'^  File ".*", line \d+.*|^[\w.]+(?:Error|Exception)(?=:|$)', re.MULTILINE)
_HEADING = "Traceback (most recent call last):\n"

log = logging.getLogger("byname")


class ChildFailed(RuntimeError):
    """Keeps only the places and error types of what a child process printed, so it may be logged whole."""

    def __init__(self, code: int, said: str) -> None:
        super().__init__("\n".join([f"exit code {code}", *_FRAME.findall(said)]))


def start_logging() -> None:
    """Call it first in every process. Writes JSON Lines, or readable lines if standard error is a terminal."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines() if sys.stderr.isatty() else _JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    # Unless they have a level, these add handlers of their own.
    for name in ("socketio.server", "engineio.server"):
        logging.getLogger(name).setLevel(logging.ERROR)
    sys.excepthook = lambda _, error, __: log.critical("The process failed.", exc_info=error)
    threading.excepthook = lambda failure: log.error("A thread failed.", exc_info=failure.exc_value)


def describe(error: BaseException) -> str:
    """Its type. Any error may quote what a user sent, so only those of the system and the database say more."""
    kind, cause = type(error), getattr(error, "orig", None) or error
    name = kind.__qualname__ if kind.__module__ == "builtins" else f"{kind.__module__}.{kind.__qualname__}"
    if isinstance(error, ChildFailed):
        return f"{name}: {error}"
    if isinstance(error, OSError) and error.strerror:
        return f"{name}: {error.strerror}"
    from_driver = type(cause).__module__.partition(".")[0] in ("psycopg", "sqlite3", "redis")
    return f"{name}: {_scrub(str(cause))}" if from_driver or isinstance(error, ImportError) else name


def _scrub(message: str) -> str:
    """Later lines hold statements, parameters and rows."""
    return _PRIVATE.sub("[hidden]", message.strip().partition("\n")[0])


def _message(record: logging.LogRecord) -> str:
    if isinstance(record.args, tuple):
        record.args = tuple(describe(each) if isinstance(each, BaseException) else each for each in record.args)
    return _scrub(record.getMessage())


def _trace(error: BaseException, seen: set[int]) -> str:
    seen.add(id(error))
    inner = [error.__cause__ or (None if error.__suppress_context__ else error.__context__)]
    inner += error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    earlier = "".join(f"{_trace(each, seen)}\n\nWhich led to:\n\n" for each in inner if each and id(each) not in seen)
    return earlier + _HEADING + "".join(traceback.format_tb(error.__traceback__)) + describe(error)


def _fields(record: logging.LogRecord) -> dict[str, str | int | None]:
    error = record.exc_info[1] if record.exc_info else None
    return {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": _message(record),
        "process": record.process,
        "exception": None if error is None else _trace(error, set()),
    }


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_fields(record))


class _Lines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        line = f"{self.formatTime(record)} {record.levelname} {record.name}[{record.process}] {fields['message']}"
        return f"{line}\n{fields['exception']}" if fields["exception"] else line
