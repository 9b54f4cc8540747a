"""Many simulated players at a steady pace, on generated texts and the real clock: python -m bench.load --help"""

import argparse
import asyncio
import gc
import re
import resource
import time
from array import array
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory

import uvloop
from sqlalchemy import Engine, func, select

from bench.measure import scratch_database
from corpus.records import Text
from game import messages as m
from server.dataset.importing import import_texts
from server.simulation.client import Client, sign_in_guest
from server.simulation.process import ServerProcess, run_server
from store.database import open_database
from store.projects import Project, create_project
from store.revisions import read_head
from store.settings import ProjectSettings
from store.tables import models, moves, tagging

SYLLABLES = re.findall("..", "badofigukalominuporasutivoze")
FILLER = re.findall(r"\w+", "we saw that last night and it was better than anyone said so tell me what you think about")
TYPES = ("PERSON", "ORGANIZATION", "LOCATION")
NAMES, MISS_RATE = 5000, 0.12


def posts(count: int) -> Iterator[Text]:
    """Up to two names each, a few of them common and most rare. Only names have capitals."""
    random = Random(0)
    names = ["".join(random.choices(SYLLABLES, k=4)).title() for _ in range(NAMES)]
    for number in range(count):
        words = random.choices(FILLER, k=random.randint(8, 24))
        for _ in range(random.randrange(3)):
            words.insert(random.randrange(1, len(words)), names[int(NAMES ** random.random()) - 1])
        yield Text(str(number), " ".join(words))


class Player:
    """Marks most names, searching the KB for each that has no linked hint, and mostly votes for the right reading."""

    def __init__(self, client: Client, random: Random, acks: "array[float]") -> None:
        self.client, self.random, self.acks = client, random, acks
        self.now: m.Progress | None = None
        self.is_waiting = False

    async def play(self, pace: float, start_within: float) -> None:
        due = time.monotonic() + self.random.uniform(0, start_within)
        while True:
            await asyncio.sleep(due - time.monotonic())
            due += pace
            while self.client.has_event() or self.is_waiting:
                await self.hear()
            if self.now is None:
                self.is_waiting = (await self.client.call("play", m.Play())).ok
                while self.is_waiting:
                    await self.hear()
            if (now := self.now) and now.view:
                move, now.view = await self.answer(now, now.view), None
                sent = time.monotonic()
                if not (reply := await self.client.call("move", move)).ok:
                    raise SystemExit(reply.error)
                self.acks.append(time.monotonic() - sent)

    async def hear(self) -> None:
        event = await self.client.next_event()
        if isinstance(event, m.Snapshot):
            if event.state == "exhausted":
                raise SystemExit("The texts ran out: give more --texts.")
            self.is_waiting = event.state == "waiting"
            self.now = event.match.now if event.match and event.state == "playing" else None
        elif isinstance(event, m.Progress) and (event.view or event.over):
            self.now = None if event.over else event

    async def answer(self, now: m.Progress, view: m.View) -> m.AnyMove:
        which = {"match": now.match, "round": now.round}
        if isinstance(view, m.SameView):
            return m.ChooseMove(1, **which)
        words = view.post.words
        if isinstance(view, m.ChooseView):
            right = (at for at, o in enumerate(view.options) if o.first == o.last and is_right(o, words[o.first]))
            return m.ChooseMove(next(right, None) if self.random.random() > MISS_RATE else 0, **which)
        marks, taboo = [], {at for spot in view.taboo for at in range(spot.first, spot.last + 1)}
        for at, word in enumerate(words):
            if word.istitle() and at not in taboo and self.random.random() > MISS_RATE:
                type, name = reading(word)
                cards = [hint.entity for hint in view.hints if hint.first == at and hint.entity]
                cards = cards or (await self.client.call("search", m.Search(word))).entities or []
                known = next((card.id for card in cards if card.name == name), None)
                marks.append(m.Mark(at, at, type, known, None if known else m.NewEntity(name)))
        return m.MarkMove(marks, **which)


def reading(word: str) -> tuple[str, str]:
    return TYPES[sum(word.encode()) % len(TYPES)], f"{word} {word[::-1].title()}"


