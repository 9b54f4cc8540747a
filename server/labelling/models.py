"""Reading a project's fitted consensus model."""

from sqlalchemy import Connection, bindparam, select

from scoring.consensus import Model
from store.tables import models

_FITTED_AT = select(models.c.fitted_at).where(models.c.project_id == bindparam("project"))


def read_model(db: Connection, project_id: int) -> Model:
    data = db.scalar(select(models.c.data).where(models.c.project_id == project_id))
    return Model.from_bytes(data) if data else Model()


class Models:
    """Each project's, read again only after a refit."""

    def __init__(self) -> None:
        self._kept: dict[int, tuple[float | None, Model]] = {}

    def of(self, db: Connection, project_id: int) -> Model:
        fitted_at = db.scalar(_FITTED_AT, {"project": project_id})
        if project_id not in self._kept or self._kept[project_id][0] != fitted_at:
            self._kept[project_id] = fitted_at, read_model(db, project_id)
        return self._kept[project_id][1]
