"""The built-in tagger."""

from collections.abc import Sequence

from corpus.records import Mention
from corpus.tokens import Tokens
from kb.taggers.protocol import beside, sigil_at


class RuleTagger:
    def tag(self, texts: Sequence[Tokens], known: Sequence[Sequence[Mention]]) -> list[list[Mention]]:
        return [beside(masked, _handles(tokens)) for tokens, masked in zip(texts, known, strict=True)]


def _handles(tokens: Tokens) -> list[Mention]:
    spans = zip(tokens.starts, tokens.ends, strict=True)
    return [Mention(a, b, "PERSON", confidence=0.7) for a, b in spans if sigil_at(tokens.text, a) == "@"]
