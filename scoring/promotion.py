"""What labels say about aliases, and when that is enough for the KB."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.json import Decoder
from msgspec.structs import replace

from corpus.names import key
from corpus.records import Answer, Mention
from kb.ids import found_id
from scoring.verdicts import Candidate, Case, Link, Verdict, likely_link
from store.settings import ProjectSettings

# An entity's id and a wording's key.
Pair = tuple[str, str]


class Sighting(Struct, frozen=True, omit_defaults=True):
    """One linked label, as evidence that its wording refers to its entity."""

    wording: str
    # Always with an `entity_id`: the one that a new entity will have.
    mention: Mention
    settled: bool
    reference: bool = False
    # The players behind it, each with their voice.
    players: dict[str, str] = {}
    notes: list[str] = []
    # Ids of KB entities that a Choose vote for this link turned down.
    unlike: list[str] = []

    @property
    def pair(self) -> Pair:
        return self.mention.entity_id or "", key(self.wording)


SIGHTING = Decoder(Sighting)


def count_voices(answers: Iterable[Answer]) -> int:
    return len({answer.voice or answer.player for answer in answers})


def span_is_settled(case: Case, candidate: Candidate, settings: ProjectSettings) -> bool:
    return candidate.chosen and _is_settled(case, candidate.confidence, candidate.supporters, settings)


def link_is_settled(case: Case, link: Link, settings: ProjectSettings) -> bool:
    return link.named and link.rival is None and _is_settled(case, link.confidence, link.supporters, settings)


def _is_settled(case: Case, confidence: float, supporters: list[int], settings: ProjectSettings) -> bool:
    voices = count_voices(case.answers[index] for index in supporters)
    return confidence >= settings.settle_confidence and voices >= settings.settle_voices


def find_sightings(case: Case, verdict: Verdict, settings: ProjectSettings) -> list[Sighting]:
    if case.reference is not None:
        found = [
            Sighting(case.text[label.start : label.end], label, True, True, notes=[label.note] if label.note else [])
            for label in case.reference
            if label.entity
        ]
    else:
        linked = ((candidate, likely_link(candidate)) for candidate in verdict.candidates if candidate.chosen)
        found = [_sighting(case, candidate, link, settings) for candidate, link in linked if link]
    return [sighting for sighting in found if key(sighting.wording)]


def _sighting(case: Case, candidate: Candidate, link: Link, settings: ProjectSettings) -> Sighting:
    wording = case.text[candidate.start : candidate.end]
    mention = replace(link.reading, start=candidate.start, end=candidate.end, type=candidate.type, sure=None, note="")
    mention = replace(mention, entity_id=mention.entity_id or found_id(mention, wording, case.id))
    answers = [case.answers[index] for index in link.supporters]
    notes = (mark.note for answer in answers for mark in answer.mentions if mark.note and mark.overlaps(mention))
    offered = (option.entity_id for answer in answers if answer.vote for option in answer.vote.options)
    return Sighting(
        wording,
        mention,
        settled=span_is_settled(case, candidate, settings) and link_is_settled(case, link, settings),
        players={answer.player: answer.voice or answer.player for answer in answers},
        notes=list(dict.fromkeys(notes)),
        unlike=sorted({entity_id for entity_id in offered if entity_id and entity_id != mention.entity_id}),
    )


def earns_promotion(sightings: Sequence[Sighting], settings: ProjectSettings) -> bool:
    """Settled somewhere, with enough voices over all texts. One player at several addresses is still one voice."""
    if any(sighting.reference for sighting in sightings):
        return True
    voices = {player: voice for sighting in sightings for player, voice in sighting.players.items()}
    return any(sighting.settled for sighting in sightings) and len(set(voices.values())) >= settings.promote_voices
