"""One case: its page, claiming it, ruling on it and taking a ruling back."""

from typing import Annotated

from msgspec import Meta, Struct
from quart import Blueprint, abort, redirect
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection, select

from corpus.errors import Refusal
from server import exclusion
from server.moderation import queue, rulings
from server.moderation.access import PREFIX, Id, address, render, viewer_of
from server.moderation.actions import on_offer
from server.moderation.casefile import read_casefile
from server.moderation.queue import Case, Viewer
from server.web.context import services
from server.web.guard import COSTLY, READS, WRITES, Flag, guarded
from store.accounts import Player
from store.cases import case_of
from store.projects import Project
from store.tables import members

blueprint = Blueprint("case", __name__, url_prefix=PREFIX)

_CASE = "/cases/<int(max=2147483647):case_id>"
Reason = Annotated[str, Meta(max_length=500)]


class Suspect(Struct):
    member: Id


class Claim(Struct):
    # The moderator from whom it is taken over.
    holder: Id | None = None


class Verdict(Struct):
    version: Id
    action: Annotated[str, Meta(max_length=20)]
    reason: Reason
    # Go on to the next case.
    onward: Flag = None
    # As well as the action.
    ban: Flag = None


class Reversal(Struct):
    version: Id
    ruling: Id
    reason: Reason


async def _find(project: Project, player: Player, case_id: int) -> tuple[Viewer, Case]:
    viewer = await viewer_of(project, player)
    if (case := await services().database.run(queue.read_case, viewer, case_id)) is None:
        abort(404, "There is no such case here, or it is your own, which another moderator must work.")
    return viewer, case


async def _page(project: Project, player: Player, case_id: int, **variables: object) -> str:
    viewer, case = await _find(project, player, case_id)
    file = await services().database.run(read_casefile, viewer, case)
    return await render("case", project, viewer, case=case, file=file, **variables)


async def _refused(
    project: Project, player: Player, case_id: int, refusal: Refusal, typed: Verdict | None = None
) -> ResponseReturnValue:
    if isinstance(refusal, rulings.Outdated):
        return await _page(project, player, case_id, notice=str(refusal)), 409
    return await _page(project, player, case_id, error=str(refusal), typed=typed), 400


@blueprint.get(_CASE)
@guarded("staff", READS)
async def show(project: Project, player: Player, case_id: int) -> ResponseReturnValue:
    return await _page(project, player, case_id)


@blueprint.post("/<any(look, open):how>")
@guarded("staff", WRITES)
async def member_case(project: Project, player: Player, how: str, given: Suspect) -> ResponseReturnValue:
    """Goes to a member's case, making it if need be. Only `open` puts it in the queue."""
    viewer = await viewer_of(project, player)

    def find(db: Connection) -> int:
        if db.scalar(select(members.c.project_id).where(members.c.id == given.member)) != project.id:
            abort(404, "This project has no such player.")
        if given.member in viewer.own:
            abort(403, "That is you. Another moderator must work your case.")
        case_id = case_of(db, project.id, "member_id", given.member, reopen=how == "open")
        if how == "open":
            queue.claim(db, viewer, case_id)
        return case_id

    return redirect(address(project, await services().database.run(find)), 303)


@blueprint.post(f"{_CASE}/claim")
@guarded("staff", WRITES)
async def claim(project: Project, player: Player, case_id: int, given: Claim) -> ResponseReturnValue:
    viewer, _ = await _find(project, player, case_id)
    if not await services().database.run(queue.claim, viewer, case_id, given.holder):
        return await _page(project, player, case_id, notice="Another moderator got to this case first."), 409
    return redirect(address(project, case_id), 303)


@blueprint.post(f"{_CASE}/release")
@guarded("staff", WRITES)
async def release(project: Project, player: Player, case_id: int) -> ResponseReturnValue:
    await services().database.run(queue.release, await viewer_of(project, player), case_id)
    return redirect(address(project), 303)


@blueprint.get(f"{_CASE}/exclusion")
@guarded("staff", COSTLY)
async def preview(project: Project, player: Player, case_id: int) -> ResponseReturnValue:
    viewer, case = await _find(project, player, case_id)
    if not case.member_id:
        abort(404, "Only a player’s answers can be excluded.")
    try:
        effect = await exclusion.preview(services().settings, project, case.member_id)
    except Refusal as refusal:
        return await _refused(project, player, case_id, refusal)
    offers = await services().database.run(on_offer, case)
    return await render("exclusion", project, viewer, case=case, effect=effect, offers=offers)


@blueprint.post(f"{_CASE}/rule")
@guarded("staff", WRITES)
async def rule(project: Project, player: Player, case_id: int, given: Verdict) -> ResponseReturnValue:
    viewer, database = await viewer_of(project, player), services().database

    def make(db: Connection) -> None:
        rulings.rule(db, viewer, case_id, given.version, given.action, given.reason)
        if given.ban is not None:
            rulings.rule(db, viewer, case_id, given.version + 1, "ban", given.reason)

    try:
        await database.run(make)
    except Refusal as refusal:
        return await _refused(project, player, case_id, refusal, given)
    await services().sockets.library(project.id)
    following = case_id if given.onward is None else await database.run(queue.claim_next, viewer)
    return redirect(address(project, following), 303)


@blueprint.post(f"{_CASE}/undo")
@guarded("staff", WRITES)
async def undo(project: Project, player: Player, case_id: int, given: Reversal) -> ResponseReturnValue:
    viewer = await viewer_of(project, player)
    try:
        await services().database.run(rulings.take_back, viewer, case_id, given.version, given.ruling, given.reason)
    except Refusal as refusal:
        return await _refused(project, player, case_id, refusal)
    await services().sockets.library(project.id)
    return redirect(address(project, case_id), 303)
