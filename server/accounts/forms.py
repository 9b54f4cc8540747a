"""What the account pages share: the bounds of their fields, and the check of a password."""

from typing import Annotated

from msgspec import Meta, Struct

from corpus.errors import Refusal
from server.accounts.passwords import is_right
from server.web.guard import spend, visitor_network
from store.accounts import Player

# Wider than what is accepted, so that the form can say what is wrong.
Name = Annotated[str, Meta(max_length=200)]
Password = Annotated[str, Meta(max_length=1000)]

TRIES_A_MINUTE = 10


class Credentials(Struct):
    name: Name = ""
    password: Password = ""


async def confirm(player: Player, password: str) -> None:
    """A browser that was left signed in is not enough to take or destroy the account."""
    await spend("confirm", f"{player.id} {visitor_network()}", TRIES_A_MINUTE)
    if not await is_right(password, player.password):
        raise Refusal("That is not your present password.")
