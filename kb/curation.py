"""Merging, splitting, editing and deleting entities. Each is logged, and answers are never touched.

The texts that rest on an entity are labelled again, through `kb.redirects`, and their aliases follow by themselves.
"""

import time
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, Row, insert, select, update

from corpus.errors import Refusal
from corpus.names import key
from store.database import overwrite
from store.projects import project_by_id
from store.revisions import mark_selected_stale, mark_stale, next_revision
from store.tables import aliases, changes, entities, evidence, players, texts

LONGEST_LINE, LONGEST_URL = 300, 500
_HISTORY = 200


class Change(Struct):
    at: float
    by_name: str
    action: str
    entity_id: str
    entity_name: str
    detail: str


class _Edit:
    """One decision about one entity, at one revision."""

    def __init__(self, db: Connection, project_id: int, entity_id: str, by: int | None) -> None:
        self.db, self.project_id, self.by = db, project_id, by
        self.revision = next_revision(db)
        self.entity = self.read(entity_id)

    def read(self, entity_id: str) -> Row[Any]:
        query = select(entities).where(entities.c.project_id == self.project_id, entities.c.id == entity_id)
        if (row := self.db.execute(query).first()) is None:
            raise Refusal("There is no such entity in this project.")
        return row

    def lineage(self, entity: Row[Any]) -> list[Row[Any]]:
        """The entity, what it was merged into, and so on."""
        line = [entity]
        while line[-1].merged_into:
            line.append(self.read(line[-1].merged_into))
        return line

    def texts_of(self, entity_id: str) -> list[int]:
        ours = (evidence.c.project_id == self.project_id, evidence.c.entity_id == entity_id)
        return list(set(self.db.scalars(select(evidence.c.text_id).where(*ours))))

    def last_undo(self, entity_id: str, action: str) -> list[Any]:
        ours = (changes.c.project_id == self.project_id, changes.c.entity_id == entity_id, changes.c.action == action)
        stored = self.db.scalars(select(changes.c.undo).where(*ours).order_by(changes.c.id.desc())).first()
        return msgspec.json.decode(stored or b"[]", type=list)

    def save(self, action: str, detail: str = "", undo: Sequence[object] = (), **values: object) -> None:
        this = (entities.c.project_id == self.project_id, entities.c.id == self.entity.id)
        self.db.execute(update(entities).where(*this).values(revision=self.revision, **values))
        row = {"project_id": self.project_id, "entity_id": self.entity.id, "player_id": self.by, "at": time.time()}
        self.db.execute(insert(changes), row | {"action": action, "detail": detail, "undo": msgspec.json.encode(undo)})


def merge(db: Connection, project_id: int, entity_id: str, into_id: str, by: int | None) -> None:
    edit = _Edit(db, project_id, entity_id, by)
    entity, target = edit.entity, edit.lineage(edit.read(into_id))[-1]
    if target.id == entity.id:
        raise Refusal("An entity cannot be merged into itself.")
    if not (entity.listed and target.listed):
        raise Refusal("Only entities that are in the knowledge base can be merged.")
    if entity.wikidata and target.wikidata and entity.wikidata != target.wikidata:
        raise Refusal(f"They have different Wikidata ids, {entity.wikidata} and {target.wikidata}.")
    lent = _lend_aliases(edit, target.id)
    mark_stale(db, edit.texts_of(entity.id))
    edit.save("merge", f"into {target.name}", lent, merged_into=target.id, listed=False, edited=True)


def _lend_aliases(edit: _Edit, target_id: str) -> list[str]:
    """No text vouches for the name and the imported aliases, so they are copied. Returns the keys that are new."""
    a = aliases.c
    imported = select(a.key, a.wording, a.note).where(a.project_id == edit.project_id, a.imported)
    own = {key(edit.entity.name): (edit.entity.name, "")}
    own |= {row.key: (row.wording, row.note) for row in edit.db.execute(imported.where(a.entity_id == edit.entity.id))}
    had = set(edit.db.scalars(imported.where(a.entity_id == target_id)))
    common = {"project_id": edit.project_id, "entity_id": target_id, "promoted": False, "uses": 0}
    listed = {"imported": True, "revision": edit.revision}
    add = overwrite(edit.db, aliases, *listed)
    lent = [alias_key for alias_key in own if alias_key not in had]
    for alias_key in lent:
        edit.db.execute(
            add, common | listed | {"key": alias_key, "wording": own[alias_key][0], "note": own[alias_key][1]}
        )
    return lent


