"""The events that a player may send, and the one place where they are validated and answered."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
from sqlalchemy.exc import SQLAlchemyError

from corpus.errors import Refusal
from game.messages import AnyMove, Leave, Play, Reply, Report, Search
from server.play.hall import Hall
from server.play.halls import Halls
from server.play.meter import Meter
from server.play.sessions import Session

_DRAIN_SECONDS = 5
_OK = Reply(ok=True)
_CLOSED = Reply(ok=False, error="This connection is closing.", retry=True)

log = logging.getLogger("byname")


class Event(NamedTuple):
    """Only a member of the project can send any. All share their socket's allowance, and some have one of their own."""

    decoder: msgspec.json.Decoder[Any]
    handler: Callable[[Hall, Session, Any], Awaitable[Reply | None]]
    per_minute: int | None = None


async def _search(hall: Hall, session: Session, message: Search) -> Reply:
    return Reply(ok=True, entities=hall.search(session, message.query))


EVENTS = {
    "play": Event(msgspec.json.Decoder(Play), Hall.play, per_minute=120),
    "move": Event(msgspec.json.Decoder(AnyMove), Hall.move),
    "leave": Event(msgspec.json.Decoder(Leave), lambda hall, session, message: hall.leave(session)),
    "report": Event(msgspec.json.Decoder(Report), Hall.report, per_minute=120),
    "search": Event(msgspec.json.Decoder(Search), _search),
}
_NAME = msgspec.json.Decoder(str)


class Events:
    def __init__(self, halls: Halls, sessions: Mapping[str, Session], speed: float) -> None:
        self.draining = False
        self.meter = Meter()
        self._halls = halls
        self._sessions = sessions
        self._speed = speed
        self._under_way = 0

    async def handle(self, sid: str, parts: list[msgspec.Raw]) -> Reply:
        """Always replies: a handler that raised would leave the browser waiting."""
        if (session := self._sessions.get(sid)) is None or self.draining:
            return _CLOSED
        self._under_way += 1
        began = time.monotonic()
        try:
            if not 0 < len(parts) <= 2 or (event := EVENTS.get(name := _NAME.decode(parts[0]))) is None:
                raise Refusal(f"Send one of the events {', '.join(EVENTS)}, with one message.")
            if event.per_minute and not session.allowances[name].spend(
                event.per_minute / 60 * self._speed, event.per_minute
            ):
                raise Refusal("You have done that too often. Wait a minute.")
            message = event.decoder.decode(parts[1] if len(parts) > 1 else b"{}")
            reply = await event.handler(self._halls.open[session.project_id], session, message) or _OK
            self.meter.count(name, time.monotonic() - began)
            return reply
        except msgspec.DecodeError as error:
            reply = Reply(ok=False, error=f"The message is malformed: {error}.")
        except Refusal as refusal:
            reply = Reply(ok=False, error=str(refusal))
        except SQLAlchemyError as error:
            log.warning("A move could not be stored: %s", error.args[0])
            reply = Reply(ok=False, error="That could not be stored just now.", retry=True)
        except Exception:
            log.exception("An event failed.")
            reply = Reply(ok=False, error="Something went wrong on our side.")
        finally:
            self._under_way -= 1
        self.meter.refused += 1
        return reply

    async def drain(self) -> None:
        """Takes nothing new, and waits for what is under way to be stored and acknowledged."""
        self.draining = True
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                while self._under_way:
                    await asyncio.sleep(0.01)


async def turn_away(parts: list[msgspec.Raw]) -> Reply:
    """The listener of a socket that is being closed."""
    return _CLOSED
