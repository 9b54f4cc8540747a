"""What a page's handler can reach."""

from typing import TYPE_CHECKING

from msgspec import Struct
from quart import current_app

from server.cluster.peers import Peers
from server.database import Database
from server.rates import Rates
from server.settings import Settings

if TYPE_CHECKING:
    from server.play.sockets import Sockets


class Services(Struct):
    settings: Settings
    database: Database
    sockets: "Sockets"
    peers: Peers
    rates: Rates


def services() -> Services:
    found: Services = current_app.extensions["byname"]
    return found
