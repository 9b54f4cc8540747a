"""A file as lines of text, whatever its compression, byte-order mark or line ends."""

import bz2
import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import webencodings

from corpus.errors import Refusal

LONGEST_LINE = 10_000_000


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Each line with its own line end."""
    return split_lines(path, decode(path, read_blocks(path), encoding))


def read_blocks(path: Path, largest: int | None = None) -> Iterator[bytes]:
    """`largest` is how many bytes a compressed file may unpack to."""
    size = 0
    try:
        with path.open("rb") as raw, _unpacked(raw) as file:
            while block := file.read(1 << 16):
                size += len(block)
                if largest and file is not raw and size > largest:
                    raise Refusal(f"{path} unpacks to over {largest / 1e9:g} GB: split it, or unpack it first.")
                yield block
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short; download it again"
        raise Refusal(f"{path} cannot be read: {cause}.") from None


def decode(path: Path, blocks: Iterable[bytes], encoding: str) -> Iterator[str]:
    if webencodings.lookup(encoding) is None:
        raise Refusal(f"There is no encoding called {encoding!r}: try --encoding utf-8 or --encoding windows-1252.")
    line = 1
    try:
        for chunk in webencodings.iter_decode(blocks, encoding, "strict")[0]:
            line += chunk.count("\n")
            yield chunk
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise Refusal(
            f"{path}, line {line}: this is not {encoding} text; save it as UTF-8, "
            "or name its encoding, as in --encoding windows-1252."
        ) from None


def split_lines(path: Path, chunks: Iterable[str]) -> Iterator[str]:
    done, rest = 0, ""
    for chunk in chunks:
        if "\n" in chunk or "\r" in chunk or rest.endswith("\r"):
            lines = io.StringIO(rest + chunk, newline="").readlines()
            rest = "" if lines[-1].endswith("\n") else lines.pop()
            done += len(lines)
            yield from lines
        else:
            rest += chunk
        if len(rest) > LONGEST_LINE:
            raise Refusal(f"{path}, line {done + 1}: over {LONGEST_LINE:,} characters; put one record on each.")
    if rest:
        yield rest


def _unpacked(raw: io.BufferedReader) -> io.BufferedIOBase:
    start = raw.peek(10)
    if start.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=raw)
    return bz2.BZ2File(raw) if start.startswith(b"BZh") and start[4:10] == b"1AY&SY" else raw
