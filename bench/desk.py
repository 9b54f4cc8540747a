"""How long the desk's analysis pages take in a big project: python -m bench.desk [--postgres URL]"""

import argparse
import time
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from msgspec.json import encode
from sqlalchemy import Connection, insert, select

from bench.kb import scratch_database
from corpus.records import DEFAULT_TYPES, Answer, Mention
from matchmaking.known import DAY
from scoring.grades import Grade
from server.simulation.process import run_server
from store import accounts
from store.database import chunks, open_database
from store.projects import create_project
from store.settings import ProjectSettings
from store.tables import grades, head, matches, members, moves, participants, texts

PLAYERS, TEXTS, ANSWERS_EACH = 5_000, 100_000, 5
ROUNDS, DAYS, REQUESTS = 8, 60, 7
BODY = "Saw the Bard in Oslo with Ada last night, and " + "word " * 20
LABELS = [Mention(8, 12, "PERSON", "William Shakespeare"), Mention(16, 20, "LOCATION", "Oslo, Norway")]
PAGES = (
    "",
    "players",
    "disagreements",
    "texts",
    "texts?sort=time&status=disputed",
    "texts?sort=status",
    "texts?sort=import&status=reference",
    "texts?page=1900",
    "texts?sort=status&page=1700",
    "texts/50000",
    "texts/50000/adjudicate",
    "participants",
    "settings",
    "import",
    "export",
    "tokens",
    "texts?q=oslo",
    "texts?q=nowhere",
    "texts?q=troms%C3%B8",
)


def fill(db: Connection, project_id: int) -> None:
    random, start, count = Random(0), time.time() - DAYS * DAY, TEXTS * ANSWERS_EACH
    ids = [accounts.join(db, accounts.create_guest(db, f"Player {n}"), project_id, "") for n in range(PLAYERS)]
    players = random.choices(ids, k=count // ROUNDS)

    def add(table, rows, **common):
        for chunk in chunks(rows, 20_000):
            db.execute(insert(table), [row | common for row in chunk])

    def text(n):
        status = random.choices(("finished", "disputed", "open"), (90, 1, 9))[0]
        row = {"source_id": str(n), "draw": random.getrandbits(60), "blind": n % 10 == 0, "status": status}
        closed = None if status == "open" else start + DAYS * DAY * n / TEXTS
        return row | {"disagreement": random.random() ** 4, "seconds": random.uniform(4, 30), "finished_at": closed}

    def made(n):
        return {"member_id": players[n // ROUNDS], "at": start + DAYS * DAY * n / count}

    def move(n):
        text, player = n // ANSWERS_EACH, accounts.pseudonym(players[n // ROUNDS])
        odd = [Mention(random.choice((4, 8)), 12, random.choice(DEFAULT_TYPES))]
        marks, blind = LABELS if random.random() < 0.8 else odd, text % 10 == 0
        answer = Answer(str(text), player, marks, hints=[] if blind else LABELS[:1], blind=blind, seconds=12)
        place = {"id": n + 1, "match_id": f"{n // ROUNDS:021x}", "round": n % ROUNDS, "text_id": text + 1}
        return made(n) | place | {"answer": encode(answer)}

    def grade(n):
        return made(n) | {"move_id": n + 1} | Grade(random.choice((1, 2, 2)), 2, 2, checks=int(n % 7 == 0))._asdict()

    tallies = dict.fromkeys(("voices", "answers", "needed"), ANSWERS_EACH) | {"label_count": len(LABELS)}
    ours = {"project_id": project_id}
    add(texts, map(text, range(TEXTS)), body=BODY, reserved=False, labels=encode(LABELS), **tallies, **ours)
    deals = ({"id": f"{n:021x}"} for n in range(count // ROUNDS))
    add(matches, deals, mode="ranked", deal=b"", text_ids=b"[]", started_at=start, **ours)
    add(moves, map(move, range(count)), seat=0, kind="answer", live=False, recorded=False)
    recruits = db.execute(select(members.c.player_id, members.c.joined_at)).all()
    add(participants, ({"player_id": id, "prolific_id": str(id), "arrived_at": at} for id, at in recruits), **ours)
    add(grades, map(grade, range(count)), digest=0)
    # Otherwise the labelling job would compete with what is measured.
    db.execute(head.update().values(last_move=count))


def fetch(port: int, path: str, token: str) -> tuple[float, str]:
    connection, began = HTTPConnection("127.0.0.1", port), time.perf_counter()
    connection.request("GET", path, headers={"Cookie": f"byname={token}"})
    response = connection.getresponse()
    page = response.read().decode()
    connection.close()
    assert response.status == 200
    return 1000 * (time.perf_counter() - began), page


def measure(folder: Path, url: str) -> None:
    engine = open_database(url)
    project = create_project(engine, "big", settings=ProjectSettings(tagger="none"))
    with engine.begin() as db:
        fill(db, project.id)
        researcher = accounts.create_guest(db, "Researcher")
        accounts.appoint(db, researcher, "researcher", project.id)
        token = accounts.sign_in(db, researcher)
        if db.dialect.name == "postgresql":
            db.exec_driver_sql("ANALYZE")
    print(f"\n| {engine.dialect.name} | Median, ms | Slowest, ms |\n|---|---|---|")
    engine.dispose()

    def report(name, waits):
        print(f"| {name} | {median(waits):.0f} | {max(waits):.0f} |", flush=True)

    with run_server(folder, url) as server:
        desk, began, waits, page = f"/desk/{project.id}/", time.perf_counter(), [], ""
        while "Texts finished" not in page:
            wait, page = fetch(server.port, desk, token)
            waits.append(wait)
            time.sleep(0.2)
        report(f"`/`, during the {time.perf_counter() - began:.1f} s that its figures take", waits)
        for path in PAGES:
            report(f"`/{path}`", [fetch(server.port, desk + path, token)[0] for _ in range(REQUESTS)])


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
