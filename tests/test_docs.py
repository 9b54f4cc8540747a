"""Nothing that users can call or set goes undocumented, and the manual's links and paths lead somewhere."""

import ast
import re
from pathlib import Path

import click
import msgspec
import pytest

from corpus.formats.readers import READERS
from corpus.formats.writers import WRITERS
from game import messages
from game.strategies import STRATEGIES
from server.api.endpoints import blueprint
from server.app import create_pages
from server.cli import byname
from server.play.events import EVENTS
from server.settings import Settings
from store.settings import ProjectSettings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(path):
    """Without its examples, in which a name explains nothing and `#` starts no heading."""
    return re.sub(r"(?ms)^```.*?^```", "", path.read_text("utf-8"))


def section(name, heading):
    """The introduction, for an empty heading."""
    introduction, *sections = read(ROOT / "docs" / name).split("\n## ")
    found = [each for each in sections if re.match(rf"{heading}\b", each)] if heading else [introduction]
    assert len(found) == 1, f"{name} needs one section on {heading}"
    return found[0]


def missing(names, text):
    names = list(names)
    assert names
    return [name for name in names if f"`{name}`" not in text]


def rows(text):
    """The first cells of its tables."""
    return "".join(re.findall(r"(?m)^\|[^|]*", text))


def fields(struct):
    return [field.encode_name for field in msgspec.structs.fields(struct)]


def commands(group, prefix):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def events_sent():
    """The server has no list of them: it sends with `send(sid, event, message)`."""
    for path in (ROOT / "server" / "play").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(func=func, args=[_, ast.Constant(str(event)), _]) if ast.unparse(func).endswith("send"):
                    yield event


def anchors(path):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", read(path))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_command_and_option():
    for name, command in commands(byname, "byname"):
        text = section("commands.md", "") + section("commands.md", f"`{name}")
        options = {option.opts[-1] for option in command.params if isinstance(option, click.Option)}
        assert options - set(re.findall(r"`(--[\w-]+)", text)) == set(), name


@pytest.mark.parametrize(
    ("names", "name", "heading"),
    [
        (fields(Settings), "deployment.md", "Settings"),
        (["public", *fields(ProjectSettings)], "study.md", "Settings"),
        (EVENTS, "protocol.md", "From the player"),
        (set(events_sent()), "protocol.md", "From the server"),
        (READERS, "formats.md", "Reading other formats"),
        (WRITERS, "formats.md", "Writing other formats"),
        (STRATEGIES, "commands.md", "`byname simulate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_setting_event_format_and_strategy_has_a_row(names, name, heading):
    assert missing(names, rows(section(name, heading))) == []


def test_every_field_of_a_socket_message():
    structs = [each for each in vars(messages).values() if isinstance(each, type) and issubclass(each, msgspec.Struct)]
    named = set(re.findall(r'[`"](\w+)[`"]', read(ROOT / "docs" / "protocol.md")))
    assert {name for struct in structs for name in fields(struct)} - named == set()


def test_every_api_route_and_parameter():
    app, lines = create_pages(), section("protocol.md", "HTTP API").splitlines()
    routes = [route for route in app.url_map.iter_rules() if route.rule.startswith(f"{blueprint.url_prefix}/")]
    assert routes
    for route in routes:
        given = app.view_functions[route.endpoint].rule.given
        for method in route.methods - {"HEAD", "OPTIONS"}:
            call = f"{method} {route.rule}"
            row = "".join(line for line in lines if line.startswith(f"| `{call}`"))
            assert missing([call, *(fields(given) if given else ())], row) == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_anchors_and_paths_lead_somewhere(path):
    for link in re.findall(r"\]\(([^):]+)\)", read(path)):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
    named = re.findall(r"`((?:server|matchmaking|game|scoring|kb|store|corpus|static|bench|tests)/[\w./]*)", read(path))
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_readme_lists_every_page():
    assert [path.name for path in PAGES[1:] if f"(docs/{path.name})" not in read(PAGES[0])] == []
