"""A project's labels and answers, as streams of records."""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, or_, select

from corpus.errors import Refusal
from corpus.formats.writers import WRITERS, Writer
from corpus.records import MENTIONS, Answer, Mention, Text
from game.rows import ANSWER
from kb.redirects import Redirects
from server.labelling.amends import read_amends
from server.labelling.batches import Labeller
from server.labelling.disputes import stalled_texts
from server.labelling.refit import bring_up_to_date
from server.labelling.screening import hidden_words, screen
from store.projects import Project
from store.tables import entities, members, moves, texts

Scope = Literal["answered", "finished", "all"]

_META = msgspec.json.Decoder(dict[str, Any])


def choose_writer(name: str, *, answers: bool = False, words: bool = True) -> Writer:
    """The format of that name, if it can hold what is asked for."""
    if (writer := WRITERS.get(name)) is None:
        raise Refusal(f"There is no format called {name!r}; the formats are: {', '.join(WRITERS)}.")
    if answers and name != "native":
        raise Refusal(f"The {name} format cannot hold players' answers: use --format native, or drop --answers.")
    if writer.needs_words and not words:
        able = " or ".join(name for name, each in WRITERS.items() if not each.needs_words)
        raise Refusal(f"The {name} format needs the texts' words: use --format {able}, or drop --no-text.")
    return writer


def export_texts(engine: Engine, project: Project, scope: Scope = "answered", *, words: bool = True) -> Iterator[Text]:
    """In the order of import. `answered` is reference texts and those that two voices have answered."""
    _update_labels(engine, project)
    query = select(*texts.c["id", "source_id", "body", "reply_to", "status", "given", "labels", "voices", "meta"])
    query = query.where(texts.c.project_id == project.id).order_by(texts.c.id)
    if scope == "finished":
        query = query.where(texts.c.status.in_(("finished", "reference")))
    elif scope == "answered":
        query = query.where(or_(texts.c.status == "reference", texts.c.voices >= 2))
    with engine.connect() as db:
        stalled, public = stalled_texts(db, project.id), set() if words else _public_entities(db, project)
        redirects = Redirects(db, project.id)
        rows = db.execution_options(yield_per=2000).execute(query)
        for text_id, source_id, body, reply_to, status, given, labels, voices, meta in rows:
            stored = given if status == "reference" else labels if voices else None
            mentions = None if stored is None else redirects.mentions(MENTIONS.decode(stored))
            if status == "open" and text_id in stalled:
                status = "disputed"
            if words:
                yield Text(source_id, body, reply_to, status, mentions, _META.decode(meta) if meta else {})
            else:
                yield Text(source_id, "", reply_to, status, mentions and _discreet(mentions, public))


def export_answers(engine: Engine, project: Project, *, words: bool = True) -> Iterator[Answer]:
    """As the consensus reads them."""
    with engine.connect() as db:
        amends = read_amends(db, project.id)
    if amends:
        # Merges may rest on them.
        bring_up_to_date(engine, project.id)
    query = select(moves.c.answer, texts.c.body, members.c.muted).select_from(
        moves.join(members).join(texts, texts.c.id == moves.c.text_id)
    )
    query = query.where(members.c.project_id == project.id, ~members.c.excluded)
    with engine.connect() as db:
        public = set() if words else _public_entities(db, project)
        redirects, hidden = Redirects(db, project.id), hidden_words(db, project.id)
        query = query.where(moves.c.kind == "answer").order_by(moves.c.id)
        for stored, body, muted in db.execution_options(yield_per=2000).execute(query):
            answer = redirects.answer(screen(ANSWER.decode(stored), hidden, muted=muted), body)
            if not words:
                answer.comment = ""
                answer.mentions, answer.hints = _discreet(answer.mentions, public), _discreet(answer.hints, public)
                answer.taboo = _discreet(answer.taboo, public)
                answer.vote = answer.vote and replace(answer.vote, options=_discreet(answer.vote.options, public))
            yield answer


def _update_labels(engine: Engine, project: Project) -> None:
    with engine.connect() as db:
        move = db.scalar(
            select(moves.c.id).join_from(members, moves).where(members.c.project_id == project.id).limit(1)
        )
    if move is None:
        # No label rests on the model yet, and fitting it would read every reference text into memory.
        Labeller(engine).catch_up()
    else:
        bring_up_to_date(engine, project.id)


def _public_entities(db: Connection, project: Project) -> set[str]:
    known = or_(entities.c.wikidata.is_not(None), entities.c.imported, entities.c.approved)
    return set(db.scalars(select(entities.c.id).where(entities.c.project_id == project.id, known)))


def _discreet(mentions: list[Mention], public: set[str]) -> list[Mention]:
    """Without players' words, or the names of people who may be private."""
    return [
        replace(
            mention,
            note="",
            description="",
            url="",
            entity=mention.entity
            if mention.type != "PERSON" or mention.wikidata or mention.entity_id in public
            else None,
        )
        for mention in mentions
    ]
