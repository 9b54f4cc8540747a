"""Which texts a big project's model is fitted to, so that a fit's time and memory do not grow with its answers."""

from itertools import zip_longest

from sqlalchemy import Connection, bindparam, select

from store.tables import members, moves, texts

MOST_ANSWERS = 120_000
# With very many players the sample grows, or most of them would be strangers to the model.
_ANSWERS_A_PLAYER = 16
# How full the sample may be after the reference, and after each player's latest answers. The rest is drawn at random.
_REFERENCE_SHARE, _LATEST_SHARE = 0.25, 0.85
_LATEST = 50

_LATEST_TEXTS = (
    select(moves.c.text_id, texts.c.answers)
    .join_from(moves, texts)
    .where(moves.c.member_id == bindparam("member"), moves.c.kind == "answer")
    .order_by(moves.c.id.desc())
    .limit(_LATEST)
)


def sample_texts(db: Connection, project_id: int, most: int) -> set[int]:
    """Whole texts, with about `most` answers in all."""
    chosen: set[int] = set()
    size = 0

    def take(text_id: int, answers: int | None) -> None:
        nonlocal size
        if text_id not in chosen:
            chosen.add(text_id)
            size += answers or 1

    def draw(status: str, until: float) -> None:
        query = select(texts.c.id, texts.c.answers).where(texts.c.project_id == project_id, texts.c.status == status)
        for text_id, answers in db.execute(query.order_by(texts.c.draw).limit(most)).all():
            if size >= until:
                break
            take(text_id, answers)

    member_ids = db.scalars(select(members.c.id).where(members.c.project_id == project_id, ~members.c.excluded)).all()
    latest = [rows for each in member_ids if (rows := db.execute(_LATEST_TEXTS, {"member": each}).all())]
    most = max(most, _ANSWERS_A_PLAYER * len(latest))
    draw("reference", _REFERENCE_SHARE * most)
    # Everyone's last answer, then everyone's last but one.
    for row in (row for turn in zip_longest(*latest) for row in turn if row):
        if size >= _LATEST_SHARE * most:
            break
        take(*row)
    draw("finished", most)
    return chosen
