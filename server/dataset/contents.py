"""What one export holds and leaves out, counted as it is written, for its data card."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from corpus.formats.writers import WRITERS
from corpus.formats.writers.words import outermost
from corpus.records import Text
from server.dataset.exporting import Scope
from server.dataset.markdown import plain, table

_SCOPES: dict[Scope, str] = {
    "answered": "Reference texts, and every text that two voices have answered, finished or not.",
    "finished": "Finished and reference texts only. These lean toward the easy ones.",
    "all": "Every text, answered or not.",
}
_LEFT_OUT: dict[Scope, str] = {
    "answered": "that fewer than two voices have answered",
    "finished": "that are not finished",
    "all": "that were added during the export",
}


@dataclass
class Contents:
    """What was asked for, and what went by as it was written."""

    format: str = "native"
    scope: Scope = "answered"
    words: bool = True
    # How many, in an export of answers and not of texts.
    answers: int | None = None
    statuses: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    unlabelled: int = 0
    nameless: int = 0
    linked: int = 0
    overlapped: int = 0

    def counting(self, stream: Iterable[Text]) -> Iterator[Text]:
        for text in stream:
            self.statuses[text.status or "open"] += 1
            if text.mentions is None:
                self.unlabelled += 1
            elif not text.mentions:
                self.nameless += 1
            else:
                self.overlapped += len(text.mentions) - len(outermost(text.mentions))
                for mention in text.mentions:
                    self.types[mention.type] += 1
                    self.linked += bool(mention.entity or mention.entity_id or mention.wikidata)
            yield text


def describe_contents(contents: Contents) -> Iterator[str]:
    writer = WRITERS[contents.format]
    if contents.answers is not None:
        yield f"Answers: {contents.answers:,}. These are all that the consensus reads, under this project's pseudonyms."
        yield f"\nFormat: {writer.title}. Offsets count Unicode code points, end exclusive."
        return
    yield _SCOPES[contents.scope]
    yield f"\nFormat: {writer.title}. {writer.remarks}\n"
    statuses, types = contents.statuses, contents.types
    rows = [
        ("Texts", statuses.total()),
        *((f"Texts, {status}", statuses[status]) for status in ("reference", "finished", "disputed", "open")),
        ("Texts not labelled yet", contents.unlabelled),
        ("Texts labelled as having no names", contents.nameless),
        ("Mentions", types.total()),
        *((f"Mentions, {plain(type)}", count) for type, count in types.most_common()),
        ("Mentions linked to an entity", contents.linked),
    ]
    yield from table(("", "Count"), [(name, f"{count:,}") for name, count in rows])


def describe_left_out(contents: Contents, total: int) -> list[str]:
    lines = []
    if contents.answers is not None:
        lines.append("- Passes, votes on whether two entities are one, and the texts themselves.")
    elif (left_out := total - contents.statuses.total()) > 0:
        lines.append(f"- Texts {_LEFT_OUT[contents.scope]}: {left_out:,} of {total:,}.")
    else:
        lines.append("- No text was left out.")
    if contents.overlapped and WRITERS[contents.format].flat:
        lines.append(f"- Mentions that overlap one that was kept: {contents.overlapped:,} of those counted above.")
    if not contents.words:
        lines.append("- The texts' words, `meta`, notes, comments, and the names of people who may be private.")
    return lines
