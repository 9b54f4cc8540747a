"""The KB and a tagger together, with all that a project has taught them."""

import time
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Engine

from corpus.records import DEFAULT_TYPES, Mention, Text
from corpus.tokens import Tokens
from kb.catalog import Catalog, read_changes
from kb.hints import find_aliases, linked
from kb.taggers import Tagger, load_base
from kb.usage import UNTAUGHT, Usage
from server.tagging.lessons import Taught, base_name, count_examples, read_lesson, read_state, teach
from store.database import chunks
from store.projects import Project
from store.settings import ProjectSettings

_BATCH = 256
# During play there is always a little more to learn, which is not worth seconds of training on every call.
_RECENT_SECONDS, _MANY_EXAMPLES, _GROWTH = 600, 200, 1.1


class Machine(Struct):
    catalog: Catalog
    usage: Usage
    tagger: Tagger | None
    types: Set[str]
    summary: str = ""

    def guess(self, texts: Sequence[Tokens]) -> tuple[list[list[Mention]], list[list[Mention]]]:
        """The KB's aliases in each text, and what the tagger finds in the rest."""
        known = [find_aliases(self.catalog, tokens, self.usage) if self.catalog.entries else [] for tokens in texts]
        found = self.tagger.tag(texts, known) if self.tagger else [[] for _ in texts]
        return known, [[guess for guess in guesses if guess.type in self.types] for guesses in found]

    def tag(self, texts: Iterable[Text]) -> Iterator[Text]:
        """The texts with the machine's mentions and links in place of their own."""
        for batch in chunks(texts, _BATCH):
            for text, known, guesses in zip(batch, *self.guess([Tokens(text.text) for text in batch]), strict=True):
                found = known + [linked(self.catalog, self.usage, text.text, guess) for guess in guesses]
                # Notes are players' words, and a description would be repeated on every mention.
                mentions = [replace(each, note="", description="") if each.entity else each for each in found]
                yield replace(text, status=None, mentions=sorted(mentions, key=lambda each: each.start))


def _is_recent(taught: Taught, examples: int) -> bool:
    alike = _MANY_EXAMPLES <= taught.examples <= examples < _GROWTH * taught.examples
    return alike and time.time() - taught.trained_at < _RECENT_SECONDS


def open_base(settings: ProjectSettings) -> Tagger | None:
    return None if settings.tagger == "none" else load_base(settings.tagger, settings.transformer)


def prepare_machine(
    source: tuple[Engine, Project] | None, tagger: Literal["builtin", "nltk", "transformer"] | None = None
) -> Machine:
    """Blocks, and trains first if there is anything new to learn. With no source, that of an empty project."""
    settings = source[1].settings if source else ProjectSettings()
    # A project that plays without a tagger can still be asked for one.
    settings = replace(settings, tagger=tagger or ("builtin" if settings.tagger == "none" else settings.tagger))
    base, catalog = open_base(settings), Catalog()
    if source is None:
        return Machine(catalog, UNTAUGHT, base, set(DEFAULT_TYPES))
    engine, project = source
    with engine.connect() as db:
        state = read_state(db, project.id)
        catalog.apply(read_changes(db, project.id, 0))
        taught = read_lesson(db, project.id, base_name(settings))
        examples = count_examples(db, project.id)
    if taught is None or (taught.state != state and not _is_recent(taught, examples)):
        taught = teach(engine, project.id, base_name(settings), base, catalog, state)
    return Machine(catalog, taught.usage, base and taught.lesson.over(base), set(settings.types), taught.lesson.summary)
