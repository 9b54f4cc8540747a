"""Cases and staff for tests."""

import msgspec
from sqlalchemy import select, update

from scoring.cheating.signs import suspicion
from store import accounts
from store.cases import case_of
from store.tables import cases


def sign_in(site, project, name, role=None):
    """A member of the project, who may hold a role in it. Returns their id and their cookie."""
    with site.engine.begin() as db:
        player = accounts.create_guest(db, name)
        if role:
            accounts.appoint(db, player, role, project.id)
        return accounts.join(db, player, project.id, project.settings.notice_version), accounts.sign_in(db, player)


def accuse(site, project, member_id, *signs):
    """Opens a case, as the detectors do."""
    with site.engine.begin() as db:
        case_id = case_of(db, project.id, "member_id", member_id, reopen=True)
        found = {"signs": msgspec.json.encode(signs), "suspicion": suspicion(signs)}
        db.execute(update(cases).where(cases.c.id == case_id).values(found))
    return case_id


def row_of(site, table, row_id):
    with site.engine.connect() as db:
        return db.execute(select(table).where(table.c.id == row_id)).one()
