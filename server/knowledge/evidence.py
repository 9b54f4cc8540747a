"""What stands behind an entity's aliases: posts, notes and finders, as far as the reader may see them."""

from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, Row, func, select

from corpus.records import MENTIONS, Mention, is_person
from corpus.screening import is_offensive
from game.rows import texts_in_play
from matchmaking.holding import fit_for_all
from scoring.promotion import SIGHTING
from server.knowledge.listing import Listing
from server.knowledge.privacy import Screen, visible
from server.knowledge.readers import Reader
from store.pseudonyms import member_of
from store.tables import aliases, entities, evidence, members, players, texts

# Aliases beyond so many are only named.
_DETAILED = 40
_QUOTES, _NOTES, _SCANNED = 5, 4, 40
_CONTEXT = 280


class Quote(Struct):
    before: str
    words: str
    after: str
    # Shown to researchers only.
    withheld: bool


class Finder(Struct):
    name: str
    simulated: bool


class Story(Struct):
    """One alias of one entity."""

    wording: str
    uses: int
    imported: bool
    finder: Finder | None = None
    notes: list[str] = []
    quotes: list[Quote] = []


class Archive:
    def __init__(self, db: Connection, reader: Reader) -> None:
        self._db = db
        self._reader = reader
        self._screen = Screen(db, reader)

    @cached_property
    def _in_play(self) -> set[int]:
        return texts_in_play(self._db, self._reader.project.id)

    def stories(self, entity: Listing, only_key: str | None = None) -> list[Story]:
        """Most used first."""
        a = aliases.c
        query = select(aliases).where(
            a.project_id == self._reader.project.id, a.entity_id == entity.id, a.imported | a.promoted
        )
        rows = sorted(self._db.execute(query), key=lambda row: (-row.uses, not row.note, row.key))
        if only_key is not None:
            rows = [row for row in rows if row.key == only_key]
        brief = [Story(row.wording, row.uses, row.imported) for row in rows[_DETAILED:]]
        return [self._story(entity, row) for row in rows[:_DETAILED]] + brief

    def _story(self, entity: Listing, alias: Row[Any]) -> Story:
        shown = (entity.name, alias.wording)
        story = Story(alias.wording, alias.uses, alias.imported, self._finder(alias.finders))
        # A promoted alias's own note came from a post, and so is shown only if that post is.
        notes = [alias.note] if alias.imported or self._reader.researcher else []
        quoted: set[int] = set()
        for row in self._posts(entity.id, alias.key):
            sighting = SIGHTING.decode(row.sighting)
            withheld = row.status != "finished" or row.reserved or row.id in self._in_play
            if not sighting.settled or (withheld and not self._reader.researcher) or not self._is_discreet(row, shown):
                continue
            notes += sighting.notes
            if len(quoted) < _QUOTES and row.id not in quoted:
                quoted.add(row.id)
                story.quotes.append(_quote(row.body, sighting.mention, withheld=withheld))
        decent = (note for note in dict.fromkeys(notes) if note and not is_offensive(note))
        story.notes = [note for note in decent if self._screen.passes(note, shown)][:_NOTES]
        return story

    def _posts(self, entity_id: str, alias_key: str) -> list[Row[Any]]:
        v, t = evidence.c, texts.c
        query = select(t.id, t.body, t.status, t.reserved, t.labels, v.sighting).join_from(evidence, texts)
        query = query.where(v.project_id == self._reader.project.id, v.entity_id == entity_id, v.key == alias_key)
        if not self._reader.researcher:
            query = query.where(t.status == "finished", ~t.reserved)
        query = query.where(fit_for_all(self._reader.project.settings))
        return list(self._db.execute(query.order_by(v.text_id, v.place).limit(_SCANNED)))

    def _is_discreet(self, text: Row[Any], shown: tuple[str, ...]) -> bool:
        """For an outsider, every person in a post must be one whom they may see. One with no link never is."""
        if not self._reader.outsider:
            return True
        people = {label.entity_id or "" for label in MENTIONS.decode(text.labels or b"[]") if is_person(label.type)}
        public = select(func.count()).where(visible(self._reader), entities.c.id.in_(people))
        return (not people or self._db.scalar(public) == len(people)) and self._screen.passes(text.body, shown)

    def _finder(self, finders: bytes | None) -> Finder | None:
        if not (pseudonyms := msgspec.json.decode(finders or b"[]")):
            return None
        query = select(players.c.name, players.c.simulated, members.c.muted).join_from(members, players)
        if (row := self._db.execute(query.where(members.c.id == member_of(pseudonyms[0]))).first()) is None:
            return None
        # The research notice promises that only a pseudonym is published.
        hidden = self._reader.outsider or row.muted or is_offensive(row.name)
        return Finder(f"player {pseudonyms[0]}" if hidden else row.name, row.simulated)


def _quote(body: str, mention: Mention, *, withheld: bool) -> Quote:
    before, after = body[: mention.start], body[mention.end :]
    before = before if len(before) <= _CONTEXT else "…" + before[-_CONTEXT:]
    after = after if len(after) <= _CONTEXT else after[:_CONTEXT] + "…"
    return Quote(before, body[mention.start : mention.end], after, withheld)
