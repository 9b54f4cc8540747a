"""Time and memory to import and export a big file during play: `python -m bench.files [POSTS] [FORMAT]...`."""

import asyncio
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.generating import write_posts
from bench.measure import run_byname
from tests.players import Tab
from tests.site import Site


async def beside_a_match(site: Site, tab: Tab, *arguments: str) -> str:
    """Runs the command while a player answers ten times a second, and gives its cost and their longest wait."""
    command, waits = asyncio.create_task(asyncio.to_thread(run_byname, *arguments, cwd=site.folder)), []
    while not command.done():
        if tab.now is None or tab.now.over:
            await tab.play(solo=True)
        sent = time.perf_counter()
        await tab.send(tab.move())
        waits.append(time.perf_counter() - sent)
        await tab.reveal()
        await asyncio.sleep(0.1)
    return f"{await command} | {len(waits)} | {max(waits):.2f} s"


async def main(count: str = "1000000", *formats: str) -> None:
    print("| Command | Time | Memory | Answers meanwhile | Their longest wait |\n|---|---|---|---|---|")
    for format in formats or ("native", "csv"):
        with TemporaryDirectory() as name, Site(Path(name), f"sqlite:///{name}/byname.db") as site:
            write_posts(site.folder / "posts", int(count), format)
            project = site.project([f"An earlier post, number {n}" for n in range(1000)])
            site.serve()
            tab = await Tab(site, project).open()
            for command in (["import", "posts"], ["export", "--all", "--format", format, "-o", "out"]):
                print(f"| `{command[0]}`, {format} | {await beside_a_match(site, tab, *command)} |", flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
