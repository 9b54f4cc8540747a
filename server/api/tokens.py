"""Making, listing and revoking tokens. Only their hashes are stored."""

import secrets
import time
from datetime import UTC, datetime

from msgspec import Struct
from quart import Blueprint, redirect, request
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection, delete, insert, select

from server.desk.access import PREFIX, projects_run_by, render
from server.web.context import services
from server.web.guard import WRITES, Line, guarded
from store.accounts import Player, hash_token
from store.projects import Project
from store.tables import api_tokens, players

blueprint = Blueprint("tokens", __name__, url_prefix=PREFIX)

_LONGEST_NAME = 80


class Named(Struct):
    name: Line = ""


def create_token(db: Connection, project: Project, player: Player, name: str) -> str:
    token = f"byname_{secrets.token_urlsafe(32)}"
    row = {"project_id": project.id, "player_id": player.id, "name": name, "created_at": time.time()}
    db.execute(insert(api_tokens), row | {"token_hash": hash_token(token)})
    return token


def project_of_token(db: Connection, token: str) -> Project | None:
    """A token works only while its maker still runs the project."""
    row = db.execute(select(api_tokens).where(api_tokens.c.token_hash == hash_token(token))).first()
    mine = projects_run_by(db, Player(row.player_id, "", False)) if row else []
    return next((project for project in mine if row and project.id == row.project_id), None)


@blueprint.route("/tokens", methods=["GET", "POST"])
@guarded("researcher", WRITES)
async def tokens(project: Project, player: Player, given: Named) -> ResponseReturnValue:
    database, made = services().database, None
    if request.method == "POST":
        name = given.name.strip()[:_LONGEST_NAME] or "Unnamed"
        made = await database.run(create_token, project, player, name)
    query = select(api_tokens.c.id, api_tokens.c.name, players.c.name, api_tokens.c.created_at)
    query = query.join_from(api_tokens, players).where(api_tokens.c.project_id == project.id).order_by(api_tokens.c.id)
    rows = await database.run(lambda db: db.execute(query).all())
    listed = [(token_id, name, maker, datetime.fromtimestamp(at, UTC).date()) for token_id, name, maker, at in rows]
    return await render("tokens", project, tokens=listed, made=made, origin=request.host_url.rstrip("/"))


@blueprint.post("/tokens/<int(max=2147483647):token_id>/revoke")
@guarded("researcher", WRITES)
async def revoke(project: Project, token_id: int) -> ResponseReturnValue:
    this = delete(api_tokens).where(api_tokens.c.project_id == project.id, api_tokens.c.id == token_id)
    await services().database.run(lambda db: db.execute(this).rowcount)
    return redirect(f"/desk/{project.id}/tokens", 303)
