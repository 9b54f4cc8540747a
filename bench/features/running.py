"""Timing the rows on one project, from outside the server, as its users would."""

import asyncio
import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import psutil
from sqlalchemy import select, update

from bench.features import rows
from bench.features.project import DEVOTED, ENTITY_CASE, POST_CASE, USUAL, Size
from bench.features.rows import Row
from bench.generating import invent_names, write_posts
from bench.measure import run_byname
from game.messages import Leave, Mark, MarkView, PassMove, Report, Search
from server import participants
from server.api.tokens import create_token
from server.simulation.client import HOST
from store import accounts
from store.accounts import SIGNIN_COOKIE
from store.invitations import invite
from store.projects import require_project
from store.tables import entities, lessons, models
from tests.players import Tab
from tests.site import Site

# An account may be downloaded five times a minute.
REPEATS = 5
# Texts or entities in a file that is imported or tagged.
FILE_SIZE = 1000


class Sample(NamedTuple):
    seconds: float
    cpu_seconds: float


class Run:
    def __init__(self, site: Site, size: Size, wanted: Callable[[Row], bool]) -> None:
        self.site, self.size, self.wanted = site, size, wanted
        self.samples: dict[Row, list[Sample]] = defaultdict(list)
        self.project = require_project(site.engine, None)
        with site.engine.begin() as db:
            # A kept database would otherwise fall due for a refit as it ages.
            db.execute(update(models).values(fitted_at=time.time()))
            db.execute(update(lessons).values(trained_at=time.time()))
        self._make_people()
        self._write_files()

    def time_all(self) -> dict[Row, list[Sample]]:
        self._commands(rows.COMMANDS)
        requests = [*filter(self.wanted, rows.PAGES + rows.CALLS + rows.FORMS)]
        events = any(map(self.wanted, rows.EVENTS.values()))
        if requests or events or self.wanted(rows.SERVE):
            with Site(self.site.folder, self.site.database_url) as self.serving:
                began = time.perf_counter()
                self.web = psutil.Process(self.serving.serve().pid)
                self.samples[rows.SERVE].append(Sample(time.perf_counter() - began, self._cpu()))
                if events:
                    asyncio.run(self._play())
                for row in requests:
                    self._request(row)
        self._commands(rows.LAST_COMMANDS)
        return self.samples

    def _make_people(self) -> None:
        with self.site.engine.begin() as db:
            admin = accounts.register(db, accounts.create_guest(db, "Admin"), "Admin", None)
            accounts.appoint(db, admin, "admin", None)
            ids = {"admin": admin.id, "player": USUAL, "devoted player": DEVOTED}
            self.cookies = {who: accounts.sign_in(db, accounts.player_by_id(db, id)) for who, id in ids.items()}
            self.headers = {who: {"Cookie": f"{SIGNIN_COOKIE}={token}"} for who, token in self.cookies.items()}
            self.headers["token"] = {"Authorization": f"Bearer {create_token(db, self.project, admin, 'Benchmark')}"}
            participants.save_study(db, self.project, "CODE", 3)
            self.name = db.scalar(select(entities.c.name).where(entities.c.id == "e1"))
            self.words = {
                "key": self.project.key,
                "invitation": invite(db, admin),
                "link": participants.make_links(db, self.project, 1)[0],
                "study": participants.study_of(db, self.project).key,
                "name": self.name.replace(" ", "+"),
                "word": self.name.split()[0],
                "late": self.size.texts // 60,
            } | {"usual": USUAL, "devoted": DEVOTED, "post": POST_CASE, "entity": ENTITY_CASE}

    def _write_files(self) -> None:
        def write(name: str, records: Iterator[object]) -> None:
            (self.site.folder / name).write_text(
                "".join(f"{json.dumps(each)}\n" for each in islice(records, FILE_SIZE))
            )

        write_posts(self.site.folder / "posts.jsonl", FILE_SIZE, "native")
        names = invent_names(Random(1), FILE_SIZE)
        write("entities.jsonl", ({"name": name, "aliases": aliases} for name, aliases in names))
        write("more.jsonl", ({"text": f"Saw {name} today"} for name, _ in names))
        marked = ((name, {"start": 0, "end": len(name), "type": "PERSON"}) for name, _ in names)
        write("truth.jsonl", ({"text": f"{name} wins", "mentions": [mention]} for name, mention in marked))

    def _commands(self, commands: list[Row]) -> None:
        for row in filter(self.wanted, commands):
            arguments = row.what.format(**self.words).split()[1:]
            # With --only, the export that writes a file may have been left out.
            for maker in commands[: commands.index(row)]:
                made = maker.what.partition(" -o ")[2]
                if made in arguments and not (self.site.folder / made).exists():
                    self.site.run(*maker.what.split()[1:])
            cost = run_byname(*arguments, cwd=self.site.folder, database_url=self.site.database_url)
            self._note(row, Sample(cost.seconds, cost.cpu_seconds))

    def _cpu(self) -> float:
        """Of the web process and the commands that it has run, without its background jobs."""
        return sum(self.web.cpu_times()[:4])

    def _note(self, row: Row, sample: Sample) -> None:
        if not self.samples[row]:
            print(f"{self.size.name}: {row.name} {1000 * sample.seconds:.0f} ms", file=sys.stderr)
        self.samples[row].append(sample)

    @contextmanager
    def _timing(self, row: Row) -> Iterator[None]:
        cpu, began = self._cpu(), time.perf_counter()
        yield
        self._note(row, Sample(time.perf_counter() - began, self._cpu() - cpu))

    def _request(self, row: Row) -> None:
        method, path, body = [*row.what.format(**self.words).split(), ""][:3]
        headers = self.headers.get(row.who, {})
        if body.endswith(".jsonl"):
            body = Path(self.site.folder, body).read_bytes()
        else:
            headers = headers | {"Content-Type": "application/x-www-form-urlencoded"}
        for _ in range(1 if row.once else REPEATS):
            with self._timing(row):
                status = self._fetch(method, path, body, headers)
            if status != row.status:
                raise SystemExit(f"{row.name} was answered with {status}, not {row.status}.")

    def _fetch(self, method: str, path: str, body: str | bytes, headers: dict[str, str]) -> int:
        with closing(HTTPConnection(HOST, self.serving.server.port, timeout=600)) as connection:
            connection.request(method, path, body or None, headers)
            response = connection.getresponse()
            while response.read(1 << 20):
                pass
            return response.status

    async def _play(self) -> None:
        """The devoted player, who has the most history, plays one round of each of a few matches."""
        for _ in range(REPEATS):
            tab = Tab(self.serving, self.project, self.cookies["devoted player"])
            with self._timing(rows.EVENTS["connect"]):
                await tab.open()
            with self._timing(rows.EVENTS["play"]):
                await tab.play(solo=True)
            move = PassMove(match=tab.now.match, round=tab.now.round)
            if isinstance(tab.view, MarkView):
                move = tab.move(Mark(0, 0, "PERSON"))
            for event, message in {
                "search": Search(self.name),
                "move": move,
                "report": Report(tab.now.round, "spam"),
                "leave": Leave(),
            }.items():
                with self._timing(rows.EVENTS[event]):
                    reply = await tab.client.call(event, message)
                if not reply.ok:
                    raise SystemExit(f"The event {event} was refused: {reply.error}")
            await tab.client.close()
