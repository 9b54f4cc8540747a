"""A file as lines of text, whatever its compression, byte-order mark or line ends."""

import bz2
import gzip
import io
import zlib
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
        with path.open("rb") as raw, _unpacked(raw) as file:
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
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short; download it again"
        raise Refusal(f"{path} cannot be read: {cause}.") from None
    if rest:
        yield rest


def _unpacked(raw: io.BufferedReader) -> io.BufferedIOBase:
    start = raw.peek(10)
    if start.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=raw)
    return bz2.BZ2File(raw) if start.startswith(b"BZh") and start[4:10] == b"1AY&SY" else raw
