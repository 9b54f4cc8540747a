"""Every route's three rules, declared where it is and enforced here: who may call it, how often, and with what."""

from collections.abc import Awaitable, Callable
from functools import cache, wraps
from typing import Annotated, Any, Literal, NamedTuple, TypeVar
from urllib.parse import urlencode

import msgspec
from msgspec import Meta
from quart import Response, abort, g, request
from sqlalchemy import Connection

from server.cluster.rates import network
from server.web.context import services
from server.web.signins import current_player
from store import accounts
from store.accounts import Player
from store.projects import Project, list_projects
from store.tables import projects

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])

# The last three need the route's `project_id`, and admins pass them all. `staff` is a researcher or a moderator.
Who = Literal["anyone", "player", "admin", "researcher", "moderator", "staff"]

# The database refuses a larger number with an error.
PROJECT = "<int(max=2147483647):project_id>"

# For the fields of `given`. A flag is there, with any value, or is None.
Line = Annotated[str, Meta(max_length=1000)]
Paragraphs = Annotated[str, Meta(max_length=50_000)]
Page = Annotated[int, Meta(ge=1, le=1_000_000)]
Flag = Line | None


class Budget(NamedTuple):
    """Requests a minute. An address has room for a lecture hall, in which nobody may be signed in yet."""

    name: str
    player: int
    address: int


READS = Budget("reads", 600, 30_000)
WRITES = Budget("writes", 240, 6000)
# Those that hash a password, start a process, or pass over all that a player or a project has.
COSTLY = Budget("costly", 60, 600)


class Rule(NamedTuple):
    who: str
    budget: Budget
    # What the query and the form must fit. None for a route that reads neither.
    given: Any


def guarded(who: Who, budget: Budget) -> Callable[[Handler], Handler]:
    """Goes below the route's decorator. The handler may name any of these parameters, beside the path's own:

    `player`, who is signed in; `project`, in place of `project_id`, for the roles that need one; and `given`,
    annotated with the Struct that the query and the form, or else a JSON body, are converted to. A field of a list type
    takes repeats, and any other the last: a checkbox follows a hidden "false", since an empty one sends nothing.
    """

    def guard(handler: Handler) -> Handler:
        wanted = handler.__annotations__

        @wraps(handler)
        async def view(**path: Any) -> Any:
            await spend(budget.name, visitor_network(), budget.address)
            if player := await current_player():
                await spend(budget.name, player.id, budget.player)
            elif who != "anyone":
                back = f"?{urlencode({'next': request.full_path.rstrip('?')})}" if request.method == "GET" else ""
                abort(Response(status=303, headers={"Location": f"/signin{back}"}))
            if player and who not in ("anyone", "player"):
                project = await services().database.run(_admit, player, who, path.get("project_id"))
                if "project" in wanted:
                    del path["project_id"]
                    path["project"] = project
            if "player" in wanted:
                path["player"] = player
            if "given" in wanted:
                path["given"] = g.given = await _read(wanted["given"])
            return await handler(**path)

        view.rule = Rule(who, budget, wanted.get("given"))  # type: ignore[attr-defined]
        return view  # type: ignore[return-value]

    return guard


def visitor_network() -> str:
    return network(request.remote_addr or "")


async def spend(what: str, who: str | int, per_minute: int) -> None:
    if not await services().rates.allow(what, who, per_minute):
        abort(429, "Too many requests have come from you or your network. Wait a minute.")


def _admit(db: Connection, player: Player, who: Who, project_id: int | None) -> Project | None:
    """To anyone without the role, the page does not exist."""
    roles = accounts.roles_of(db, player)
    enough = {"admin": (), "staff": ("researcher", "moderator")}.get(who, (who,))
    allowed = ("admin", None) in roles or any((role, project_id) in roles for role in enough)
    found = list_projects(db, projects.c.id == project_id) if allowed and project_id is not None else []
    if not allowed or (project_id is not None and not found):
        abort(404, "There is no page here that is open to you.")
    return found[0] if found else None


async def _read(kind: Any) -> Any:
    try:
        if request.method == "POST" and request.is_json:
            return msgspec.json.decode(await request.get_data(), type=kind)
        values = await request.values if request.method == "POST" else request.args
        lists = _list_fields(kind)
        given = {name: values.getlist(name) if name in lists else values.getlist(name)[-1] for name in values}
        return msgspec.convert(given, kind, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        abort(400, f"That request is malformed: {str(error).replace('$.', '')}.")


@cache
def _list_fields(kind: Any) -> set[str]:
    fields = msgspec.inspect.type_info(kind).fields  # type: ignore[attr-defined]
    return {field.encode_name for field in fields if isinstance(field.type, msgspec.inspect.ListType)}
