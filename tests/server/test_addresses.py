"""The address in links. Nothing here listens beyond loopback, or connects to the addresses named."""

import socket
from types import SimpleNamespace

import psutil

from server.runtime.addresses import addresses


def test_a_server_open_to_others_is_named_by_the_network_that_they_share(monkeypatch):
    cards = {
        "lo": ["127.0.0.1", "::1"],
        "docker0": ["172.17.0.1"],
        "eth0": ["192.0.2.9"],
        "eth1": ["169.254.3.4"],
        "wlan0": ["fe80::1%wlan0", "192.0.2.7", "2001:db8::7"],
    }

    def own(host):
        return SimpleNamespace(address=host, family=socket.AF_INET6 if ":" in host else socket.AF_INET)

    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {name: [*map(own, hosts)] for name, hosts in cards.items()})
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "eth0") for name in cards})
    assert addresses("0.0.0.0", 80) == ["http://192.0.2.7:80", "http://172.17.0.1:80", "http://127.0.0.1:80"]
    assert addresses("::", 80) == ["http://[2001:db8::7]:80", "http://[::1]:80"]
    assert addresses("localhost", 80) == ["http://localhost:80"]


def test_this_machines_own_cards_can_be_read():
    *others, last = addresses("0.0.0.0", 80)
    assert last == "http://127.0.0.1:80"
    assert not any("//127." in each for each in others)
