"""How well the KB is searched, and what a big one costs.

python -m bench.kb_search TWEEKI [--aliases N] [--postgres URL]
"""

import argparse
import asyncio
import json
import os
import resource
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory

import psutil

from bench.generating import invent_names
from bench.measure import scratch_database
from corpus.formats import read_texts
from corpus.tokens import Tokens
from game.messages import Search
from kb.catalog import Catalog, read_changes
from kb.hints import suggest
from kb.search import search
from server.dataset.importing import import_texts
from store.revisions import next_revision
from tests.players import Tab
from tests.site import Site

SEEDS, QUERIES = 5, 1500


def load(site, project):
    catalog = Catalog()
    with site.engine.connect() as db:
        catalog.apply(read_changes(db, project.id, 0))
    return catalog


def quality(folder, tweeki):
    print("| Seed | Mentions | First | Top five | First, without the post | CPU a query, median | Mean |")
    print("|---|---|---|---|---|---|---|")
    rows = []
    for seed in range(SEEDS):
        texts = list(read_texts(tweeki))
        Random(seed).shuffle(texts)
        with Site(folder, f"sqlite:///{folder / f'half{seed}.db'}") as site:
            project = site.project([])
            import_texts(site.engine, project, texts[: len(texts) // 2], reference=True)
            catalog = load(site, project)
        results, costs = [], []
        for text in texts[len(texts) // 2 :]:
            for label in (each for each in text.mentions if each.wikidata and catalog.identified(each.wikidata)):
                words, started = text.text[label.start : label.end], time.thread_time()
                found = search(catalog, words, context=text.text)
                costs.append(1e6 * (time.thread_time() - started))
                tops = found[:1], found[:5], search(catalog, words)[:1]
                results.append([any(entry.wikidata == label.wikidata for entry in top) for top in tops])
        rows.append([len(results), *map(mean, zip(*results, strict=True)), median(costs), mean(costs)])
    for name, row in [*enumerate(rows), ("Mean", map(mean, zip(*rows, strict=True)))]:
        print("| {} | {:.0f} | {:.1%} | {:.1%} | {:.1%} | {:.0f} µs | {:.0f} µs |".format(name, *row))


def generate(path, count):
    """Writes entities with so many aliases in all, and returns some of those."""
    random, written, some = Random(0), 0, []
    with path.open("w") as out:
        for name, aliases in invent_names(random, count // 3):
            if written >= count:
                break
            out.write(json.dumps({"name": name, "description": str(written), "aliases": aliases}) + "\n")
            written += 1 + len(aliases)
            some.append(random.choice([name, *aliases]))
    return random.choices(some, k=QUERIES)


def as_typed(random, name):
    """Whole, begun, with a typo, reversed, a surname, initials or a hashtag."""
    words, place = name.split(), random.randrange(len(name))
    slip, letters = name[:place] + "x" + name[place + 1 :], "".join(word[0] for word in words)
    return random.choice(
        [name, name[: place + 1], slip, " ".join(words[::-1]), words[-1], letters, "#" + "".join(words)]
    )


def run(site, *arguments):
    """A command's wall and CPU seconds, and the longest that another writer had to wait meanwhile."""
    command = [sys.executable, "-P", "-m", "server.cli", "kb", *map(str, arguments)]
    before, started, waits = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), [0.0]
    env = os.environ | {"DATABASE_URL": site.database_url}
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            asked = time.perf_counter()
            with site.engine.begin() as db:
                next_revision(db)
            waits.append(time.perf_counter() - asked)
            time.sleep(0.1)
    assert process.returncode == 0, arguments
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return f"{time.perf_counter() - started:.1f} s ({sum(after[:2]) - sum(before[:2]):.1f} s of CPU)", max(waits)


async def open_patiently(site, project):
    """On a busy machine, loading can outlast the client's patience."""
    for _ in range(3):
        with suppress(TimeoutError):
            return await Tab(site, project).open()
    raise SystemExit("The server did not load the KB.")


async def through_socket(site, project, queries):
    server = site.serve()
    worker, started, stalls = psutil.Process(server.pid), time.perf_counter(), []
    cpu = sum(worker.cpu_times()[:2])
    opening = asyncio.create_task(open_patiently(site, project))
    while not opening.done():
        asked = time.perf_counter()
        await asyncio.to_thread(server.wait_until_ready)
        stalls.append(time.perf_counter() - asked)
        await asyncio.sleep(0.05)
    tab, waits = await opening, []
    loading = f"{time.perf_counter() - started:.1f} s ({sum(worker.cpu_times()[:2]) - cpu:.1f} s of CPU)"
    for query in queries:
        asked = time.perf_counter()
        assert (await tab.client.call("search", Search(query))).ok
        waits.append(time.perf_counter() - asked)
    await tab.client.close()
    return {
        "Loading, at the first connection": loading,
        "Slowest page meanwhile": f"{max(stalls):.2f} s",
        "Worker's memory": f"{worker.memory_info().rss / 2**20:.0f} MB",
        "Search through the socket, median and p99": spread(waits),
    }


def spread(seconds):
    return f"{1000 * median(seconds):.2f} and {1000 * sorted(seconds)[len(seconds) * 99 // 100]:.2f} ms"


def cpu_of(work, items):
    for item in items:
        started = time.thread_time()
        work(item)
        yield time.thread_time() - started


def scale(folder, url, names, tweeki):
    random = Random(1)
    queries = [as_typed(random, name) for name in names]
    with Site(folder, url) as site:
        project = site.project([])
        cost, wait = run(site, "import", folder / "kb.jsonl")
        figures = {"Import": cost, "Another writer's longest wait meanwhile": f"{wait:.2f} s"}
        figures["`byname kb search`"] = run(site, "search", names[0])[0]
        figures |= asyncio.run(through_socket(site, project, queries))
        if url.startswith("sqlite"):
            catalog = load(site, project)
            posts = [Tokens(f"{text.text} {name}") for text, name in zip(read_texts(tweeki), names, strict=False)]
            figures["CPU of a search, median and p99"] = spread([*cpu_of(lambda q: search(catalog, q), queries)])
            figures["CPU of a post's hints, median and p99"] = spread([*cpu_of(lambda p: suggest(catalog, p), posts)])
    return figures


def show(database, count, figures):
    print(f"\n| {count:,} generated aliases | {database} |\n|---|---|")
    print(*(f"| {name} | {figure} |" for name, figure in figures.items()), sep="\n", flush=True)


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tweeki", type=Path, help="Tweeki's gold set, as native texts")
    parser.add_argument("--aliases", type=int, default=1_000_000, help="0 for none")
    parser.add_argument("--postgres", metavar="URL", help="a server on which a database may be made")
    given = parser.parse_args()
    quality(folder, given.tweeki)
    if given.aliases:
        names = generate(folder / "kb.jsonl", given.aliases)
        show("SQLite", given.aliases, scale(folder, f"sqlite:///{folder / 'big.db'}", names, given.tweeki))
        if given.postgres:
            with scratch_database(given.postgres) as url:
                show("PostgreSQL", given.aliases, scale(folder, url, names, given.tweeki))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
