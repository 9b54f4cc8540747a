"""The sign-in cookie. It holds only a random token: the sign-in itself is kept on the server."""

from quart import g, redirect, request
from werkzeug.wrappers import Response

from server.web.context import services
from store import accounts
from store.accounts import SIGNIN_COOKIE, Player


async def current_player() -> Player | None:
    if "player" not in g:
        token = request.cookies.get(SIGNIN_COOKIE)
        g.player = await services().database.run(accounts.signed_in, token) if token else None
    player: Player | None = g.player
    return player


def signed_in_at(location: str, token: str) -> Response:
    response = redirect(location, 303)
    # Behind a proxy that is not trusted, only the setting tells that players come by HTTPS.
    secure = request.is_secure or services().settings.url.lower().startswith("https://")
    response.set_cookie(
        SIGNIN_COOKIE, token, max_age=accounts.SIGNIN_SECONDS, httponly=True, samesite="Lax", secure=secure
    )
    return response


def signed_out_at(location: str) -> Response:
    response = redirect(location, 303)
    response.delete_cookie(SIGNIN_COOKIE)
    return response
