"""Which features have no row."""

import re
from collections.abc import Iterator

import click

from bench.features.rows import ROWS
from server.app import create_pages
from server.cli import byname
from server.play.events import EVENTS


def untimed() -> list[str]:
    """Of the GET routes, the API's calls, the socket's events and the commands."""
    routes, timed = create_pages().url_map, set()
    for row in ROWS:
        method, path, *_ = row.what.split()
        if path.startswith("/"):
            path = re.sub(r"\{\w+\}", "1", path.partition("?")[0])
            timed.add((method, routes.bind("").match(path, method, return_rule=True)[0].rule))
    wanted = {("GET", each.rule) for each in routes.iter_rules() if "GET" in each.methods}
    wanted |= {("POST", each.rule) for each in routes.iter_rules() if "POST" in each.methods and "/api/" in each.rule}
    others = [*_commands("byname", byname), *(f"socket {event}" for event in EVENTS)]
    missing = [name for name in others if not any(f"{row.what} ".startswith(f"{name} ") for row in ROWS)]
    return sorted(map(" ".join, wanted - timed)) + missing


def _commands(name: str, command: click.Command) -> Iterator[str]:
    yield name
    for word, below in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", below)
