"""Learning from a project's labels."""

from collections.abc import Sequence

from corpus.records import Mention
from corpus.tokens import Tokens
from kb.taggers.lesson import Lesson
from kb.taggers.protocol import Tagger


def learn(base: Tagger, examples: Sequence[tuple[Tokens, list[Mention]]]) -> Lesson:
    return Lesson.none()
