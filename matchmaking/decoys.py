"""Each player's own hints. They differ between the seats, and some are made up, so accepting them all cannot pay."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from corpus.names import fold
from corpus.records import Mention
from game.rounds import MarkRound
from store.settings import ProjectSettings

# The tagger's guesses are shown this often. The KB's aliases always are.
_GUESS_SHARE = 0.8
_SHORTEST_DECOY = 4


def draw_hints(
    round: MarkRound, strangers: Sequence[Mention], settings: ProjectSettings, random: Random
) -> list[Mention]:
    """`strangers` are entities from other posts, for decoys to name."""
    hints = [hint for hint in round.machine if hint.confidence is None or hint.entity or random.random() < _GUESS_SHARE]
    if random.random() >= settings.decoy_share:
        return hints
    decoy = (random.random() < 0.5 and _wrong_link(round, hints, strangers, random)) or _no_name(
        round, settings.types, random
    )
    if decoy is None:
        return hints
    return sorted([decoy, *(hint for hint in hints if not hint.overlaps(decoy))], key=lambda hint: hint.start)


def _wrong_link(round: MarkRound, hints: list[Mention], strangers: Sequence[Mention], random: Random) -> Mention | None:
    """A real hint, linked to an entity that has nothing to do with the post."""
    words = set(fold(round.passage.body).split())
    meant = {hint.entity_id for hint in round.machine}
    unrelated = [
        each for each in strangers if each.entity_id not in meant and words.isdisjoint(fold(each.entity or "").split())
    ]
    pairs = [(hint, other) for hint in hints if hint.entity_id for other in unrelated if other.type == hint.type]
    if not pairs:
        return None
    hint, other = random.choice(pairs)
    return replace(other, start=hint.start, end=hint.end, note="", decoy=True)


def _no_name(round: MarkRound, types: Sequence[str], random: Random) -> Mention | None:
    """A word in lower case that neither the machine nor the recording takes for a name."""
    tokens = round.passage.tokens
    taken = [*round.machine, *round.taboo, *(round.recording.answer.mentions if round.recording else ())]
    type = random.choice([mention.type for mention in taken] or types)
    spans = [
        Mention(start, end, type, decoy=True)
        for start, end, word in zip(tokens.starts, tokens.ends, tokens.words(), strict=True)
        if len(word) >= _SHORTEST_DECOY and word.isalpha() and word.islower() and tokens.text[start - 1] not in "@#"
    ]
    free = [span for span in spans if not any(map(span.overlaps, taken))]
    return random.choice(free) if free else None
