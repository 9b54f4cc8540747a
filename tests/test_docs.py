"""Nothing that users can call goes undocumented."""

import re
from pathlib import Path

import click
import msgspec

from server.cli import byname
from server.play.events import EVENTS
from server.settings import Settings

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def commands(group, prefix):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def test_every_command_and_option():
    introduction, *sections = page("commands.md").split("\n## ")
    for name, command in commands(byname, "byname"):
        [section] = [section for section in sections if re.match(rf"`{name}\b", section)]
        options = [option.opts[-1] for option in command.params if isinstance(option, click.Option)]
        assert [option for option in options if f"`{option}" not in introduction + section] == [], name


def test_every_setting():
    names = [field.encode_name for field in msgspec.structs.fields(Settings)]
    assert [name for name in names if f"`{name}`" not in page("deployment.md")] == []


def test_every_socket_event():
    assert [event for event in EVENTS if f"| `{event}` |" not in page("protocol.md")] == []


def test_every_link_leads_somewhere():
    for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([^)#:]+)[)#]", path.read_text("utf-8")):
            assert (path.parent / target).exists(), (path.name, target)
