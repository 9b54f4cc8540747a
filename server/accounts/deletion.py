"""Deleting an account. Its row stays, without a name, because foreign keys would take its moves along. This blocks."""

import time

from sqlalchemy import Connection, delete, select, update

from server.accounts.staff import keep_an_admin
from server.exclusion import rebrief, set_excluded
from store import accounts
from store.accounts import Player
from store.revisions import next_revision
from store.tables import (
    api_tokens,
    appeals,
    cases,
    invitations,
    members,
    participants,
    players,
    reports,
    roles,
    rulings,
    signins,
)


def delete_account(db: Connection, player: Player, *, withdraw: bool) -> None:
    """All that one short transaction can do. `traces.erase` must follow."""
    keep_an_admin(db, player)
    if player.former_name:
        accounts.bar_name(db, player.former_name)
    both = accounts.person(player.id)
    for table in (signins, invitations, roles, api_tokens, participants):
        db.execute(delete(table).where(table.c.player_id.in_(both)))
    db.execute(update(cases).where(cases.c.claimed_by == player.id).values(claimed_by=None))
    nameless = {"name": accounts.DELETED_NAME, "login": None, "password": None, "deleted_at": time.time()}
    db.execute(update(players).where(players.c.id.in_(both)).values(nameless))
    db.execute(update(players).where(players.c.id == player.id).values(erasing=True))

    mine = members.c.player_id.in_(both)
    db.execute(update(members).where(mine).values(address=None, on_boards=False, revision=next_revision(db)))
    against = select(cases.c.id).join(members).where(mine)
    db.execute(delete(appeals).where(appeals.c.case_id.in_(against)))
    quoting = update(reports).where(reports.c.case_id.in_(against)).values(quote="")
    db.execute(quoting if withdraw else quoting.where(reports.c.about != "note"))
    renamings = update(rulings).where(rulings.c.case_id.in_(against), rulings.c.action == "rename")
    db.execute(renamings.values(undo=b"{}"))
    for member_id, project_id in db.execute(select(members.c.id, members.c.project_id).where(mine)).all():
        rebrief(db, project_id, member_id)
        if withdraw:
            set_excluded(db, project_id, member_id, True)
    if withdraw:
        db.execute(update(members).where(mine).values(withdrawn=True))
