"""A file as lines of text, whatever its byte-order mark or line ends."""

import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import webencodings

from corpus.errors import Refusal

LONGEST_LINE = 10_000_000


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Each line with its own line end."""
    if webencodings.lookup(encoding) is None:
        raise Refusal(f"There is no encoding called {encoding!r}: try --encoding utf-8 or --encoding windows-1252.")
    done, rest = 0, ""
    try:
        with path.open("rb") as file:
            chunks, _ = webencodings.iter_decode(iter(partial(file.readline, 1 << 20), b""), encoding, "strict")
            for chunk in chunks:
                lines = io.StringIO(rest + chunk, newline="").readlines()
                rest = lines.pop() if lines and not lines[-1].endswith("\n") else ""
                if len(rest) > LONGEST_LINE:
                    raise Refusal(f"{path}, line {done + 1}: over {LONGEST_LINE:,} characters; put one record on each.")
                done += len(lines)
                yield from lines
    except UnicodeDecodeError:
        raise Refusal(
            f"{path}, line {done + 1}: this is not {encoding} text; save it as UTF-8, "
            "or name its encoding, as in --encoding windows-1252."
        ) from None
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from None
    if rest:
        yield rest
