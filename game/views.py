"""The one exit through which matches and the KB reach a player. It copies out what they may see, and nothing else."""

from game.clock import closes_at, opens_at
from game.entry import result
from game.match import Match
from game.messages import Card, Clock, MatchState, PastRound, Progress
from kb.catalog import Catalog, Entry
from kb.search import search


def progress(match: Match, seat: int, now: float, *, news_since: int) -> Progress:
    """With the last reveal and the new round's view, if the match has moved on from round `news_since`."""
    reveals = match.reveals[seat]
    message = Progress(match.deal.id, len(reveals), match.points(seat), sum(reveal.pending for reveal in reveals))
    if reveals and 0 <= news_since < len(reveals):
        message.reveal = reveals[-1]
    if match.live:
        message.partner = match.live_partner(seat)
    if match.is_over(seat):
        message.over, message.result = True, result(match)
        return message
    message.locked = match.has_moved(seat)
    if (closes := closes_at(match)) is not None:
        message.partner_locked = match.has_moved(1 - seat)
        message.clock = Clock(round(max(opens_at(match) - now, 0), 2), round(max(closes - now, 0), 2))
    if news_since < match.round:
        message.view = match.deal.rounds[match.round].view(seat)
    return message


def match_state(match: Match, seat: int, now: float) -> MatchState:
    past = [PastRound(match.deal.rounds[reveal.round].view(seat), reveal) for reveal in match.reveals[seat]]
    current = progress(match, seat, now, news_since=-1)
    mine = match.said(match.round, seat) if current.locked else None
    return MatchState(match.deal.mode, len(match.deal.rounds), past, current, mine)


def card(entry: Entry) -> Card:
    return Card(entry.name, entry.type, entry.id, entry.description)


def look_up(catalog: Catalog, query: str, context: str = "") -> list[Card]:
    return [card(entry) for entry in search(catalog, query, context=context)]
