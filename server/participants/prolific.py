"""Participants whom Prolific sends, and the completion code that they earn."""

import re
import secrets
import time
from hmac import compare_digest

from msgspec import Struct
from sqlalchemy import Connection, delete, select, update

from corpus.errors import Refusal
from server.participants.admission import enter, is_participant, new_player
from server.participants.work import matches_played, recruited_members
from store.accounts import Player
from store.database import overwrite, upsert
from store.projects import Project, project_by_id
from store.tables import members, participants, players, studies

# Prolific's ids and codes are narrower. This much is safe in an address and in a spreadsheet.
PROLIFIC_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
_COMPLETION = "https://app.prolific.com/submissions/complete?cc="


class Study(Struct):
    key: str
    code: str
    matches: int

    def is_earned(self, played: int, ran_out: bool) -> bool:
        """Running out of texts is how every study ends, and no fault of the participant."""
        return ran_out or played >= self.matches


class Standing(Struct, omit_defaults=True):
    """What a Prolific participant's browser may know."""

    played: int
    needed: int
    completion: str | None = None


def study_of(db: Connection, project: Project) -> Study | None:
    row = db.execute(select(studies).where(studies.c.project_id == project.id)).first()
    return Study(row.key, row.code, row.matches) if row else None


def project_of_study(db: Connection, key: str) -> Project | None:
    project_id = db.scalar(select(studies.c.project_id).where(studies.c.key == key))
    return None if project_id is None else project_by_id(db, project_id)


def save_study(db: Connection, project: Project, code: str, needed: int) -> None:
    """`code` may be the whole completion URL, which is what Prolific offers to copy."""
    code = code.strip().removeprefix(_COMPLETION)
    if not PROLIFIC_WORD.fullmatch(code):
        raise Refusal("A completion code is up to 64 letters and digits, such as C1A2B3C4.")
    if not 1 <= needed <= 1000:
        raise Refusal("A participant may be asked for 1 to 1,000 matches.")
    terms = {"code": code, "matches": needed}
    statement = overwrite(db, studies, *terms)
    db.execute(statement, {"project_id": project.id, "key": secrets.token_hex(12), **terms})


def end_study(db: Connection, project: Project) -> None:
    db.execute(delete(studies).where(studies.c.project_id == project.id))


def enter_from_prolific(db: Connection, project: Project, ids: dict[str, str], visitor: Player | None) -> str | None:
    """Makes or resumes the participant, and returns a sign-in token. None unless it is shown to be them."""
    arrival = {"project_id": project.id, "arrived_at": time.time(), **ids}
    db.execute(upsert(db, participants).on_conflict_do_nothing(), arrival)
    theirs = (participants.c.project_id == project.id, participants.c.prolific_id == ids["prolific_id"])
    row = db.execute(select(participants).where(*theirs)).one()
    if row.player_id is None:
        return enter(db, project, new_player(db, row.id))
    known = db.execute(select(players).where(players.c.id == row.player_id)).one()
    # A Prolific id is known to every researcher whom its owner has worked for.
    # The id of their submission is known only to them and to this study's researcher.
    if visitor and visitor.id == known.id:
        db.execute(update(participants).where(*theirs).values(ids))
    elif known.login is not None or not (row.session_id and compare_digest(row.session_id, ids.get("session_id", ""))):
        return None
    return enter(db, project, Player(known.id, known.name, known.login is None))


def standing(db: Connection, project: Project, player: Player | None, prolific_id: str = "") -> Standing | None:
    """None unless the player came from Prolific, under that id if one is given."""
    if player is None or (study := study_of(db, project)) is None:
        return None
    row = db.execute(select(participants).where(*is_participant(project, player))).first()
    if row is None or row.prolific_id is None or prolific_id not in ("", row.prolific_id):
        return None
    played = sum(matches_played(db, recruited_members(project).where(members.c.player_id == player.id)).values())
    return Standing(played, study.matches, _COMPLETION + study.code if study.is_earned(played, row.ran_out) else None)
