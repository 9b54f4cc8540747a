"""What a load balancer asks."""

from quart import Blueprint
from quart.typing import ResponseReturnValue
from sqlalchemy.exc import SQLAlchemyError

from server.context import services
from server.guard import READS, guarded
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
    draining, peers = services().sockets.draining, services().peers
    state = {"database": database, "draining": draining, "workers": 1 + len(peers)}
    return state, 200 if database and not draining else 503
