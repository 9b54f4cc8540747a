"""The dossiers of the texts in play, kept between batches, so that each move is read and decoded about once."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from sqlalchemy import Connection

from server.labelling.dossiers import Dossier, descriptions, hear, read_dossiers

# About 30 MB.
_MOST_MOVES = 30_000

# By text, the moves since the last batch, as `dossiers.NEW_MOVES` gives them.
News = Mapping[int, Sequence[Sequence[Any]]]


class Recall:
    """Whatever else changes how a text reads takes a revision, so all is forgotten when anyone else has taken one."""

    def __init__(self) -> None:
        # The longest unused first.
        self._kept: dict[int, Dossier] = {}
        self._size = 0
        self._revision: int | None = None

    def read(self, db: Connection, revision: int, text_ids: list[int], news: News, excluded: Set[int]) -> list[Dossier]:
        if revision != self._revision:
            self._kept, self._size = {}, 0
        # Until `keep`, in case the batch is not committed.
        self._revision = None
        found, described = {}, descriptions(db)
        for text_id in self._kept.keys() & text_ids:
            found[text_id] = dossier = self._kept.pop(text_id)
            self._size -= len(dossier.moves)
            # A text that was read whole may have had moves that are only now news.
            last = dossier.moves[-1].id
            for move in [hear(row, excluded, set()) for row in news.get(text_id, ()) if row[1] > last]:
                dossier.add(move, described)
                if move.hushed:
                    del found[text_id]
                    break
        found |= {each.text_id: each for each in read_dossiers(db, [id for id in text_ids if id not in found])}
        return [found[text_id] for text_id in text_ids if text_id in found]

    def keep(
        self, revision: int, dossiers: Iterable[Dossier], paid: Mapping[int, int], digests: Mapping[int, int | None]
    ) -> None:
        """After the commit, with what it changed for each move."""
        for dossier in dossiers:
            for move in dossier.moves:
                # A hushed member's words must be taken out of later answers too.
                if move.hushed:
                    break
                if move.id in digests:
                    move.digest = digests[move.id]
                if move.id in paid:
                    move.paid = paid[move.id]
            else:
                if dossier.moves:
                    self._kept[dossier.text_id] = dossier
                    self._size += len(dossier.moves)
        while self._size > _MOST_MOVES:
            self._size -= len(self._kept.pop(next(iter(self._kept))).moves)
        self._revision = revision
