"""The moves of the texts in play, kept between batches, so that each is read and decoded about once."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from sqlalchemy import Connection

from server.labelling.dossiers import Dossier, Heard, hear, read_moves
from store.tables import moves

# About 30 MB.
_MOST_MOVES = 30_000


class Recall:
    """Whatever else changes how a move reads takes a revision, so all is forgotten when anyone else has taken one."""

    def __init__(self) -> None:
        # The longest unused first.
        self._kept: dict[int, list[Heard]] = {}
        self._size = 0
        self._revision: int | None = None

    def read(
        self, db: Connection, revision: int, text_ids: Set[int], news: Iterable[Sequence[Any]], excluded: Set[int]
    ) -> dict[int, list[Heard]]:
        """`news` are the moves since the last batch, as `dossiers.NEW_MOVES` gives them."""
        if revision != self._revision:
            self._kept, self._size = {}, 0
        # Until `keep`, in case the batch is not committed.
        self._revision = None
        heard = {text_id: kept for text_id in text_ids if (kept := self._kept.pop(text_id, None))}
        self._size -= sum(map(len, heard.values()))
        for row in news:
            # A text that was read whole may have had moves that are only now news.
            if (kept := heard.get(row[-1])) and row[1] > kept[-1].id:
                move = hear(row, excluded, set())
                if move.hushed:
                    del heard[row[-1]]
                else:
                    kept.append(move)
        return read_moves(db, moves.c.text_id, text_ids - heard.keys()) | heard

    def keep(
        self, revision: int, dossiers: Iterable[Dossier], paid: Mapping[int, int], digests: Mapping[int, int | None]
    ) -> None:
        """After the commit, with what it changed for each move."""
        for dossier in dossiers:
            heard = dossier.moves
            # A hushed member's words must be taken out of later answers too.
            if any(move.hushed for move in heard):
                continue
            for move in heard:
                move.paid, move.digest = paid.get(move.id, move.paid), digests.get(move.id, move.digest)
            self._kept[dossier.text_id] = heard
            self._size += len(heard)
        while self._size > _MOST_MOVES:
            self._size -= len(self._kept.pop(next(iter(self._kept))))
        self._revision = revision
