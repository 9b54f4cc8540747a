"""Whom a confirmed cheat brings under suspicion."""

from sqlalchemy import Connection, select

from scoring.cheating.signs import Sign
from scoring.cheating.spreading import Mistakes, spread
from server.moderation.watch.reading import latest_texts, read_sheets
from server.moderation.watch.suspects import CONFIRMED
from store.tables import members

# The graph is the cheat's surroundings, so that its cost does not grow with the project.
_TEXTS_OF_CHEAT, _MOST_PARTNERS = 300, 30


def spread_from(db: Connection, project_id: int, cheat: int) -> dict[int, Sign | None]:
    """Over the cheat's latest texts, and those of the players who share most mistakes with them.

    Members who are tied to the cheat but get no sign are there with None, so that a reversal takes theirs away.
    """
    sheets = read_sheets(db, set(latest_texts(db, cheat, _TEXTS_OF_CHEAT)))
    pairs = (pair for pair, count in Mistakes(sheets.values()).shared.most_common() if count and cheat in pair)
    partners = [member for pair in pairs for member in pair if member != cheat][:_MOST_PARTNERS]
    further = {text_id for member in partners for text_id in latest_texts(db, member)}
    sheets |= read_sheets(db, further - sheets.keys())
    mistakes = Mistakes(sheets.values())
    ruled_on = select(members.c.id).where(members.c.revision.is_not(None), members.c.project_id == project_id)
    confirmed = set(db.scalars(ruled_on.where(CONFIRMED)))
    signs: dict[int, Sign | None] = dict.fromkeys(spread(mistakes, {cheat}))
    return signs | spread(mistakes, confirmed)
