"""Starting quickly."""

import sys
from importlib import import_module

# For its clients and its own Redis manager, which the server does not use.
_OPTIONAL = ("aiohttp", "redis", "requests", "websocket")


def import_socketio_alone() -> None:
    """It imports these if it finds them, which takes a fifth of the server's start."""
    hidden = [name for name in _OPTIONAL if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("socketio")
    finally:
        for name in hidden:
            del sys.modules[name]
