"""Who may stay connected, after a ruling or a change to the project."""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from sqlalchemy import Connection

from server.participants import may_play
from server.play.library import Library
from server.play.roll import has_unseen_rulings
from server.play.sessions import Session, terms_of
from server.runtime.database import Database
from store import accounts
from store.projects import Project


class Review(Struct):
    session: Session
    # Why it must close, if it must.
    reason: str | None = None
    rulings: bool = False


class Door:
    """A session notes the revision that it was read at, so that nothing decided while it was opening is missed."""

    def __init__(self, library: Library, database: Database, sessions: Mapping[int, Session]) -> None:
        self._library = library
        self._database = database
        self._sessions = sessions
        self._due: set[int] = set()
        self._terms = terms_of(library.project)

    def note(self, member_ids: Iterable[int]) -> None:
        """They have just come in, or have been changed."""
        self._due.update(member_ids)

    async def review(self) -> list[Review]:
        """Of the sessions that something has happened to."""
        project, revision = self._library.project, self._library.revision
        if (terms := terms_of(project)) != self._terms:
            self._terms = terms
            self.note(self._sessions)
        due, self._due = self._due, set()
        behind = [each for member_id in due if (each := self._sessions.get(member_id)) and self._is_behind(each)]
        try:
            reviews = await self._database.run(self._review, project, behind) if behind else []
        except BaseException:
            self.note(due)
            raise
        for session in behind:
            session.revision, session.terms = revision, terms
        return reviews

    def _is_behind(self, session: Session) -> bool:
        entry = self._library.roll.entries.get(session.seat.member_id)
        changed = (entry and entry.revision > session.revision) or session.terms != self._terms
        return bool(changed) and session.revision < self._library.revision

    def _review(self, db: Connection, project: Project, sessions: list[Session]) -> list[Review]:
        return [
            Review(each, reason)
            if (reason := self._reason(db, project, each))
            else Review(each, rulings=has_unseen_rulings(db, each.seat.member_id))
            for each in sessions
        ]

    def _reason(self, db: Connection, project: Project, session: Session) -> str | None:
        if (entry := self._library.roll.entries.get(session.seat.member_id)) and entry.banned:
            return "banned"
        if session.terms.key != project.key:
            return "link"
        player = accounts.holder_of(db, session.token_hash)
        return None if player and may_play(db, project, player) else "sign-in"
