"""What a page's handler can reach."""

from msgspec import Struct
from quart import current_app

from server.cluster.peers import Peers
from server.cluster.rates import Rates
from server.play.sockets import Sockets
from server.runtime.database import Database
from server.settings import Settings


class Services(Struct):
    settings: Settings
    database: Database
    sockets: Sockets
    peers: Peers
    rates: Rates


def services() -> Services:
    found: Services = current_app.extensions["byname"]
    return found