def is_right(option: m.Spot, word: str) -> bool:
    type, name = reading(word)
    return word.istitle() and option.type == type and (option.entity is None or option.entity.name == name)


def progress(engine: Engine) -> tuple[int, int, float]:
    """Moves stored, moves not yet in the labels, and the CPU seconds spent fitting models."""
    with engine.connect() as db:
        stored = db.scalar(select(func.max(moves.c.id))) or 0
        fitting = sum(db.scalar(select(func.sum(table.c.cpu_seconds))) or 0 for table in (models, tagging))
        return stored, stored - read_head(db)[1], fitting


async def measure(options: argparse.Namespace, server: ServerProcess, engine: Engine, project: Project) -> None:
    acks, door = array("d"), asyncio.Semaphore(16)

    async def join(number: int) -> Player:
        address = f"198.18.{number // 250}.{number % 250}"
        async with door:
            cookie = await sign_in_guest(server.port, project.key, address)
            client = await Client.connect(server.port, cookie, m.Hello(project.key), address=address)
        return Player(client, Random(number), acks)

    began = time.monotonic()
    players = await asyncio.gather(*map(join, range(options.players)))
    print(f"{options.players:,} players joined in {time.monotonic() - began:.0f} s.\n")
    # The players' own pauses would count as the server's.
    gc.disable()
    print("| Seconds | Answers a second | p50, ms | p99, ms | CPU an answer, ms | Fitting, s | Unlabelled |", end=" ")
    print("First process, MB | All, MB |\n" + "|--:" * 9 + "|")

    async def sample() -> tuple[float, int, float, float]:
        usage, (_, _, fitting) = await asyncio.to_thread(lambda: (server.usage(), progress(engine)))
        return time.monotonic(), len(acks), usage.cpu_seconds, fitting

    def report(label: str, before: tuple[float, int, float, float], after: tuple[float, int, float, float]) -> None:
        seconds, count, cpu, fitting = (new - old for old, new in zip(before, after, strict=True))
        cuts = quantiles(acks[before[1] : after[1]], n=100)
        memory = (server.usage(children=children).rss_bytes >> 20 for children in (False, True))
        cells = [label, f"{count / seconds:.0f}", f"{1000 * cuts[49]:.1f}", f"{1000 * cuts[98]:.1f}"]
        cells += [f"{1000 * (cpu - fitting) / count:.2f}", f"{fitting:.0f}", progress(engine)[1], *memory]
        print("|", " | ".join(map(str, cells)), "|", flush=True)

    async with asyncio.TaskGroup() as group:
        start_within = options.pace * (1 if options.together else project.settings.rounds)
        tasks = [group.create_task(player.play(options.pace, start_within)) for player in players]
        await asyncio.sleep(start_within + options.pace)
        first = last = await sample()
        for end in range(options.every, options.seconds + 1, options.every):
            await asyncio.sleep(first[0] + end - time.monotonic())
            before, last = last, await sample()
            await asyncio.to_thread(report, str(end), before, last)
        await asyncio.to_thread(report, "All", first, last)
        for task in tasks:
            task.cancel()
    if len(acks) > progress(engine)[0] or server.tracebacks():
        raise SystemExit(f"Answers were lost, or the server failed:\n{server.log.read_text()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=5000)
    parser.add_argument("--pace", type=float, default=5, help="seconds between one player's answers")
    parser.add_argument("--texts", type=int, default=300_000)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--every", type=int, default=60, help="seconds between rows")
    parser.add_argument("--together", action="store_true", help="all start at once, not over the length of a match")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--postgres", help="the URL of a server on which to make a scratch database")
    parser.add_argument("--redis", default="", help="its URL")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        url = stack.enter_context(scratch_database(options.postgres)) if options.postgres else None
        engine = open_database(url := url or f"sqlite:///{folder}/byname.db")
        project = create_project(engine, "main", public=True, settings=ProjectSettings(entry_test=False))
        import_texts(engine, project, posts(options.texts))
        server = stack.enter_context(run_server(folder, url, redis_url=options.redis, workers=options.workers))
        uvloop.run(measure(options, server, engine, project))


if __name__ == "__main__":
    main()