def split(db: Connection, project_id: int, entity_id: str, by: int | None) -> None:
    """Takes the entity's merge back."""
    edit = _Edit(db, project_id, entity_id, by)
    line = edit.lineage(edit.entity)
    if len(line) == 1:
        raise Refusal("That entity has not been merged.")
    lent = set(edit.last_undo(entity_id, "merge"))
    for lender, borrower in pairwise(line):
        lent &= set(edit.last_undo(lender.id, "merge"))
        theirs = (aliases.c.project_id == project_id, aliases.c.entity_id == borrower.id, aliases.c.key.in_(lent))
        db.execute(update(aliases).where(*theirs).values(imported=False, revision=edit.revision))
    mark_stale(db, edit.texts_of(line[-1].id))
    edit.save("split", f"from {line[1].name}", merged_into=None, listed=True)


def edit(
    db: Connection,
    project_id: int,
    entity_id: str,
    by: int | None,
    *,
    name: str,
    type: str,
    description: str = "",
    url: str = "",
) -> None:
    change = _Edit(db, project_id, entity_id, by)
    values = {"name": " ".join(name.split()), "type": type, "description": description.strip(), "url": url.strip()}
    if not key(name) or max(len(name), len(description)) > LONGEST_LINE:
        raise Refusal(
            f"A name needs a letter or a digit. It and the description have at most {LONGEST_LINE} characters."
        )
    if type not in project_by_id(db, project_id).settings.types:
        raise Refusal(f"The project has no type {type!r}.")
    if values["url"] and (len(url) > LONGEST_URL or not values["url"].lower().startswith(("http://", "https://"))):
        raise Refusal(f"A link starts with http:// or https://, and has at most {LONGEST_URL} characters.")
    before = change.entity._asdict()
    if changed := [
        f"{field} from “{before[field]}” to “{value}”" for field, value in values.items() if value != before[field]
    ]:
        renamed = values["name"] != before["name"]
        if renamed:
            mark_stale(db, change.texts_of(entity_id))
        change.save("edit", "; ".join(changed), key=key(name), edited=before["edited"] or renamed, **values)


def delete(db: Connection, project_id: int, entity_id: str, by: int | None) -> None:
    """Its labels keep their span and type, and lose the link."""
    edit = _Edit(db, project_id, entity_id, by)
    if not edit.entity.listed:
        raise Refusal("That entity is not in the knowledge base.")
    text_ids = edit.texts_of(entity_id)
    mark_stale(db, text_ids)
    edit.save("delete", undo=text_ids, deleted=True, listed=False, edited=True)


def restore(db: Connection, project_id: int, entity_id: str, by: int | None) -> None:
    edit = _Edit(db, project_id, entity_id, by)
    if not edit.entity.deleted:
        raise Refusal("That entity has not been deleted.")
    mark_stale(db, edit.last_undo(entity_id, "delete"))
    # Any text that has been labelled meanwhile may name it too.
    meanwhile = select(texts.c.id).where(texts.c.project_id == project_id, texts.c.revision > edit.entity.revision)
    mark_selected_stale(db, meanwhile)
    edit.save("restore", deleted=False, listed=True)


def approve(db: Connection, project_id: int, entity_id: str, by: int | None, approved: bool) -> None:
    """Whether outsiders may see a person who has no Wikidata id."""
    _Edit(db, project_id, entity_id, by).save("approve" if approved else "unapprove", approved=approved)


def history(db: Connection, project_id: int, entity_id: str | None = None) -> list[Change]:
    """The latest first."""
    c = changes.c
    named = (entities.c.project_id == c.project_id) & (entities.c.id == c.entity_id)
    query = select(c.at, players.c.name, c.action, c.entity_id, entities.c.name, c.detail)
    query = query.select_from(changes.join(entities, named).outerjoin(players, players.c.id == c.player_id))
    query = query.where(c.project_id == project_id).order_by(c.id.desc()).limit(_HISTORY)
    if entity_id:
        query = query.where((c.entity_id == entity_id) | (entities.c.merged_into == entity_id))
    return [Change(at, name or "Players’ votes", *rest) for at, name, *rest in db.execute(query)]
