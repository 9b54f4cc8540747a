"""One text, with its thread and all that has been said of it."""

from hashlib import blake2b

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, select

from corpus.records import MENTIONS, Mention
from game.rounds import Passage
from matchmaking.holding import THREAD_DEPTH
from server.labelling.dossiers import Dossier, read_dossiers
from store.tables import texts


class TextRecord(Struct):
    passage: Passage
    dossier: Dossier
    # The reference, or else the consensus's.
    labels: list[Mention]

    @property
    def is_reference(self) -> bool:
        return self.dossier.status == "reference"

    @property
    def version(self) -> str:
        """Tells whether the labels are still those that a page showed. Confidence drifts with every refit."""
        steady = [replace(label, confidence=None, link_confidence=None) for label in self.labels]
        return blake2b(msgspec.json.encode([self.is_reference, steady]), digest_size=8).hexdigest()


def read_record(db: Connection, project_id: int, text_id: int) -> TextRecord | None:
    ours = texts.c.project_id == project_id
    row = db.execute(select(texts.c.reply_to, texts.c.labels).where(ours, texts.c.id == text_id)).first()
    if row is None or not (found := read_dossiers(db, [text_id])):
        return None
    dossier, case = found[0], found[0].case
    labels = case.reference
    if labels is None:
        labels = dossier.redirects.mentions(MENTIONS.decode(row.labels or b"[]"))
    thread = _thread(db, project_id, case.id, row.reply_to)
    passage = Passage(text_id, case.id, case.text, thread)
    return TextRecord(passage, dossier, sorted(labels, key=lambda label: label.start))


def _thread(db: Connection, project_id: int, source_id: str, parent: str | None) -> list[str]:
    query = select(texts.c.body, texts.c.reply_to).where(texts.c.project_id == project_id)
    earlier: dict[str, str] = {}
    while parent and parent != source_id and parent not in earlier and len(earlier) < THREAD_DEPTH:
        if (row := db.execute(query.where(texts.c.source_id == parent)).first()) is None:
            break
        earlier[parent], parent = row
    return list(reversed(earlier.values()))
