"""NLTK's named-entity chunker as a tagger."""

import sys
from collections.abc import Sequence
from typing import Any

from corpus.errors import Refusal
from corpus.records import Mention
from corpus.tokens import Tokens
from kb.taggers.handles import with_handles
from kb.taggers.lexicon import Word, listed, name_type
from kb.taggers.protocol import beside, project_type
from kb.taggers.reading import Reading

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
        reading = Reading(tokens)
        if not reading.words:
            return []
        runs, at = [], 0
        for node in self._chunker.parse(self._parts_of_speech.tag([word.text for word in reading.words])):
            size = 1 if isinstance(node, tuple) else len(node)
            if not isinstance(node, tuple) and (verdict := _vet(reading.words[at : at + size], node.label())):
                runs.append((at, at + size - 1, *verdict))
            at += size
        return with_handles(reading, reading.mentions(runs))


def _vet(words: list[Word], label: str) -> tuple[str, float] | None:
    """On posts, three of the chunker's names in four are wrong. These are the kinds that are mostly right."""
    kind = project_type(label)
    lists = words[0].lists if len(words) == 1 else listed("_".join(word.lower for word in words))
    if famous := name_type(lists):
        return famous, 0.8
    if any(word.sigil for word in words):
        return None
    personal = "given" in words[0].lists or (kind == "PERSON" and len(words) > 1 and "surnames" in words[-1].lists)
    if personal and not any(word.ordinary for word in words):
        return ("PERSON", 0.75) if len(words) > 1 else ("PERSON", 0.52) if kind == "PERSON" else None
    if len(words) > 1:
        if "organization_heads" in words[-1].lists:
            return "ORGANIZATION", 0.55
        if kind == "LOCATION" or "place_heads" in words[-1].lists:
            return "LOCATION", 0.55
    return None
