"""The periodic job that drops what has expired and finishes deletions."""

import asyncio
import time
from collections.abc import AsyncGenerator

from sqlalchemy import Engine, select, update

from server.accounts import traces
from server.runtime.tasks import Tasks
from server.web.context import services
from store import accounts
from store.tables import players

_EVERY_SECONDS = 300
# By then no dealer still holds a recording under the old name.
_SETTLED_SECONDS = 300


async def keep_tidy() -> AsyncGenerator[None, None]:
    tasks, engine = Tasks(), services().database.engine
    tasks.every(_EVERY_SECONDS, lambda: asyncio.to_thread(tidy, engine, time.time()))
    yield
    await tasks.close()


def tidy(engine: Engine, now: float) -> None:
    """A deletion's second pass catches matches that were dealt during the first, or makes up for one cut short."""
    with engine.begin() as db:
        accounts.drop_expired(db, now)
        due = db.scalars(select(players.c.id).where(players.c.erasing, players.c.deleted_at < now - _SETTLED_SECONDS))
        player_ids = due.all()
    for player_id in player_ids:
        traces.erase(engine, player_id)
        with engine.begin() as db:
            db.execute(update(players).where(players.c.id == player_id).values(erasing=False))
