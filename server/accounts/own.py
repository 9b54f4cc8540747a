"""A player's own account: its password, its sign-ins, its data and its end."""

import asyncio
from typing import Literal

from msgspec import Struct
from quart import Blueprint, redirect, render_template
from quart.typing import ResponseReturnValue

from corpus.errors import Refusal
from server.accounts import deletion, download, traces
from server.accounts.forms import Credentials, Password, confirm
from server.accounts.passwords import hash_password
from server.web.context import services
from server.web.guard import COSTLY, READS, WRITES, guarded, spend
from server.web.signins import signed_in_at, signed_out_at
from store import accounts
from store.accounts import Player

blueprint = Blueprint("own", __name__, url_prefix="/account")

_DOWNLOADS_A_MINUTE = 5


class Shown(Struct):
    done: Literal["", "password"] = ""


class NewPassword(Struct):
    old: Password
    password: Password


class Farewell(Struct):
    answers: Literal["keep", "withdraw"]
    password: Password = ""
    sure: bool = False


async def _page(player: Player, **shown: str) -> str:
    roles = await services().database.run(accounts.roles_of, player)
    return await render_template("account.html", admin=("admin", None) in roles, staff=bool(roles), **shown)


@blueprint.get("")
@guarded("player", READS)
async def account(player: Player, given: Shown) -> ResponseReturnValue:
    return await _page(player, done=given.done)


@blueprint.post("")
@guarded("player", COSTLY)
async def register(player: Player, given: Credentials) -> ResponseReturnValue:
    try:
        if not player.guest:
            raise Refusal("This account has a password already.")
        await services().database.run(accounts.register, player, given.name, await hash_password(given.password))
    except Refusal as refusal:
        return await _page(player, name=given.name, error=str(refusal)), 400
    return redirect("/account", 303)


@blueprint.post("/password")
@guarded("player", COSTLY)
async def change_password(player: Player, given: NewPassword) -> ResponseReturnValue:
    try:
        await confirm(player, given.old)
        token = await services().database.run(accounts.change_password, player, await hash_password(given.password))
    except Refusal as refusal:
        return await _page(player, error=str(refusal)), 400
    await services().sockets.close_player(player.id)
    return signed_in_at("/account?done=password", token)


@blueprint.post("/signout")
@guarded("player", WRITES)
async def sign_out_everywhere(player: Player) -> ResponseReturnValue:
    await services().database.run(accounts.sign_out_everywhere, player)
    await services().sockets.close_player(player.id)
    return signed_out_at("/signin")


@blueprint.get("/data")
@guarded("player", COSTLY)
async def data(player: Player) -> ResponseReturnValue:
    await spend("download", player.id, _DOWNLOADS_A_MINUTE)
    headers = {"Content-Type": "application/json", "Content-Disposition": 'attachment; filename="byname-data.json"'}
    return await services().database.run(download.all_about, player), headers


@blueprint.get("/delete")
@guarded("player", READS)
async def delete_form() -> ResponseReturnValue:
    return await render_template("accounts/delete.html")


@blueprint.post("/delete")
@guarded("player", COSTLY)
async def delete(player: Player, given: Farewell) -> ResponseReturnValue:
    database = services().database
    try:
        if not player.guest:
            await confirm(player, given.password)
        elif not given.sure:
            raise Refusal("Tick the box to confirm.")
        await database.run(deletion.delete_account, player, withdraw=given.answers == "withdraw")
    except Refusal as refusal:
        return await render_template("accounts/delete.html", answers=given.answers, error=str(refusal)), 400
    await services().sockets.close_player(player.id)
    await asyncio.to_thread(traces.erase, database.engine, player.id)
    return signed_out_at("/account/deleted")


@blueprint.get("/deleted")
@guarded("anyone", READS)
async def deleted() -> ResponseReturnValue:
    return await render_template("accounts/deleted.html")
