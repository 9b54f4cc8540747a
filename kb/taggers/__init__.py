"""Taggers find the names that the KB does not know. They know nothing of the database."""

from typing import Literal

from kb.taggers.learning import learn
from kb.taggers.lesson import Lesson
from kb.taggers.protocol import Tagger
from kb.taggers.rules import RuleTagger

__all__ = ["Lesson", "Tagger", "learn", "load_base"]


def load_base(name: Literal["builtin", "nltk", "transformer"], model: str) -> Tagger:
    """A tagger that has learnt nothing from the project. Only `transformer` reads `model`."""
    if name == "nltk":
        from kb.taggers.chunker import load_chunker

        return load_chunker()
    if name == "transformer":
        from kb.taggers.transformer import load_transformer

        return load_transformer(model)
    return RuleTagger()
