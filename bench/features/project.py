"""A generated project. What the labelling job would derive is written directly, which is many times quicker."""

import time
from collections.abc import Iterable
from itertools import accumulate, islice
from random import Random
from typing import Any, NamedTuple

from msgspec.json import encode
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, Table, insert, update

from bench.generating import invent_names
from corpus.names import key
from corpus.records import DEFAULT_TYPES, Answer, Mention
from game.deal import Deal, Seat
from game.rounds.base import Passage
from game.rounds.mark import MarkRound
from kb.catalog import Catalog, read_changes
from matchmaking.briefs import Brief
from matchmaking.known import DAY
from scoring.cheating.signs import Sign
from scoring.consensus import fit
from scoring.grades import Grade
from scoring.promotion import Sighting
from server.labelling.dossiers import read_dossiers
from server.tagging.lessons import read_state, teach
from store import tables
from store.database import chunks
from store.projects import create_project
from store.pseudonyms import pseudonym
from store.settings import ProjectSettings


class Size(NamedTuple):
    name: str
    texts: int
    players: int
    entities: int


SMALL, LARGE = Size("small", 1000, 100, 1000), Size("large", 100_000, 10_000, 100_000)
ROUNDS, ANSWERS_EACH, DAYS = 8, 5, 60
# Ids of players, of their memberships and of the cases against them. The devoted one plays in 1% more of the matches.
DEVOTED, USUAL = 1, 2
POST_CASE, ENTITY_CASE = 3, 4
_DEVOTION, _FITTED_TEXTS = 0.01, 500


def generate(engine: Engine, size: Size) -> None:
    # With a tagger, its training would compete with what is measured.
    project = create_project(engine, "main", public=True, settings=ProjectSettings(tagger="none", published=True))
    with engine.begin() as db:
        generator = _Generator(db, project.id, size)
        generator.add_players()
        generator.add_play()
        generator.add_kb()
        generator.add_cases()
        generator.settle()
    with engine.connect() as db:
        state, catalog = read_state(db, project.id), Catalog()
        catalog.apply(read_changes(db, project.id, 0))
    teach(engine, project.id, "none", None, catalog, state)


