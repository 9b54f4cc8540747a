"""NLTK's named-entity chunker as a tagger."""

import sys
from collections.abc import Sequence
from typing import Any

from corpus.errors import Refusal
from corpus.records import Mention
from corpus.tokens import Tokens
from kb.taggers.protocol import SIGILS, beside, project_type

_PACKAGES = {
    "averaged_perceptron_tagger_eng": "taggers/averaged_perceptron_tagger_eng/",
    "maxent_ne_chunker_tab": "chunkers/maxent_ne_chunker_tab/english_ace_multiclass/",
    "words": "corpora/words",
}


def load_chunker() -> "ChunkTagger":
    import nltk

    for package, resource in _PACKAGES.items():
        try:
            nltk.data.find(resource)
        except LookupError:
            print(f"Fetching NLTK's {package}, once.", file=sys.stderr)
            if not nltk.download(package):
                raise Refusal(
                    f"NLTK's {package} is missing and cannot be fetched: run python -m nltk.downloader "
                    f"{' '.join(_PACKAGES)} where there is a connection, and set NLTK_DATA to the folder that it fills."
                ) from None
    try:
        # nltk.pos_tag and nltk.ne_chunk would load their models again for every text.
        return ChunkTagger(nltk.tag.PerceptronTagger(), nltk.chunk.ne_chunker())
    except (LookupError, OSError, ValueError) as error:
        cause = " ".join(str(error).replace("*", "").split())[:200]
        raise Refusal(
            f"NLTK's data cannot be read ({cause}): run python -m nltk.downloader -f {' '.join(_PACKAGES)}."
        ) from None


class ChunkTagger:
    def __init__(self, parts_of_speech: Any, chunker: Any) -> None:
        self._parts_of_speech, self._chunker = parts_of_speech, chunker

    def tag(self, texts: Sequence[Tokens], known: Sequence[Sequence[Mention]]) -> list[list[Mention]]:
        return list(map(beside, known, map(self._mentions, texts)))

    def _mentions(self, tokens: Tokens) -> list[Mention]:
        words = tokens.words()
        shown = [position for position, word in enumerate(words) if word not in SIGILS]
        if not shown:
            return []
        found, at = [], 0
        for node in self._chunker.parse(self._parts_of_speech.tag([words[position] for position in shown])):
            if isinstance(node, tuple):
                at += 1
                continue
            first, last = shown[at], shown[at + len(node) - 1]
            at += len(node)
            found.append(Mention(*tokens.span(first, last), project_type(node.label()), confidence=0.55))
        return found
