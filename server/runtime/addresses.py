"""Where players reach the server, when BYNAME_URL does not say."""

import os
import socket
from ipaddress import ip_address

import psutil
from sqlalchemy import Connection, delete, insert, select

from store.tables import serving

_EVERYWHERE = ("", "0.0.0.0", "::")
# The bridges of containers and virtual machines, and tunnels, which classmates are not on.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vboxnet", "lx", "tun", "utun", "wg")


def addresses(host: str, port: int) -> list[str]:
    """Of a server that listens there, the likeliest first. Nothing is sent to find out."""
    family, loopback = (socket.AF_INET6, "::1") if ":" in host else (socket.AF_INET, "127.0.0.1")
    hosts = [*_network_hosts(family), loopback] if host in _EVERYWHERE else [host]
    return [f"http://[{each}]:{port}" if ":" in each else f"http://{each}:{port}" for each in hosts]


def _network_hosts(family: socket.AddressFamily) -> list[str]:
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    cards = sorted(psutil.net_if_addrs().items(), key=lambda card: card[0].lower().startswith(_VIRTUAL))
    found = [ip_address(each.address) for name, own in cards if name in up for each in own if each.family == family]
    return [str(each) for each in found if not (each.is_loopback or each.is_link_local)]


def announce(db: Connection, address: str) -> None:
    db.execute(delete(serving))
    db.execute(insert(serving), {"address": address, "pid": os.getpid()})


def running_at(db: Connection) -> str | None:
    row = db.execute(select(serving)).first()
    return row.address if row and psutil.pid_exists(row.pid) else None
