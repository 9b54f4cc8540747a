"""Changing a project's settings, so that earlier texts are judged by the same thresholds as later ones."""

from collections.abc import Mapping
from operator import attrgetter

from sqlalchemy import Connection, select

from server.labelling.amends import queue_amends
from store.projects import Project, change_settings, project_by_id
from store.revisions import mark_selected_stale
from store.tables import members, moves, texts

_THRESHOLDS = attrgetter("settle_confidence", "settle_voices", "promote_voices", "most_answers", "blind_voices")


def apply_settings(db: Connection, project_id: int, values: Mapping[str, object]) -> Project:
    before, project = project_by_id(db, project_id), change_settings(db, project_id, values)
    if _THRESHOLDS(before.settings) != _THRESHOLDS(project.settings):
        labelled = select(texts.c.id).where(texts.c.project_id == project_id, texts.c.labels.is_not(None))
        mark_selected_stale(db, labelled)
        # Amends for any one member have the project's whole KB stated again.
        answered = select(moves.c.member_id).join_from(members, moves).where(members.c.project_id == project_id)
        queue_amends(db, db.scalars(answered.where(moves.c.text_id.is_not(None)).limit(1)).all(), recount=False)
    return project
