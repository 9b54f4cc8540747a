"""A project's labels and answers, as streams of records."""

import hmac
from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, or_, select

from corpus.errors import Refusal
from corpus.formats.writers import WRITERS, Writer
from corpus.records import MENTIONS, Answer, Mention, Text, is_person
from game.rows import ANSWER
from kb.redirects import Redirects
from server.labelling.amends import read_amends
from server.labelling.disputes import stalled_texts
from server.labelling.labeller import Labeller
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
        stalled, discreet = stalled_texts(db, project.id), None if words else _Discreet(db, project)
        redirects = Redirects(db, project.id)
        rows = db.execution_options(yield_per=2000).execute(query)
        for text_id, source_id, body, reply_to, status, given, labels, voices, meta in rows:
            stored = given if status == "reference" else labels if voices else None
            mentions = None if stored is None else redirects.mentions(MENTIONS.decode(stored))
            if status == "open" and text_id in stalled:
                status = "disputed"
            if discreet is None:
                yield Text(source_id, body, reply_to, status, mentions, _META.decode(meta) if meta else {})
            else:
                yield Text(source_id, "", reply_to, status, mentions and discreet(mentions))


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
        discreet = None if words else _Discreet(db, project)
        redirects, hidden = Redirects(db, project.id), hidden_words(db, project.id)
        query = query.where(moves.c.kind == "answer").order_by(moves.c.id)
        for stored, body, muted in db.execution_options(yield_per=2000).execute(query):
            answer = redirects.answer(screen(ANSWER.decode(stored), hidden, muted=muted), body)
            if discreet:
                answer.comment = ""
                answer.mentions, answer.hints = discreet(answer.mentions), discreet(answer.hints)
                answer.taboo, answer.challenged = discreet(answer.taboo), discreet(answer.challenged)
                answer.vote = answer.vote and replace(answer.vote, options=discreet(answer.vote.options))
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


class _Discreet:
    """Leaves out players' words, and the names of people who may be private."""

    def __init__(self, db: Connection, project: Project) -> None:
        known = or_(entities.c.wikidata.is_not(None), entities.c.imported, entities.c.approved)
        self._public = set(db.scalars(select(entities.c.id).where(entities.c.project_id == project.id, known)))
        self._salt = project.salt.encode()

    def __call__(self, mentions: list[Mention]) -> list[Mention]:
        return [self._unnamed(replace(each, note="", description="", url="")) for each in mentions]

    def _unnamed(self, mention: Mention) -> Mention:
        entity_id = mention.entity_id
        if not is_person(mention.type) or mention.wikidata or entity_id in self._public:
            return mention
        # An id derives from the name, so a list of names would give it back.
        keyed = entity_id and "x" + hmac.digest(self._salt, entity_id.encode(), "sha256").hex()[:14]
        return replace(mention, entity=None, entity_id=keyed)
