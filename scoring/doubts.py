"""What is still in doubt about a text, and which round would remove it: the stopping rule."""

from collections.abc import Mapping, Sequence, Set

from msgspec import Struct

from corpus.names import key
from corpus.records import Answer, Mention, Status
from kb.catalog import Entry
from scoring.promotion import count_voices, link_is_settled, span_is_settled
from scoring.verdicts import Candidate, Case, Verdict
from store.settings import ProjectSettings

MOST_OPTIONS = 4
# A link that this many votes have not settled is beyond the players. The label keeps its span and type.
_LINK_VOTES = 4
# Nor is a text kept in play for its unsettled links after this many times the answers that one doubt may take.
_LINK_BUDGET = 1.5
# Readings less likely than this are not worth a place among the options.
_WORTH_OFFERING = 0.02
# When its answers are spent, a candidate this unlikely is not worth a researcher's time either.
_REJECTED_AT_LAST = 0.2
# An alias that is one voice short of the KB goes first: once it is in, it helps with every later text.
_PROMOTION_WEIGHT = 2


class Knowledge(Struct, frozen=True):
    """What the KB makes of one text's links."""

    # Spans of the linked labels whose alias is not in the KB yet.
    unpromoted: Set[tuple[int, int]] = frozenset()
    # The KB's entities by the key of their name. A vote must tell a new entity from its namesakes.
    named: Mapping[str, Sequence[Entry]] = {}


class Doubts(Struct):
    status: Status
    # How many more Mark answers the text needs now.
    marks: int = 0
    # The options of each Choose round that it needs now, one vote each.
    questions: list[list[Mention]] = []
    # What more answers stand to gain, in labels that are expected to be wrong or missing.
    weight: float = 0


def find_doubts(
    case: Case, verdict: Verdict, knowledge: Knowledge, settings: ProjectSettings, *, blind: bool
) -> Doubts:
    negligible = 1 - settings.settle_confidence
    # Those whom the model ignores remove no doubt, so they must not use up a text's answers.
    heard = [answer for answer in case.answers if answer.player not in verdict.unheard]
    marked = [answer for answer in heard if answer.vote is None]
    voices = count_voices(answer for answer in marked if not answer.partial)
    lacking = (settings.blind_voices if blind else settings.settle_voices) - voices
    unknown = lacking > 0 or verdict.missed > negligible
    disputed = unknown and count_voices(marked) >= settings.most_answers

    affordable = len(heard) < _LINK_BUDGET * settings.most_answers

    questions: list[list[Mention]] = []
    weight, markable = verdict.missed, 0
    for focus, rivals in _contests(verdict.candidates, negligible):
        if not focus.chosen and not rivals and _is_only_a_decoy(case, focus):
            continue
        votes = _votes_on(heard, focus)
        if is_challenged(case, focus) and votes < settings.most_answers:
            questions.append(_link_options(focus, knowledge, negligible))
        elif not span_is_settled(case, focus, settings):
            if count_voices(_free_to_mark(marked, focus)) + votes >= settings.most_answers:
                disputed |= sum(chance for c in (focus, *rivals) for _, chance in c.types) > _REJECTED_AT_LAST
                continue
            readings = _readings(focus, rivals)
            # Spans go first: they alone can leave a text disputed.
            questions.insert(0, readings if len(readings) > 1 else _link_options(focus, knowledge, negligible))
            weight += min(focus.confidence, 1 - focus.confidence)
            markable += 1
        elif link := next((link for link in focus.links if link.confidence > negligible), None):
            settled = link_is_settled(case, link, settings)
            if settled and (focus.start, focus.end) not in knowledge.unpromoted:
                continue
            if (votes < _LINK_VOTES and affordable) or (settled and votes < settings.most_answers):
                questions.append(_link_options(focus, knowledge, negligible))
                weight += _PROMOTION_WEIGHT if settled else (1 - link.confidence) / 2
                markable += link.named and not _namesakes(link.reading, knowledge)
            else:
                disputed |= settled

    if unknown and not disputed:
        return Doubts("open", marks=max(lacking, 1), weight=weight + max(lacking, 0))
    # One Mark answer speaks to every doubt at once, but only a vote can confirm a copied name.
    if markable > 1 and count_voices(marked) < settings.most_answers // 2:
        return Doubts("open", marks=1, weight=weight)
    if questions:
        return Doubts("open", questions=questions, weight=weight)
    return Doubts("disputed" if disputed else "finished")


def is_challenged(case: Case, candidate: Candidate) -> bool:
    """Whether a player has disputed it as a taboo mention, and nobody has voted on it since."""
    span = Mention(candidate.start, candidate.end, candidate.type)
    for answer in reversed(case.answers):
        if answer.vote and any(map(span.overlaps, answer.vote.options)):
            return False
        if answer.challenged and any(map(span.overlaps, answer.challenged)):
            return True
    return False


def _contests(candidates: list[Candidate], negligible: float) -> list[tuple[Candidate, list[Candidate]]]:
    """Each candidate that is not rejected, with the less likely ones that overlap it."""
    contests: list[tuple[Candidate, list[Candidate]]] = []
    for candidate in sorted(candidates, key=lambda each: (not each.chosen, -each.confidence)):
        for focus, rivals in contests:
            if focus.start < candidate.end and candidate.start < focus.end:
                rivals.append(candidate)
                break
        else:
            if candidate.chosen or sum(chance for _, chance in candidate.types) > negligible:
                contests.append((candidate, []))
    return contests


def _is_only_a_decoy(case: Case, focus: Candidate) -> bool:
    """Nobody would have marked it had the dealer not made it up, so it is not worth a round."""
    return bool(focus.supporters) and all(
        any(hint.decoy and not hint.entity and hint.start == focus.start for hint in case.answers[index].hints)
        for index in focus.supporters
    )


def _free_to_mark(marked: list[Answer], focus: Candidate) -> list[Answer]:
    span = Mention(focus.start, focus.end, focus.type)
    return [answer for answer in marked if not any(map(span.overlaps, answer.taboo))]


def _votes_on(answers: list[Answer], focus: Candidate) -> int:
    span = Mention(focus.start, focus.end, focus.type)
    return count_voices(each for each in answers if each.vote and any(map(span.overlaps, each.vote.options)))


def _readings(focus: Candidate, rivals: list[Candidate]) -> list[Mention]:
    every = [(chance, Mention(c.start, c.end, type)) for c in (focus, *rivals) for type, chance in c.types]
    every.sort(key=lambda pair: -pair[0])
    return [reading for chance, reading in every[:MOST_OPTIONS] if chance > _WORTH_OFFERING]


def _link_options(focus: Candidate, knowledge: Knowledge, negligible: float) -> list[Mention]:
    """The likeliest links, any namesakes in the KB, and always the type alone."""
    links = [link for link in focus.links if link.confidence > negligible / 2]
    likely = [reading for link in links for reading in (link.reading, link.rival) if reading]
    readings = [*likely[:1], *(_namesakes(likely[0], knowledge) if likely else ()), *likely[1:]]
    options = (
        Mention(focus.start, focus.end, focus.type, r.entity, r.entity_id, r.wikidata, description=r.description)
        for r in readings
    )
    return [*list(dict.fromkeys(options))[: MOST_OPTIONS - 1], Mention(focus.start, focus.end, focus.type)]


def _namesakes(reading: Mention, knowledge: Knowledge) -> list[Mention]:
    named = () if reading.entity_id else knowledge.named.get(key(reading.entity or ""), ())
    return [entry.mention(reading.start, reading.end) for entry in named]
