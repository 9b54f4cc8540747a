"""Signing in and out, adding a password, and one-time links."""

from random import Random

from limits import RateLimitItemPerMinute
from quart import Blueprint, abort, redirect, render_template, request
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection

from corpus.errors import Refusal
from corpus.names import key
from game.guests import guest_name
from server.accounts.passwords import hash_password, is_right
from server.accounts.signins import COOKIE, current_player, signed_in_at
from server.context import services
from store import accounts
from store.accounts import Player

blueprint = Blueprint("accounts", __name__)

_GUESSES = RateLimitItemPerMinute(10)
_SPENT = "This link has been used or has expired. Ask for a new one."


async def _form() -> tuple[str, str]:
    form = await request.form
    return form.get("name", "")[:200], form.get("password", "")


@blueprint.route("/signin", methods=["GET", "POST"])
async def signin() -> ResponseReturnValue:
    if request.method != "POST":
        return await render_template("signin.html")
    name, password = await _form()
    database = services().database
    if not services().limiter.hit(_GUESSES, "signin", key(name)):
        return await render_template("signin.html", name=name, error="Too many tries: wait a minute."), 429
    player = await database.run(accounts.player_by_name, name)
    if player is None or not await is_right(password, player.password):
        return await render_template("signin.html", name=name, error="That name and password do not match."), 400
    return signed_in_at("/", await database.run(accounts.sign_in, player))


@blueprint.post("/signout")
async def signout() -> ResponseReturnValue:
    token = request.cookies.get(COOKIE, "")
    await services().database.run(accounts.sign_out, token)
    await services().sockets.close_signin(token)
    response = redirect("/", 303)
    response.delete_cookie(COOKIE)
    return response


@blueprint.route("/account", methods=["GET", "POST"])
async def account() -> ResponseReturnValue:
    if (player := await current_player()) is None:
        return redirect("/signin", 303)
    if request.method != "POST":
        return await render_template("account.html")
    name, password = await _form()
    try:
        if not player.guest:
            raise Refusal("This account has a password already.")
        await services().database.run(accounts.register, player, name, await hash_password(password))
    except Refusal as refusal:
        return await render_template("account.html", name=name, error=str(refusal)), 400
    return redirect("/account", 303)


@blueprint.route("/welcome/<token>", methods=["GET", "POST"])
async def welcome(token: str) -> ResponseReturnValue:
    """Only the form spends the link, since mail scanners and chat previews open links too."""
    database = services().database
    if (invitation := await database.run(accounts.find_invitation, token)) is None:
        abort(404, _SPENT)
    if request.method != "POST":
        return await render_template("welcome.html", invited=invitation.player)
    name, password = await _form()
    try:
        signin_token = await database.run(_accept, token, invitation.player, name, await hash_password(password))
    except Refusal as refusal:
        return await render_template("welcome.html", invited=invitation.player, name=name, error=str(refusal)), 400
    return signed_in_at("/", signin_token)


def _accept(db: Connection, token: str, player: Player | None, name: str, password_hash: str) -> str:
    if not accounts.spend_invitation(db, token):
        raise Refusal(_SPENT)
    if player is None:
        player = accounts.create_guest(db, guest_name(Random()))
        accounts.appoint(db, player, "admin", None)
    else:
        name = player.name
        accounts.sign_out_everywhere(db, player)
    return accounts.sign_in(db, accounts.register(db, player, name, password_hash))
