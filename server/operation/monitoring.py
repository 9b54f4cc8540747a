"""What a load balancer and a metrics scraper ask."""

import hmac
from contextlib import suppress

from quart import Blueprint, abort, current_app, request
from quart.typing import ResponseReturnValue
from sqlalchemy.exc import SQLAlchemyError

from server.web.context import services
from server.web.guard import READS, guarded
from server.web.signins import current_player
from store.accounts import roles_of
from store.revisions import read_head

blueprint = Blueprint("monitoring", __name__)


@blueprint.get("/health")
@guarded("anyone", READS)
async def health() -> ResponseReturnValue:
    """A restart mends nothing that is wrong with the database, so this does not ask it."""
    return "ok", {"Content-Type": "text/plain"}


@blueprint.get("/ready")
@guarded("anyone", READS)
async def ready() -> ResponseReturnValue:
    """Play goes on without Redis, so a worker is ready without it."""
    try:
        await services().database.run(read_head)
        database = True
    except SQLAlchemyError:
        database = False
    draining, peers = services().sockets.events.draining, services().peers
    state = {"database": database, "draining": draining, "workers": 1 + len(peers)}
    return state, 200 if database and not draining else 503


@blueprint.get("/metrics")
@guarded("anyone", READS)
async def metrics() -> ResponseReturnValue:
    """A scraper's token is a setting, so that it works while the database is down."""
    if not _has_token() and not await _is_admin():
        abort(401, "Sign in as an admin, or send BYNAME_METRICS_TOKEN as a bearer token.")
    # Most servers are never scraped.
    from server.operation.metrics import Scrape, read_backlog

    backlog = None
    with suppress(SQLAlchemyError):
        backlog = await services().database.run(read_backlog)
    scrape = Scrape(await current_app.extensions["readings"].exchange(), backlog)
    return scrape.encode(), {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}


def _has_token() -> bool:
    wanted, (scheme, _, given) = (
        services().settings.metrics_token,
        request.headers.get("Authorization", "").partition(" "),
    )
    return bool(wanted) and scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), wanted.encode())


async def _is_admin() -> bool:
    player = await current_player()
    return player is not None and ("admin", None) in await services().database.run(roles_of, player)
