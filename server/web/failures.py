"""What a visitor sees, and what is logged, when a page fails."""

import logging
import sqlite3
from typing import Any

from quart import Quart, g, has_request_context, render_template, request
from quart.typing import ResponseReturnValue
from sqlalchemy import exc
from werkzeug.exceptions import HTTPException, NotFound, ServiceUnavailable

from server.web.signins import current_player

_OUTAGES = (exc.OperationalError, exc.InternalError, exc.InterfaceError, exc.TimeoutError)
_RETRY_SECONDS = {429: "60", 503: "10"}

log = logging.getLogger("byname")


class Pages(Quart):
    def __init__(self, name: str) -> None:
        super().__init__(name, static_folder=None)
        self.register_error_handler(HTTPException, _error_page)
        for outage in _OUTAGES:
            self.register_error_handler(outage, _database_is_down)

    def log_exception(self, exception_info: Any) -> None:
        """Names the route and not the path, which may be a secret link."""
        where = f"{request.method} {request.url_rule}" if has_request_context() else "A request"
        log.error("%s failed.", where, exc_info=exception_info)


async def _database_is_down(error: Exception) -> ResponseReturnValue:
    # SQLite reports a wrong statement with the same class of error.
    if getattr(getattr(error, "orig", None), "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
        raise error
    log.warning("%s %s waits for the database: %s", request.method, request.url_rule, error)
    g.setdefault("player", None)
    kindly = "We cannot reach our database just now. Answers that were accepted are safe. Please try again in a moment."
    return await _error_page(ServiceUnavailable(kindly))


async def _error_page(error: Exception) -> ResponseReturnValue:
    assert isinstance(error, HTTPException)
    code = error.code or 500
    if error.description == NotFound.description:
        error = NotFound("There is no page here. The link may have been cut short, or be meant for someone else.")
    headers = {"Retry-After": _RETRY_SECONDS[code]} if code in _RETRY_SECONDS else {}
    if request.is_json or (code == 503 and request.path.startswith("/api/")):
        return {"error": error.description}, code, headers
    try:
        await current_player()
    except exc.SQLAlchemyError:
        g.player = None
    return await render_template("error.html", error=error), code, headers
