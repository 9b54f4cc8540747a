"""Finding the texts that were last labelled before a big project's latest refit."""

from sqlalchemy import Connection, bindparam, select

from store.tables import models, texts

_REFITTED = select(models.c.project_id, models.c.outdated_before).where(models.c.outdated_before.is_not(None))
_OUTDATED = (
    select(texts.c.id)
    .where(texts.c.project_id == bindparam("project"), texts.c.revision < bindparam("before"))
    .order_by(texts.c.revision)
    .limit(bindparam("most"))
)


class Sweep:
    def __init__(self) -> None:
        self._done: dict[int, int] = {}

    def outdated(self, db: Connection, most: int) -> list[int]:
        """Each stays outdated until it gets a new revision."""
        found: list[int] = []
        for project_id, before in db.execute(_REFITTED).all():
            if len(found) < most and self._done.get(project_id) != before:
                ids = db.scalars(_OUTDATED, {"project": project_id, "before": before, "most": most - len(found)}).all()
                found += ids
                if not ids:
                    self._done[project_id] = before
        return found
