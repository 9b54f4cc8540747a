"""Making and finding projects."""

import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Engine, Row, bindparam, delete, insert, select, update
from sqlalchemy.exc import NoResultFound

from corpus.errors import Refusal
from store.revisions import next_revision
from store.settings import ProjectSettings
from store.tables import projects

FIRST_NAME = "main"
LONGEST_NAME = 80
_BY_ID, _BY_KEY = (select(projects).where(column == bindparam("wanted")) for column in projects.c["id", "key"])


class Project(msgspec.Struct, frozen=True):
    id: int
    name: str
    key: str
    salt: str
    public: bool
    settings: ProjectSettings
    edition: int
    heard: int


def _project(row: Row[Any]) -> Project:
    settings = msgspec.json.decode(row.settings, type=ProjectSettings)
    return Project(row.id, row.name, row.key, row.salt, row.public, settings, row.edition, row.heard)


def list_projects(db: Connection, *conditions: ColumnElement[bool]) -> list[Project]:
    return [_project(row) for row in db.execute(select(projects).where(*conditions).order_by(projects.c.id))]


def project_by_id(db: Connection, project_id: int) -> Project:
    if row := db.execute(_BY_ID, {"wanted": project_id}).first():
        return _project(row)
    raise NoResultFound("The project has been deleted.")


def project_by_key(db: Connection, key: str) -> Project | None:
    row = db.execute(_BY_KEY, {"wanted": key}).first()
    return _project(row) if row else None


def find_project(engine: Engine, name: str | None) -> Project | None:
    """The project of that name, in any letter case, or with no name the only one."""
    with engine.connect() as db:
        found = [each for each in list_projects(db) if name is None or each.name.casefold() == name.strip().casefold()]
    if len(found) > 1:
        raise Refusal(
            f"There are several projects ({', '.join(each.name for each in found)}): name one with --project."
        )
    return found[0] if found else None


def require_project(engine: Engine, name: str | None) -> Project:
    if project := find_project(engine, name):
        return project
    with engine.connect() as db:
        names = ", ".join(each.name for each in list_projects(db))
    if names:
        raise Refusal(f"There is no project called {name!r}; the projects are: {names}.")
    raise Refusal("There is no project yet: make one with `byname import FILE`.")


def create_project(
    engine: Engine, name: str, *, public: bool = False, settings: ProjectSettings | None = None
) -> Project:
    name = name.strip()
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"A project's name needs 1 to {LONGEST_NAME} characters.")
    row = {
        "name": name,
        "key": secrets.token_hex(12),
        "salt": secrets.token_hex(16),
        "public": public,
        "settings": msgspec.json.encode(settings or ProjectSettings()),
        "created_at": time.time(),
    }
    with engine.begin() as db:
        return _project(db.execute(insert(projects).returning(projects), row).one())


def save_settings(db: Connection, project_id: int, settings: ProjectSettings) -> None:
    """Starts a new edition, which tells running servers to read the project again once a revision is taken."""
    change = update(projects).where(projects.c.id == project_id)
    db.execute(change.values(settings=msgspec.json.encode(settings), edition=projects.c.edition + 1))


@contextmanager
def project_for_import(engine: Engine, name: str | None) -> Iterator[Project]:
    """The project, made if need be, and unmade again if the import fails."""
    if found := find_project(engine, name):
        yield found
        return
    made = create_project(engine, name or FIRST_NAME)
    try:
        yield made
    except BaseException:
        with engine.begin() as db:
            db.execute(delete(projects).where(projects.c.id == made.id))
        raise


def change_settings(db: Connection, project_id: int, values: Mapping[str, object]) -> Project:
    """Values may be strings, as a form or a command line gives them. `public` counts as a setting."""
    if values:
        next_revision(db)
        project = project_by_id(db, project_id)
        current = {"public": project.public} | msgspec.to_builtins(project.settings)
        if unknown := values.keys() - current.keys():
            raise Refusal(f"There is no setting {min(unknown)!r}; the settings are: {', '.join(current)}.")
        current.update(values)
        try:
            public = msgspec.convert(current.pop("public"), bool, strict=False)
            save_settings(db, project_id, msgspec.convert(current, ProjectSettings, strict=False))
        except msgspec.ValidationError as error:
            raise Refusal(f"That setting is wrong: {str(error).replace('$.', '')}.") from None
        db.execute(update(projects).where(projects.c.id == project_id).values(public=public))
    return project_by_id(db, project_id)
