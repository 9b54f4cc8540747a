"""Where a command's data and its remarks go."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import click

from corpus.errors import Refusal

_SQLITE = b"SQLite format 3\0"


def say(message: str) -> None:
    click.echo(message, err=True)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that is replaced only once it is whole."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    # A device or a pipe cannot be replaced.
    direct = path.exists() and not path.is_file()
    if path.is_file():
        _refuse_precious(path)
    target = path if direct else path.resolve()
    draft = target if direct else target.with_name(f".{target.name}.part")
    try:
        with draft.open("wb") as out:
            yield out
        if not direct:
            draft.replace(target)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        if not direct and draft.exists():
            draft.unlink()


def _refuse_precious(path: Path) -> None:
    """A slip of the tab key must not cost the study, or the file that is being read."""
    inputs = (value for name, value in click.get_current_context().params.items() if name != "output")
    if any(isinstance(each, Path) and each.is_file() and each.samefile(path) for each in inputs):
        raise Refusal(f"-o would overwrite {path}, which this command reads; name another file.")
    database = path.with_name(path.name.removesuffix("-wal").removesuffix("-shm"))
    with suppress(OSError), database.open("rb") as file:
        if file.read(len(_SQLITE)) == _SQLITE:
            raise Refusal(f"-o would overwrite the database {path}; name another file.")
