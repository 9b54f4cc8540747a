"""A generated database for one run to change as it likes."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zlib import crc32

from sqlalchemy.schema import CreateIndex

from bench.features.project import Size, generate
from bench.measure import scratch_database
from store.database import open_database
from store.tables import metadata


@contextmanager
def generated(size: Size, folder: Path, keep: Path | None, postgres: str | None) -> Iterator[str]:
    """Its URL."""
    if postgres:
        with scratch_database(postgres) as url:
            _fill(url, size)
            yield url
        return
    path = folder / "byname.db"
    if keep:
        shutil.copyfile(kept(size, keep), path)
    else:
        _fill(f"sqlite:///{path}", size)
    yield f"sqlite:///{path}"


def kept(size: Size, keep: Path) -> Path:
    """It is generated again if a column has changed. A new index is only added."""
    columns = " ".join(str(column) for table in metadata.sorted_tables for column in table.c)
    path = keep.resolve() / f"{size.name}-{crc32(columns.encode()):08x}.db"
    if not path.exists():
        keep.mkdir(parents=True, exist_ok=True)
        for old in keep.glob(f"{size.name}-unfinished.db*"):
            old.unlink()
        unfinished = path.with_name(f"{size.name}-unfinished.db")
        _fill(f"sqlite:///{unfinished}", size)
        unfinished.rename(path)
    engine = open_database(f"sqlite:///{path}")
    with engine.begin() as db:
        for table in metadata.sorted_tables:
            for index in table.indexes:
                db.execute(CreateIndex(index, if_not_exists=True))
    engine.dispose()
    return path


def _fill(url: str, size: Size) -> None:
    print(f"Generating the {size.name} project.", file=sys.stderr)
    engine = open_database(url)
    generate(engine, size)
    engine.dispose()
