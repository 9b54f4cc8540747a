"""How long after its acknowledgement an answer is in its text's labels: python -m bench.labelling"""

import asyncio
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from sqlalchemy import func, select

from store.tables import texts
from tests.players import Tab, mark
from tests.site import Site

ANSWERS = 150


async def main(folder: Path) -> None:
    with Site(folder, f"sqlite:///{folder / 'byname.db'}") as site:
        project = site.project([f"Post {number} is about the Bard" for number in range(ANSWERS)], rounds=ANSWERS)
        site.serve()
        tab = await Tab(site, project).open()
        await tab.play(solo=True)
        waits = []
        while not tab.now.over:
            await tab.send(tab.move(mark(tab.view.post, "Bard", new="William Shakespeare")))
            acknowledged = time.perf_counter()
            with site.engine.connect() as db:
                while db.scalar(select(func.count(texts.c.labels))) <= len(waits):
                    await asyncio.sleep(0.005)
            waits.append(time.perf_counter() - acknowledged)
            await tab.reveal()
    print(f"Median {median(waits):.2f} s, longest {max(waits):.2f} s, over {len(waits)} answers and one refit.")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
