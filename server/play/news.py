"""What new labels mean to the players who are connected."""

from collections.abc import Mapping

import msgspec

from game.messages import News, Promotion
from game.views import card
from kb.catalog import Catalog
from server.play.library import Tidings
from server.play.sessions import Session
from store.pseudonyms import member_of


def gather_news(tidings: Tidings, catalog: Catalog, sessions: Mapping[int, Session]) -> list[tuple[Session, News]]:
    """The aliases that each has helped into the KB, and pending points that have arrived, which their session notes."""
    news: dict[int, News] = {}
    for sense in tidings.promoted:
        promotion = Promotion(sense.wording, card(catalog.entries[sense.entity_id]))
        for finder in msgspec.json.decode(sense.finders or b"[]"):
            news.setdefault(member_of(finder), News()).promotions.append(promotion)
    for member_id, arrived in tidings.arrived.items():
        if session := sessions.get(member_id):
            if arrived > session.arrived:
                news.setdefault(member_id, News()).points = arrived - session.arrived
            session.arrived = arrived
    return [(sessions[member_id], message) for member_id, message in news.items() if member_id in sessions]
