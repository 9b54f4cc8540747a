"""A pasted post, with the aliases in it explained."""

import msgspec
from msgspec import Struct
from rapidfuzz import fuzz
from sqlalchemy import Connection, select

from corpus.errors import Refusal
from corpus.names import key
from corpus.records import Mention
from corpus.screening import is_offensive
from corpus.tokens import Tokens
from kb.catalog import Catalog
from kb.hints import find_aliases
from kb.usage import Usage
from server.knowledge.evidence import Archive
from server.knowledge.listing import Listing, listings_of
from server.knowledge.readers import Reader
from store.tables import matches, seats, texts

LONGEST_POST = 2000
# Fewer letters than this are a name to look up, which the game allows too.
_SHORTEST_EXCERPT = 20
_ALIKE = 85


class Gloss(Struct):
    words: str
    entity: Listing
    note: str


class Explanation(Struct):
    # The whole post, in order. A piece that is an alias has its gloss.
    pieces: list[tuple[str, Gloss | None]]
    # One for each different alias.
    glosses: list[Gloss]


def find_meanings(catalog: Catalog, usage: Usage, post: str) -> list[Mention]:
    """Where a hint would leave an ambiguous alias unlinked, a reader is better served by its most used meaning."""
    found = []
    for hint in find_aliases(catalog, Tokens(post), usage):
        if hint.entity_id:
            found.append(hint)
        elif senses := catalog.senses(key(post[hint.start : hint.end])):
            found.append(catalog.entries[senses[0].entity_id].mention(hint.start, hint.end, senses[0].note))
    return found


def explain(db: Connection, reader: Reader, post: str, found: list[Mention]) -> Explanation:
    if not reader.researcher and _is_being_played(db, reader, post):
        raise Refusal("That post is in the match that you are playing. Finish the match first.")
    known = {each.id: each for each in listings_of(db, reader, [mention.entity_id or "" for mention in found])}
    archive = Archive(db, reader)
    glosses: dict[tuple[str, str], Gloss] = {}
    pieces: list[tuple[str, Gloss | None]] = []
    end = 0
    for mention in found:
        if (entity := known.get(mention.entity_id or "")) is None:
            continue
        words = post[mention.start : mention.end]
        if (pair := (entity.id, key(words))) not in glosses:
            # Players see the note that a hint would show them. For outsiders, its post has to be fit to show.
            stories = archive.stories(entity, key(words)) if reader.outsider else None
            notes = [mention.note] if stories is None else [note for story in stories for note in story.notes]
            glosses[pair] = Gloss(words, entity, next((note for note in notes if not is_offensive(note)), ""))
        pieces += [(post[end : mention.start], None), (words, glosses[pair])]
        end = mention.end
    return Explanation([*pieces, (post[end:], None)], list(glosses.values()))


def _is_being_played(db: Connection, reader: Reader, post: str) -> bool:
    """Any round of the reader's own match, so that the refusal does not tell checks from the rest."""
    if reader.member_id is None:
        return False
    query = select(matches.c.text_ids).join_from(seats, matches)
    stored = db.scalar(query.where(seats.c.member_id == reader.member_id, seats.c.ended_at.is_(None)))
    bodies = db.scalars(select(texts.c.body).where(texts.c.id.in_(msgspec.json.decode(stored or b"[]"))))
    pasted = key(post)
    return any(
        pasted == body
        or (min(len(pasted), len(body)) >= _SHORTEST_EXCERPT and fuzz.partial_ratio(pasted, body) >= _ALIKE)
        for body in map(key, bodies.all())
    )
