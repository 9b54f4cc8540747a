"""Recruited players: one-use links and Prolific. These block."""

from server.participants.admission import may_play
from server.participants.links import count_unused_links, find_link, make_links, spend_link, withdraw_unused_links
from server.participants.prolific import (
    PROLIFIC_WORD,
    end_study,
    enter_from_prolific,
    project_of_study,
    save_study,
    standing,
    study_of,
)
from server.participants.work import PAGE, list_work, note_ran_out

__all__ = [
    "PAGE",
    "PROLIFIC_WORD",
    "count_unused_links",
    "end_study",
    "enter_from_prolific",
    "find_link",
    "list_work",
    "make_links",
    "may_play",
    "note_ran_out",
    "project_of_study",
    "save_study",
    "spend_link",
    "standing",
    "study_of",
    "withdraw_unused_links",
]
