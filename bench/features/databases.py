"""Generated databases, kept between runs."""

import sys
from pathlib import Path
from zlib import crc32

from sqlalchemy.schema import CreateIndex

from bench.features.project import Size, generate
from store.database import open_database
from store.tables import metadata


def kept(size: Size, folder: Path) -> Path:
    """It is generated if it is not there, or if a column or an index has changed since."""
    tables = metadata.sorted_tables
    shape = sorted(str(part) for table in tables for part in (*table.c, *map(CreateIndex, table.indexes)))
    path = folder.resolve() / f"features-{size.name}-{crc32(' '.join(shape).encode()):08x}.db"
    if not path.exists():
        print(f"Generating the {size.name} project.", file=sys.stderr)
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.glob(f"features-{size.name}-*.db*"):
            old.unlink()
        unfinished = path.with_name(f"features-{size.name}-unfinished.db")
        engine = open_database(f"sqlite:///{unfinished}")
        generate(engine, size)
        engine.dispose()
        unfinished.rename(path)
    return path
