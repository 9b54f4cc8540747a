"""What the summary, the boards and the profile cost in a big project: python -m bench.profiles [--postgres URL]"""

import argparse
import time
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from sqlalchemy import Connection, insert

from bench.kb import scratch_database
from matchmaking.known import DAY
from scoring.grades import Grade
from server.profiles.overview import read_overview
from server.simulation.process import run_server
from store import accounts
from store.database import chunks, open_database
from store.projects import create_project
from store.settings import ProjectSettings
from store.tables import aliases, entities, grades, head, matches, moves, payouts, seats, texts

PLAYERS, TEXTS, ANSWERS, ALIASES = 5_000, 100_000, 500_000, 20_000
ROUNDS, DAYS, REQUESTS = 8, 60, 200
# One player has this share of all matches.
DEVOTED = 0.01


def fill(db: Connection, project_id: int) -> list[str]:
    """Returns the players' sign-in tokens, the devoted one's first."""
    random, start = Random(0), time.time() - DAYS * DAY
    people = [accounts.create_guest(db, f"Player {number}") for number in range(PLAYERS)]
    ids = [accounts.join(db, player, project_id, "") for player in people]

    def add(table, rows, **common):
        for chunk in chunks(rows, 20_000):
            db.execute(insert(table), [row | common for row in chunk])

    ours = {"project_id": project_id}
    posts = ({"source_id": str(n), "draw": n} for n in range(TEXTS))
    add(texts, posts, body="word " * 25, status="finished", blind=False, reserved=False, labels=b"[]", **ours)
    count = ANSWERS // ROUNDS
    played = [
        (f"{n:021x}", ids[0] if random.random() < DEVOTED else random.choice(ids), start + DAYS * DAY * n / count)
        for n in range(count)
    ]
    deals = ({"id": id, "started_at": at} for id, _, at in played)
    add(matches, deals, mode="ranked", deal=bytes(3000), text_ids=b"[]", **ours)
    ends = (
        {"match_id": id, "member_id": who, "ended_at": at, "points": random.randrange(500)} for id, who, at in played
    )
    add(seats, ends, seat=0, rounds=ROUNDS)
    answers = [(n + 1, *played[n // ROUNDS]) for n in range(ANSWERS)]
    made = ({"id": n, "match_id": id, "round": n % ROUNDS, "member_id": who, "at": at} for n, id, who, at in answers)
    add(moves, made, seat=0, kind="answer", live=False, recorded=False)
    marks = ({"move_id": n, "member_id": who, "at": at} for n, _, who, at in answers)
    add(grades, (row | Grade(random.choice((1, 2, 2)), 2, 2)._asdict() for row in marks), digest=0)
    add(payouts, ({"move_id": n, "member_id": who, "at": at} for n, _, who, at in answers[::5]), points=30, revision=0)
    named = {"imported": False, "revision": 0, **ours}
    names = ({"id": f"e{n}", "name": f"Name {n}", "key": f"name {n}"} for n in range(ALIASES))
    add(entities, names, type="PERSON", description="", url="", listed=True, **named)
    finds = (
        {"entity_id": f"e{n}", "key": f"alias {n}", "wording": f"Alias {n}", "found_move": move, "found_by": who}
        for n, (move, _, who, _) in enumerate(random.sample(answers, ALIASES))
    )
    add(aliases, finds, promoted=True, uses=1, note="", **named)
    # Otherwise the labelling job would compete with what is measured.
    db.execute(head.update().values(last_move=ANSWERS))
    return [accounts.sign_in(db, player) for player in people[: REQUESTS + 1]]


def time_page(port: int, path: str, tokens: list[str]) -> str:
    """The CPU is the web process's, without its background jobs or PostgreSQL."""
    [process] = psutil.Process().children()
    connection, waits = HTTPConnection("127.0.0.1", port), []
    for count, token in enumerate(tokens[:1] + tokens):
        # The first request warms the caches.
        if count == 1:
            cpu = sum(process.cpu_times()[:2])
        began = time.perf_counter()
        connection.request("GET", path, headers={"Cookie": f"byname={token}"})
        response = connection.getresponse()
        response.read()
        assert response.status == 200
        waits.append(time.perf_counter() - began)
    cpu = sum(process.cpu_times()[:2]) - cpu
    return f"{1000 * cpu / len(tokens):.1f} ms of CPU, {1000 * median(waits[1:]):.1f} ms median"


def measure(folder: Path, url: str) -> None:
    engine = open_database(url)
    project = create_project(engine, "big", settings=ProjectSettings(tagger="none"))
    with engine.begin() as db:
        devoted, *others = fill(db, project.id)
        if db.dialect.name == "postgresql":
            db.exec_driver_sql("ANALYZE")
    print(f"\n| {engine.dialect.name} | |\n|---|---|")
    with engine.connect() as db:
        began = time.perf_counter()
        read_overview(db, project.id, int(time.time() // DAY))
        print(f"| Refreshing boards and progress | {time.perf_counter() - began:.2f} s |", flush=True)
    engine.dispose()
    with run_server(folder, url) as server:
        for page in ("summary", "boards?period=all", "me"):
            for who, tokens in (("usual", others), ("devoted", [devoted] * (REQUESTS // 4))):
                figures = time_page(server.port, f"/p/{project.key}/{page}", tokens)
                print(f"| `{page}`, {who} player | {figures} |", flush=True)


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", metavar="URL", help="a server on which a database may be made; else SQLite")
    if server := parser.parse_args().postgres:
        with scratch_database(server) as url:
            measure(folder, url)
    else:
        measure(folder, f"sqlite:///{folder / 'big.db'}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
