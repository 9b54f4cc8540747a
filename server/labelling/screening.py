"""Keeping players' words from other players: offensive ones, and all those of a muted or excluded member."""

from collections.abc import Callable, Iterable, Set

from msgspec.structs import replace
from sqlalchemy import Connection, select

from corpus.records import Answer, Mention
from corpus.screening import is_offensive, is_screened
from game.rows import ANSWER
from store.tables import entities, members, moves

# Gives the description that an entity has now, from its project's id and its own.
Descriptions = Callable[[int, str], str | None]

_WORDS = ("note", "description", "url")


def words_of(answers: Iterable[Answer]) -> set[str]:
    return {
        words for answer in answers for mark in answer.mentions for name in _WORDS if (words := getattr(mark, name))
    }


def hidden_words(db: Connection, project_id: int) -> set[str]:
    hushed = (members.c.project_id == project_id, members.c.muted | members.c.excluded, moves.c.answer.is_not(None))
    return words_of(map(ANSWER.decode, db.scalars(select(moves.c.answer).join_from(members, moves).where(*hushed))))


def screen(answer: Answer, hidden: Set[str] = frozenset(), *, muted: bool = False) -> Answer:
    """`hidden` are other members' words, which a vote may quote in its options."""
    if answer.vote:
        if hidden:
            options = [_without(each, hidden) for each in answer.vote.options]
            return replace(answer, vote=replace(answer.vote, options=options))
        return answer
    if not muted and not _is_offensive(answer):
        return answer
    own = words_of([answer]) if muted else set()
    return replace(answer, mentions=[_without(_cleaned(mark), own) for mark in answer.mentions])


def description_of(db: Connection, project_id: int, entity_id: str) -> str | None:
    query = select(entities.c.description).where(entities.c.project_id == project_id, entities.c.id == entity_id)
    description: str | None = db.scalar(query)
    return description


def unquoted(answer: Answer, project_id: int, described: Descriptions) -> Answer:
    """A vote's options quote the KB as it was. A description that the KB has dropped must not come back by them."""
    options = answer.vote.options if answer.vote else ()
    dropped = {
        each.description
        for each in options
        if each.entity_id and each.description and each.description != described(project_id, each.entity_id)
    }
    return screen(answer, dropped) if dropped else answer


def _is_offensive(answer: Answer) -> bool:
    # A plain loop, since every answer passes here.
    for mark in answer.mentions:
        if (
            (mark.entity and not mark.entity_id and is_offensive(mark.entity))
            or (mark.note and is_offensive(mark.note))
            or (mark.description and is_offensive(mark.description))
            or (mark.url and is_screened(mark.url))
        ):
            return True
    return False


def _cleaned(mark: Mention) -> Mention:
    if mark.entity and not mark.entity_id and is_offensive(mark.entity):
        return Mention(mark.start, mark.end, mark.type, sure=mark.sure)
    # In any other field a link is itself spam.
    mark = replace(mark, url="") if mark.url and is_screened(mark.url) else mark
    return _without(mark, {words for words in (mark.note, mark.description) if words and is_offensive(words)})


def _without(mention: Mention, hidden: Set[str]) -> Mention:
    return replace(mention, **{name: "" for name in _WORDS if getattr(mention, name) in hidden})
