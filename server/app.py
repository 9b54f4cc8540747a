"""The ASGI application: pages and sockets, with what they share."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from quart import Quart, Response, abort, request
from sqlalchemy import Engine
from starlette.types import ASGIApp, Receive, Scope, Send

from server import pages
from server.accounts import pages as account_pages
from server.api import calls, tokens
from server.cluster.opening import open_relay
from server.cluster.peers import Peers
from server.cluster.rates import Rates
from server.desk import files as desk_files
from server.desk import links as desk_links
from server.desk import lists as desk_lists
from server.desk import overview as desk_overview
from server.desk import projects as desk_projects
from server.desk import settings as desk_settings
from server.desk import text as desk_text
from server.desk import waiting_files
from server.jobs.supervisor import run_jobs
from server.knowledge import pages as kb_pages
from server.knowledge import staff as kb_staff
from server.moderation import pages as moderation_pages
from server.operation import monitoring
from server.operation.readings import SHARE_SECONDS, Readings
from server.play.sockets import Sockets
from server.profiles import pages as profile_pages
from server.runtime.database import Database
from server.runtime.garbage import Collector
from server.runtime.tasks import Tasks
from server.settings import Settings
from server.web.context import Services, services
from server.web.failures import Pages
from server.web.signins import current_player
from server.web.static_files import with_static_files
from server.web.uploads import LimitedRequest

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    # Play links are secrets.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_OTHER_SITES = ("cross-site", "same-site")


def create_pages() -> Quart:
    app = Pages(__name__)
    app.request_class = LimitedRequest
    # A long export must not be cut off after its 200 has gone out.
    app.config.update(RESPONSE_TIMEOUT=None)
    for part in (pages, monitoring, account_pages, kb_pages, kb_staff, profile_pages, moderation_pages, calls, tokens):
        app.register_blueprint(part.blueprint)
    for part in (desk_overview, desk_lists, desk_text, desk_projects, desk_settings, desk_links, desk_files):
        app.register_blueprint(part.blueprint)
    app.before_request(_refuse_other_origins)
    app.before_request(_notice_proxy)
    app.after_request(_add_headers)
    app.context_processor(_template_variables)
    return app


def create_app(settings: Settings, engine: Engine) -> ASGIApp:
    relay = open_relay(settings.redis_url, self_signed=settings.redis_self_signed)
    database, tasks, peers, rates = Database(engine), Tasks(), Peers(relay), Rates(relay, settings.clock_speed)
    sockets = Sockets(database, peers, tasks, rates, settings.clock_speed)
    app, collector = create_pages(), Collector(sockets.__len__)
    app.extensions["byname"] = Services(settings, database, sockets, peers, rates)
    readings = app.extensions["readings"] = Readings(peers.name, sockets, settings)

    @app.before_serving
    async def start() -> None:
        tasks.start(run_jobs(engine, settings.database_url))
        tasks.start(collector.run())
        sockets.start()
        tasks.every(waiting_files.SWEEP_SECONDS, waiting_files.sweep)
        if settings.redis_url:
            tasks.every(SHARE_SECONDS, readings.share)
        _before_stopping(sockets.events.drain, tasks)

    @app.after_serving
    async def stop() -> None:
        await tasks.close()
        await readings.close()
        await database.close()

    site = with_static_files(app)

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        collector.is_due = True
        await (sockets if scope["type"] == "websocket" else site)(scope, receive, send)
        collector.is_due = True

    return route


def _before_stopping(drain: Callable[[], Awaitable[None]], tasks: Tasks) -> None:
    """The web server closes every socket as soon as it hears SIGTERM, so it hears of it only after this."""
    loop, stop = asyncio.get_running_loop(), signal.getsignal(signal.SIGTERM)
    assert callable(stop)

    async def drain_and_stop() -> None:
        await drain()
        stop(signal.SIGTERM, None)

    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(tasks.start, drain_and_stop()))


async def _refuse_other_origins() -> None:
    """Browsers name the page that a form came from. Other programs hold no victim's cookie."""
    ours = (None, f"http://{request.host}", f"https://{request.host}")
    foreign = request.headers.get("Origin") not in ours or request.headers.get("Sec-Fetch-Site") in _OTHER_SITES
    if foreign and request.method not in ("GET", "HEAD"):
        abort(403, "That form was sent from another site.")


async def _notice_proxy() -> None:
    if "X-Forwarded-For" in request.headers and not services().settings.trusted_proxies:
        _warn_of_proxy()


@cache
def _warn_of_proxy() -> None:
    logging.getLogger("byname").warning(
        "A request came through a proxy, so its players all have one address: name it in BYNAME_TRUSTED_PROXIES."
    )


async def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    if request.is_secure:
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    return response


async def _template_variables() -> dict[str, Any]:
    return {"player": await current_player()}
