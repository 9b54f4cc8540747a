"""A project's settings page."""

import re
from collections.abc import Mapping

import msgspec
from msgspec import Struct
from quart import Blueprint, redirect
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection, select

from corpus.checks import LONGEST_TYPE
from corpus.errors import Refusal
from corpus.names import key
from server.desk.access import PREFIX, render
from server.desk.links import play_link
from server.labelling.thresholds import apply_settings
from server.web.context import services
from server.web.guard import READS, WRITES, Flag, Paragraphs, guarded
from store import accounts
from store.accounts import Player
from store.projects import Project
from store.tables import entities, texts

blueprint = Blueprint("desk_settings", __name__)

_SWITCHES = ("public", "paused", "participants_only", "published", "entry_test", "screen_posts")
_NUMBERS = (
    *("rounds", "settle_confidence", "settle_voices", "promote_voices", "most_answers"),
    *("blind_share", "blind_voices", "check_share", "decoy_share"),
)
# All as typed, so that a refused form can be shown again. `apply_settings` gives each its own type.
Typed = msgspec.defstruct(
    "Typed",
    [
        (name, Paragraphs | None, None)
        for name in (*_SWITCHES, *_NUMBERS, "types", "guidelines", "notice", "tagger", "transformer")
    ],
    omit_defaults=True,
)


class Done(Struct):
    """What the form that led here has done."""

    saved: Flag = None
    renewed: Flag = None
    deleted: int = 0
    unknown: int = 0


@blueprint.get(f"{PREFIX}/settings")
@guarded("researcher", READS)
async def settings(project: Project, player: Player, given: Done) -> ResponseReturnValue:
    return await settings_page(project, player, {}, done=given)


@blueprint.post(f"{PREFIX}/settings")
@guarded("researcher", WRITES)
async def save(project: Project, player: Player, given: Typed) -> ResponseReturnValue:  # type: ignore[valid-type]
    typed = {name: value.replace("\r\n", "\n").strip() for name, value in msgspec.to_builtins(given).items()}
    try:
        await services().database.run(_save, project, player, typed)
    except Refusal as refusal:
        return await settings_page(project, player, {"settings": str(refusal)}, typed)
    await services().sockets.library(project.id)
    return redirect(f"/desk/{project.id}/settings?saved", 303)


async def settings_page(
    project: Project,
    player: Player,
    errors: Mapping[str, str],
    typed: Mapping[str, str] | None = None,
    done: Done | None = None,
) -> ResponseReturnValue:
    """`errors` are by form, and `typed` puts back what was refused."""
    values = msgspec.to_builtins(project.settings) | {"public": project.public}
    values |= {name: str(values[name]).lower() for name in _SWITCHES}
    values["types"] = "\n".join(map(_one_line, project.settings.types))
    values["guidelines"] = "\n\n".join(project.settings.guidelines)
    page = await render(
        "settings",
        project,
        values=values | dict(typed or {}),
        errors=errors,
        done=done or Done(),
        link=await play_link(project),
        admin=await services().database.run(_is_admin, player),
    )
    return page, 400 if errors else 200


def _is_admin(db: Connection, player: Player) -> bool:
    return ("admin", None) in accounts.roles_of(db, player)


def _save(db: Connection, project: Project, player: Player, typed: Mapping[str, str]) -> None:
    values: dict[str, object] = dict(typed)
    # A browser lets ".9" through, which is no JSON number.
    values |= {name: "0" + typed[name] for name in _NUMBERS if typed.get(name, "").startswith(".")}
    if "types" in typed:
        values["types"] = _types(db, project, typed["types"])
    if "guidelines" in typed:
        values["guidelines"] = [each.strip() for each in re.split(r"\n\s*\n", typed["guidelines"]) if each]
    if typed.get("notice") == "":
        raise Refusal("Players must be told what becomes of their answers: write a research notice.")
    # The name makes the server download a model, or read a folder.
    if typed.get("transformer", project.settings.transformer) != project.settings.transformer:
        if not _is_admin(db, player):
            raise Refusal("Only an admin can choose the transformer's model.")
        if not typed["transformer"]:
            raise Refusal("Name the transformer's model.")
    apply_settings(db, project.id, values)


def _one_line(words: str) -> str:
    return " ".join(words.split())


def _types(db: Connection, project: Project, typed: str) -> list[str]:
    # An imported type may be spaced in ways that a form does not keep.
    known = {_one_line(type): type for type in project.settings.types}
    types = [known.get(line, line) for line in map(_one_line, typed.split("\n")) if line]
    if not types or any(len(type) > LONGEST_TYPE for type in types):
        raise Refusal(f"Give at least one type, each on a line of up to {LONGEST_TYPE} characters.")
    if len({key(type) or type for type in types}) < len(types):
        raise Refusal("Two of the types have the same name.")
    if removed := [type for type in project.settings.types if type not in types]:
        in_kb = select(entities.c.type).where(entities.c.project_id == project.id, entities.c.type.in_(removed))
        marked = select(texts.c.id).where(texts.c.project_id == project.id, texts.c.given.is_not(None))
        if project.heard or db.scalar(in_kb.limit(1)) or db.scalar(marked.limit(1)):
            raise Refusal(f"The type {removed[0]} may be in use by now. Types can be added, but no longer removed.")
    return types
