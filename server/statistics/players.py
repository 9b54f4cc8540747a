"""Who has played, how well, and whether too many of them share an address."""

from collections import Counter

from sqlalchemy import Connection, func, select

from game.rows import ANSWER
from scoring.agreement import PlayerAgreement
from scoring.grades import Grade
from scoring.trust import trust
from server.statistics.figures import PlayerFigures, SharedAddress
from store.projects import Project
from store.pseudonyms import pseudonym
from store.tables import grades, members, moves

_LATEST_ANSWERS = 500
# With more of the answers than this, an address leaves too few others to agree with.
_TOO_MUCH = 0.6


def read_activity(db: Connection, project_id: int) -> dict[int, int]:
    """Answers by member, without the entry test."""
    answers = func.count().filter(moves.c.kind == "answer", moves.c.text_id.is_not(None))
    query = select(members.c.id, answers).join_from(members, moves)
    query = query.where(members.c.project_id == project_id, ~members.c.excluded, moves.c.kind != "skipped")
    query = query.group_by(members.c.id)
    return dict(db.execute(query).all())


def read_players(
    db: Connection, project_id: int, activity: dict[int, int], agreement: list[PlayerAgreement]
) -> list[PlayerFigures]:
    query = select(members.c.id, *(func.sum(grades.c[name]) for name in Grade._fields)).join_from(members, grades)
    query = query.where(members.c.project_id == project_id).group_by(members.c.id)
    totals = {member_id: Grade(*sums) for member_id, *sums in db.execute(query)}
    by_name = {each.player: each for each in agreement}
    found = []
    for member_id, answers in sorted(activity.items()):
        name, total = pseudonym(member_id), totals.get(member_id, Grade())
        kappa, texts = (by_name[name].kappa, by_name[name].texts) if name in by_name else (None, 0)
        checks = total.checks, total.checks_failed
        if answers:
            found.append(PlayerFigures(member_id, name, answers, kappa, texts, total.accuracy, *checks, trust(total)))
    return found


def find_shared_address(db: Connection, project: Project) -> SharedAddress | None:
    """Friends are one voice in any project, and in a public one so is an address."""
    ours = (members.c.project_id == project.id) & ~members.c.excluded
    ids = select(moves.c.id).join_from(members, moves).where(ours).order_by(moves.c.id.desc()).limit(_LATEST_ANSWERS)
    latest = select(moves.c.answer).where(moves.c.id.in_(ids), moves.c.kind == "answer", moves.c.text_id.is_not(None))
    answers = [ANSWER.decode(each) for each in db.scalars(latest.order_by(moves.c.id)) if each]
    # Each player's last, since making the project public or private changes it.
    voice_of = {answer.player: answer.voice or answer.player for answer in answers}
    voices = Counter(voice_of[answer.player] for answer in answers)
    sizes = Counter(voice_of.values())
    too_few = len(voices) < max(project.settings.settle_voices, project.settings.promote_voices)
    for voice, count in voices.most_common():
        if sizes[voice] > 1 and (too_few or count > _TOO_MUCH * len(answers)):
            return SharedAddress(sizes[voice], count / len(answers))
    return None