class _Generator:
    def __init__(self, db: Connection, project_id: int, size: Size) -> None:
        self.db, self.project_id, self.size = db, project_id, size
        self.random, self.start = Random(0), time.time() - DAYS * DAY
        self.names = list(islice(invent_names(self.random, size.entities), size.entities))
        self.popularity = list(accumulate(1 / (rank + 20) for rank in range(size.entities)))
        self.rows: dict[Table, list[dict[str, Any]]] = {}
        self.answers = 0
        # For each entity that a post names: its finders, their first move, and how often it is named.
        self.found: dict[int, tuple[list[int], int, int]] = {}

    def add(self, table: Table, rows: Iterable[dict[str, Any]], **common: Any) -> None:
        common |= {"project_id": self.project_id} if "project_id" in table.c else {}
        for chunk in chunks(rows, 20_000):
            self.db.execute(insert(table), [common | row for row in chunk])

    def hold(self, table: Table, **row: Any) -> None:
        self.rows.setdefault(table, []).append(row)

    def flush(self) -> None:
        for table in tables.metadata.sorted_tables:
            self.add(table, self.rows.pop(table, ()))

    def add_players(self) -> None:
        ids, version = range(1, self.size.players + 1), ProjectSettings().notice_version
        self.add(tables.players, ({"name": f"Player {n}"} for n in ids), created_at=self.start)
        joined = {"notice_version": version, "joined_at": self.start, "admitted": True}
        self.add(tables.members, ({"player_id": n} for n in ids), **joined)
        self.add(tables.participants, ({"player_id": n, "prolific_id": str(n)} for n in ids), arrived_at=self.start)

    def add_play(self) -> None:
        """Each run of texts is played by a few players, alone. A twentieth more texts are yet to be dealt."""
        for run in chunks(range(1, self.size.texts + 1), ROUNDS):
            at = self.start + DAYS * DAY * run[0] / self.size.texts
            players = self.random.sample(range(USUAL, self.size.players + 1), ANSWERS_EACH)
            if self.random.random() < _DEVOTION * ANSWERS_EACH:
                players[0] = DEVOTED
            posts = [self._add_text(text_id, players, at) for text_id in run]
            for member_id in players:
                self._add_match(member_id, posts, at)
            if len(self.rows[tables.moves]) >= 20_000:
                self.flush()
        self.flush()
        fresh = range(self.size.texts + 1, self.size.texts * 21 // 20)
        rows = ({"source_id": str(n), "body": self._post()[0], "draw": self.random.getrandbits(60)} for n in fresh)
        self.add(tables.texts, rows, status="open", blind=False, reserved=False)

    def _post(self) -> tuple[str, list[Mention]]:
        body, labels = "Saw", []
        chosen = self.random.choices(range(self.size.entities), cum_weights=self.popularity, k=2)
        for n, after in zip(chosen, (" with", " last night, and " + "word " * 15), strict=True):
            name, start = self.names[n][0], len(body) + 1
            labels.append(Mention(start, start + len(name), DEFAULT_TYPES[n % 4], name, f"e{n}"))
            body += f" {name}{after}"
        return body, labels

    def _add_text(self, text_id: int, players: list[int], at: float) -> tuple[Passage, list[Mention]]:
        random, (body, marks) = self.random, self._post()
        status = random.choices(("finished", "disputed", "open"), (90, 1, 9))[0]
        labels = [replace(each, confidence=0.97, link_confidence=0.97) for each in marks]
        passage = Passage(text_id, str(text_id), body, [], blind=text_id % 10 == 0)
        reserved = text_id % 100 == 1
        brief = Brief(marks=1, heard=players) if status == "open" else None
        if reserved and status == "finished":
            brief = Brief(heard=players, known=labels)
        row = {"source_id": str(text_id), "body": body, "status": status, "draw": random.getrandbits(60)}
        row |= {"blind": passage.blind, "reserved": reserved, "labels": encode(labels), "label_count": len(labels)}
        row |= {"brief": brief and encode(brief), "revision": 1, "finished_at": None if status == "open" else at}
        row |= {"disagreement": random.random() ** 4, "seconds": random.uniform(4, 30)}
        self.hold(tables.texts, **row, **dict.fromkeys(("voices", "answers", "needed"), ANSWERS_EACH))
        voices = {name: name for name in map(pseudonym, players)}
        for place, label in enumerate(labels):
            seen = Sighting(label.entity, label, status == "finished", players=voices)
            entity_id, wording = seen.pair
            self.hold(
                tables.evidence, text_id=text_id, place=place, entity_id=entity_id, key=wording, sighting=encode(seen)
            )
            finders, move, uses = self.found.get(n := int(entity_id[1:]), (players, self.answers + 1, 0))
            self.found[n] = finders, move, uses + 1
        return passage, marks

    def _add_match(self, member_id: int, posts: list[tuple[Passage, list[Mention]]], at: float) -> None:
        random, name, match_id = self.random, pseudonym(member_id), f"{int(at * 1000):011x}{self.answers:010x}"
        rounds = [
            MarkRound(recording=None, passage=post, hints=[[] if post.blind else marks[:1]], taboo=[], machine=[])
            for post, marks in posts
        ]
        deal = Deal(
            match_id, self.project_id, at, 1, DEFAULT_TYPES, [Seat(member_id, f"Player {member_id}", name)], rounds
        )
        text_ids = encode([post.id for post, _ in posts])
        self.hold(tables.matches, id=match_id, mode="ranked", deal=encode(deal), text_ids=text_ids, started_at=at)
        seat = {"match_id": match_id, "seat": 0, "member_id": member_id}
        self.hold(tables.seats, **seat, points=random.randrange(500), rounds=len(posts), ended_at=at)
        for place, (post, labels) in enumerate(posts):
            self.answers += 1
            right = random.random() < 0.8
            marks = labels if right else [Mention(labels[0].start, labels[0].end, random.choice(DEFAULT_TYPES))]
            shown = {"hints": rounds[place].hints[0], "blind": post.blind}
            answer = encode(Answer(post.source_id, name, marks, seconds=random.randint(6, 30), **shown))
            move = {"round": place, "text_id": post.id, "kind": "answer", "live": False, "recorded": False}
            self.hold(tables.moves, **seat, **move, at=at, answer=answer)
            made = {"move_id": self.answers, "member_id": member_id, "at": at}
            grade = Grade(len(marks), len(marks), len(labels), checks=int(self.answers % 7 == 0))
            self.hold(tables.grades, **made, digest=0, **grade._asdict())
            if self.answers % ANSWERS_EACH == 0:
                self.hold(tables.payouts, **made, points=30, revision=1)

    def add_kb(self) -> None:
        """Players found the entities that posts name. The others were imported."""
        for n, (name, others) in enumerate(self.names):
            finders, move, uses = self.found.get(n, ([], None, 0))
            row = {"id": f"e{n}", "name": name, "key": key(name), "type": DEFAULT_TYPES[n % 4], "description": str(n)}
            self.hold(tables.entities, **row, url="", imported=not uses, listed=True, revision=1)
            for wording in {key(each): each for each in ([name] if uses else [name, *others])}.values():
                row = {"entity_id": f"e{n}", "key": key(wording), "wording": wording, "note": "", "uses": uses}
                row |= {"finders": encode([*map(pseudonym, finders)]), "found_by": next(iter(finders), None)}
                self.hold(tables.aliases, **row, found_move=move, imported=not uses, promoted=bool(uses), revision=1)
            if n % 100 == 99:
                self.hold(tables.duplicates, one=f"e{n - 1}", other=f"e{n}", status="open")
            if n % 20 == 0:
                change = {"action": "approve", "detail": "", "undo": b"{}", "at": self.start + n}
                self.hold(tables.changes, entity_id=f"e{n}", **change)
        self.flush()

    def add_cases(self) -> None:
        """One for every fifth player, each with reports. Half of the later ones are closed, with a warning."""
        for n in range(1, self.size.players // 5):
            closed, at = n > ENTITY_CASE and n % 2 == 0, self.start + n
            suspect = {POST_CASE: {"text_id": 1}, ENTITY_CASE: {"entity_id": "e0"}}.get(n, {"member_id": n})
            signs = [Sign("ring", 0.6, "Shares mistakes with others.", dict.fromkeys(range(n + 1, n + 6), 0.5))]
            row = dict.fromkeys(("member_id", "text_id", "entity_id")) | suspect
            row |= {"signs": encode(signs if row["member_id"] else []), "suspicion": self.random.random()}
            self.hold(tables.cases, **row, open=not closed, opened_at=at, closed_at=at if closed else None)
            about = {POST_CASE: "post", ENTITY_CASE: "entity"}.get(n, "partner")
            for by in range(n + 10, n + 13):
                self.hold(tables.reports, case_id=n, member_id=by, about=about, reason="spam", quote="", at=at)
            if closed:
                self.hold(tables.rulings, case_id=n, action="warn", reason="Spam.", undo=b"{}", at=at)
        self.flush()

    def settle(self) -> None:
        """Leaves the labelling job nothing to do. The model is fitted to a sample."""
        model = fit([each.case for each in read_dossiers(self.db, range(1, _FITTED_TEXTS))])
        self.add(tables.models, [{"data": model.to_bytes()}], heard=self.answers, fitted_at=time.time(), cpu_seconds=0)
        self.db.execute(update(tables.projects).values(heard=self.answers))
        self.db.execute(update(tables.head).values(last_move=self.answers, revision=1))
