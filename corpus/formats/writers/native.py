"""The native JSON Lines, which lose nothing."""

from corpus.formats.writers.writer import JSON_LINES, Writer, json_line

WRITER = Writer(
    "Byname (JSON Lines)",
    ".jsonl",
    JSON_LINES,
    lambda texts: map(json_line, texts),
    "Offsets count Unicode code points, end exclusive. An unlabelled text has no `mentions`.",
    needs_words=False,
)
