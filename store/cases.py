"""Opening the case against a suspect."""

import time
from typing import Literal

from sqlalchemy import Connection, case

from store.database import upsert
from store.tables import cases, reports

Suspect = Literal["member_id", "text_id", "entity_id"]


def case_of(db: Connection, project_id: int, kind: Suspect, suspect: int | str, *, reopen: bool) -> int:
    """The id of the suspect's one case. Without `reopen`, it is left as it is, or made closed."""
    now = time.time()
    add = upsert(db, cases).values({"project_id": project_id, kind: suspect, "open": reopen, "opened_at": now})
    opened = {"open": True, "opened_at": case((cases.c.open, cases.c.opened_at), else_=now)}
    add = add.on_conflict_do_update(
        index_elements=["project_id", kind] if kind == "entity_id" else [kind],
        set_=opened if reopen else {"open": cases.c.open},
    )
    case_id: int = db.execute(add.returning(cases.c.id)).scalar_one()
    return case_id


def file_report(
    db: Connection, project_id: int, kind: Suspect, suspect: int | str, by: int, about: str, reason: str, quote: str
) -> bool:
    """False for a repeat, which opens nothing again."""
    case_id = case_of(db, project_id, kind, suspect, reopen=False)
    row = {"case_id": case_id, "member_id": by, "about": about, "reason": reason, "quote": quote, "at": time.time()}
    if db.execute(upsert(db, reports).on_conflict_do_nothing().returning(reports.c.id), row).first() is None:
        return False
    case_of(db, project_id, kind, suspect, reopen=True)
    return True
