"""What a report is about. It must name something that its player was shown."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from corpus.errors import Refusal
from game.match import Match
from game.messages import ChooseView, MarkView, Report, Spot
from game.rounds import Passage
from game.rounds.base import TextRound
from game.views import partner_of
from kb.catalog import Entry


class Subject(Struct):
    """With neither a member nor a post alone, the author of `quote` is still to be found among the answers."""

    quote: str = ""
    member_id: int | None = None
    entity_id: str | None = None
    passage: Passage | None = None


def subject_of(
    report: Report, match: Match | None, seat: int, entities: Mapping[str, Entry], names: Mapping[int, str]
) -> Subject:
    # Anyone can find any entity by searching.
    if report.about == "entity" and report.entity_id:
        if (entry := entities.get(report.entity_id)) is None:
            raise Refusal("That entity is not in the knowledge base.")
        return Subject(entry.name, entity_id=entry.id)
    if match is None or report.round > min(len(match.reveals[seat]), len(match.deal.rounds) - 1):
        raise Refusal("You have not seen that round.")
    if report.about in ("partner", "name"):
        member_id, name = _partner(report, match, seat)
        return Subject(names.get(member_id, name), member_id)
    round = match.deal.rounds[report.round]
    passage = round.passage if isinstance(round, TextRound) else None
    if report.about == "post":
        if passage is None:
            raise Refusal("That round has no post of its own.")
        return Subject(passage=passage)
    for spot, author in _spots(match, seat, report.round):
        entity = spot.entity
        new_name = entity.name if entity and entity.id is None else None
        if report.words and report.words == (spot.note if report.about == "note" else new_name):
            return Subject(report.words, author, entity.id if entity else None, passage)
    raise Refusal("You were not shown those words in that round.")


def _partner(report: Report, match: Match, seat: int) -> tuple[int, str]:
    reveals = match.reveals[seat]
    if report.live and len(match.deal.seats) > 1:
        other = match.deal.seats[1 - seat]
        return other.member_id, other.name
    # Until the reveal, nothing may tell whether a round has a recording.
    if report.round < len(reveals) and (member_id := partner_of(match, seat, reveals[report.round])):
        return member_id, reveals[report.round].partner.name
    raise Refusal("No other player has been your partner in that round.")


def _spots(match: Match, seat: int, round: int) -> Iterator[tuple[Spot, int | None]]:
    """Others' mentions on the player's screen, each with its author where the match knows them."""
    if round < len(match.reveals[seat]):
        reveal = match.reveals[seat][round]
        yield from ((spot, partner_of(match, seat, reveal)) for spot in reveal.theirs.marks)
    view = match.deal.rounds[round].view(seat)
    if isinstance(view, MarkView):
        yield from ((spot, None) for spot in view.hints + view.taboo)
    elif isinstance(view, ChooseView):
        yield from ((spot, None) for spot in view.options)
