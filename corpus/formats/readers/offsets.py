"""Offsets that JavaScript counted, in which most emoji count as two."""


def from_utf16(text: str, offset: int) -> int | None:
    """In code points. None if the offset cannot be one of UTF-16."""
    if text.isascii():
        return offset
    units = text.encode("utf-16-le")
    try:
        return len(units[: 2 * offset].decode("utf-16-le")) if 0 <= 2 * offset <= len(units) else None
    except UnicodeDecodeError:
        return None


def span_of(text: str, start: int, end: int, words: str | None) -> tuple[int, int] | None:
    """In code points, from a tool that counts either way and says which words it means. None if neither fits."""
    # Label Studio writes a line break in the words as a backslash and an n.
    meant = {words, (words or "").replace("\\n", "\n")}
    if words is None or text[start:end] in meant:
        return start, end
    first, last = from_utf16(text, start), from_utf16(text, end)
    if first is not None and last is not None and text[first:last] in meant:
        return first, last
    return (start, end) if text[start:end].split() == words.split() else None
