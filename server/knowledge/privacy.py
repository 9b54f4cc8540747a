"""Keeping private people from outsiders: as entities, and by name in anything else that a page shows."""

from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from sqlalchemy import ColumnElement, Connection

from corpus.names import fold, key
from server.knowledge.private_names import PRIVATE, PrivateNames, private_names
from server.knowledge.readers import Reader
from store.tables import entities

_LONGEST_WORDING = 12


def visible(reader: Reader) -> ColumnElement[bool]:
    listed = (entities.c.project_id == reader.project.id) & entities.c.listed
    return listed & ~PRIVATE if reader.outsider else listed


class Screen:
    """Decides which free text a reader may see. In doubt it withholds."""

    def __init__(self, db: Connection, reader: Reader) -> None:
        self._db = db
        self._reader = reader

    @cached_property
    def _names(self) -> PrivateNames:
        return private_names(self._db, self._reader.project.id)

    def passes(self, text: str, shown: Iterable[str] = ()) -> bool:
        """`shown` are wordings that the page has anyway, so that Paris keeps its posts when a Paris Smith is known."""
        if not self._reader.outsider or not text:
            return True
        harmless = {each for wording in shown for each in (key(wording), *fold(wording).split())}
        words = fold(text).split()
        runs = {run for first in range(len(words)) for run in accumulate(words[first : first + _LONGEST_WORDING])}
        runs -= harmless
        # Folding leaves the s of a possessive on its word.
        runs |= {run.removesuffix("s") for run in runs} - harmless
        return runs.isdisjoint(self._names.wordings) and runs.isdisjoint(self._names.words)
