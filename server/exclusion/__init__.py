"""Making a member's answers count for nothing, or hiding their words, and taking either back.

Both only set a flag and queue the member. The labelling process, or the next `rebuild` or `export`, does the rest.
"""

import msgspec
from sqlalchemy import Connection, select

from corpus.errors import Refusal
from server.exclusion.effect import Change, Effect, Resting
from server.exclusion.resting import resting_on
from server.labelling.amends import queue_amends
from server.runtime.commands import run_command
from server.settings import Settings
from store.members import change_member, with_twin
from store.projects import Project
from store.tables import members

__all__ = ["Change", "Effect", "Resting", "preview", "rebrief", "resting_on", "set_excluded", "set_muted"]


def set_excluded(db: Connection, project_id: int, member_id: int, excluded: bool) -> None:
    require_member(db, project_id, member_id)
    queue_amends(db, change_member(db, member_id, excluded=excluded), recount=True)


def set_muted(db: Connection, project_id: int, member_id: int, muted: bool) -> None:
    require_member(db, project_id, member_id)
    queue_amends(db, change_member(db, member_id, muted=muted), recount=False)


def rebrief(db: Connection, project_id: int, member_id: int) -> None:
    """After a change of name, since recordings carry it."""
    require_member(db, project_id, member_id)
    queue_amends(db, with_twin(db, member_id), recount=False)


async def preview(settings: Settings, project: Project, member_id: int) -> Effect:
    """What excluding them would change. It fits a model, so it runs as a command."""
    arguments = ["rebuild", f"--project={project.name}", f"--preview-without={member_id}"]
    return msgspec.json.decode(b"".join([chunk async for chunk in run_command(settings, arguments)]), type=Effect)


def require_member(db: Connection, project_id: int, member_id: int) -> None:
    if db.scalar(select(members.c.project_id).where(members.c.id == member_id)) != project_id:
        raise Refusal("This project has no such player.")
