"""Styles and browser modules. Only these are compressed: a page holds secrets that its compressed size could betray."""

from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

STATIC = Path(__file__).parents[2] / "static"


class _Revalidated(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        """Modules import each other by plain names, so after an upgrade a browser must not keep any of the old."""
        response = super().file_response(*arguments, **options)
        response.headers.update({"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"})
        return response


def with_static_files(pages: Any) -> ASGIApp:
    files = GZipMiddleware(Starlette(routes=[Mount("/static", _Revalidated(directory=STATIC))]), compresslevel=6)

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        is_static = scope["type"] == "http" and scope["path"].startswith("/static/")
        await (files if is_static else pages)(scope, receive, send)

    return route
