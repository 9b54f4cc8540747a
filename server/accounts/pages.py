"""Signing in and out, and one-time links."""

import re
from random import Random
from typing import Annotated

from msgspec import Meta
from quart import Blueprint, abort, render_template, request
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection

from corpus.errors import Refusal
from corpus.names import key
from game.guests import guest_name
from server.accounts import admin, own, upkeep
from server.accounts.forms import TRIES_A_MINUTE, Credentials
from server.accounts.passwords import hash_password, is_right
from server.web.context import services
from server.web.guard import COSTLY, READS, WRITES, guarded, spend, visitor_network
from server.web.signins import signed_in_at, signed_out_at
from store import accounts
from store.accounts import SIGNIN_COOKIE, Player
from store.invitations import find_invitation, spend_invitation

blueprint = Blueprint("accounts", __name__)
blueprint.register_blueprint(own.blueprint)
blueprint.register_blueprint(admin.blueprint)
blueprint.while_app_serving(upkeep.keep_tidy)

_SPENT = "This link has been used or has expired. Ask for a new one."
# Browsers read "//" and "/\" as the start of another site's address, and drop tabs and line breaks first.
_OWN_PATH = re.compile(r"(?!.*\\)/(?!/)[!-~]*")


class SignIn(Credentials):
    next: Annotated[str, Meta(max_length=2000)] = "/"


@blueprint.get("/signin")
@guarded("anyone", READS)
async def signin_form() -> ResponseReturnValue:
    return await render_template("signin.html")


@blueprint.post("/signin")
@guarded("anyone", COSTLY)
async def signin(given: SignIn) -> ResponseReturnValue:
    # Counted for each network, so that a stranger's guesses cannot lock the owner out.
    await spend("signin", f"{visitor_network()} {key(given.name)}", TRIES_A_MINUTE)
    database = services().database
    player = await database.run(accounts.player_by_name, given.name)
    right = await is_right(given.password, player.password if player else None)
    if player and right and (token := await database.run(accounts.sign_in_by_password, player)):
        return signed_in_at(given.next if _OWN_PATH.fullmatch(given.next) else "/", token)
    return await render_template("signin.html", name=given.name, error="That name and password do not match."), 400


@blueprint.post("/signout")
@guarded("anyone", WRITES)
async def signout() -> ResponseReturnValue:
    token = request.cookies.get(SIGNIN_COOKIE, "")
    await services().database.run(accounts.sign_out, token)
    await services().sockets.close_signin(token)
    return signed_out_at("/")


async def _invited(token: str) -> Player | None:
    if (invitation := await services().database.run(find_invitation, token)) is None:
        abort(404, _SPENT)
    return invitation.player


@blueprint.get("/welcome/<token>")
@guarded("anyone", READS)
async def welcome(token: str) -> ResponseReturnValue:
    """Only the form spends the link, since mail scanners and chat previews open links too."""
    return await render_template("welcome.html", invited=await _invited(token))


@blueprint.post("/welcome/<token>")
@guarded("anyone", COSTLY)
async def accept(token: str, given: Credentials) -> ResponseReturnValue:
    invited = await _invited(token)
    try:
        password_hash = await hash_password(given.password)
        signin_token = await services().database.run(_accept, token, invited, given.name, password_hash)
    except Refusal as refusal:
        return await render_template("welcome.html", invited=invited, name=given.name, error=str(refusal)), 400
    if invited:
        await services().sockets.close_player(invited.id)
    return signed_in_at("/", signin_token)


def _accept(db: Connection, token: str, player: Player | None, name: str, password_hash: str) -> str:
    if not spend_invitation(db, token):
        raise Refusal(_SPENT)
    if player:
        return accounts.change_password(db, player, password_hash)
    player = accounts.register(db, accounts.create_guest(db, guest_name(Random())), name, password_hash)
    accounts.appoint(db, player, "admin", None)
    return accounts.sign_in(db, player)
