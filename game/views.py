"""The one exit through which matches and the KB reach a player. It copies out what they may see, and nothing else."""

from msgspec.structs import replace

from game.clock import closes_at, opens_at
from game.entry import result
from game.masking import Mask
from game.match import Match
from game.messages import Card, Clock, MatchState, PastRound, Progress, Reveal
from game.rounds import MarkRound
from kb.catalog import Catalog, Entry
from kb.search import search
from store.pseudonyms import member_of

_PLAIN = Mask()


def progress(match: Match, seat: int, now: float, mask: Mask = _PLAIN, *, news_since: int) -> Progress:
    """With the last reveal and the new round's view, if the match has moved on from round `news_since`."""
    reveals = match.reveals[seat]
    message = Progress(match.deal.id, len(reveals), match.points(seat), sum(reveal.pending for reveal in reveals))
    if reveals and 0 <= news_since < len(reveals):
        message.reveal = _reveal(match, seat, reveals[-1], mask)
    if match.live:
        message.partner = mask.partner(match.live_partner(seat), match.deal.seats[1 - seat].member_id)
    if match.is_over(seat):
        message.over, message.result = True, result(match)
        return message
    message.locked = match.has_moved(seat)
    if (closes := closes_at(match)) is not None:
        message.partner_locked = match.has_moved(1 - seat)
        message.clock = Clock(round(max(opens_at(match) - now, 0), 2), round(max(closes - now, 0), 2))
    if news_since < match.round:
        message.view = mask.view(match.deal.rounds[match.round].view(seat))
    return message


def match_state(match: Match, seat: int, now: float, mask: Mask = _PLAIN) -> MatchState:
    past = [
        PastRound(mask.view(match.deal.rounds[reveal.round].view(seat)), _reveal(match, seat, reveal, mask))
        for reveal in match.reveals[seat]
    ]
    current = progress(match, seat, now, mask, news_since=-1)
    mine = match.said(match.round, seat) if current.locked else None
    return MatchState(match.deal.mode, len(match.deal.rounds), past, current, mine)


def partner_of(match: Match, seat: int, reveal: Reveal) -> int | None:
    """The member whose answer is revealed, if it is a player's."""
    if reveal.partner.kind == "live":
        return match.deal.seats[1 - seat].member_id
    recording = match.deal.rounds[reveal.round].recording
    return member_of(recording.answer.player) if recording and reveal.partner.kind == "recorded" else None


def _reveal(match: Match, seat: int, reveal: Reveal, mask: Mask) -> Reveal:
    member_id = partner_of(match, seat, reveal)
    return replace(reveal, theirs=mask.said(reveal.theirs, member_id), partner=mask.partner(reveal.partner, member_id))


def card(entry: Entry) -> Card:
    return Card(entry.name, entry.type, entry.id, entry.description)


def search_context(match: Match, seat: int) -> str:
    """A search is ranked for the post that the player has in front of them."""
    if match.is_over(seat) or not isinstance(round := match.deal.rounds[match.round], MarkRound):
        return ""
    return " ".join([*round.passage.thread[-1:], round.passage.body])


def look_up(catalog: Catalog, query: str, context: str = "", mask: Mask = _PLAIN) -> list[Card]:
    return [card(entry) for entry in search(catalog, query, context=context) if entry.id not in mask.reported.entities]
