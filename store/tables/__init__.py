"""The tables. Times are Unix seconds, and binary columns hold JSON unless they say otherwise.

Moves are the truth and are never edited. Labels, briefs, evidence, promotions and points derive from them.
A derived row carries the `revision` at which it last changed, so that a worker can follow changes with one number.
"""

from store.tables.accounts_tables import barred_names, invitations, members, players, roles, signins
from store.tables.base import metadata
from store.tables.curation_tables import changes, duplicates
from store.tables.kb_tables import aliases, entities, evidence
from store.tables.labelling_tables import head, models, stale
from store.tables.moderation_tables import appeals, cases, reports, rulings
from store.tables.participant_tables import participants, studies
from store.tables.play_tables import amends, dailies, grades, matches, moves, payouts, seats
from store.tables.projects_tables import projects, serving, texts
from store.tables.tagging_tables import guesses, lessons, tagging
from store.tables.token_tables import api_tokens

__all__ = [
    "aliases",
    "amends",
    "api_tokens",
    "appeals",
    "barred_names",
    "cases",
    "changes",
    "dailies",
    "duplicates",
    "entities",
    "evidence",
    "grades",
    "guesses",
    "head",
    "invitations",
    "lessons",
    "matches",
    "members",
    "metadata",
    "models",
    "moves",
    "participants",
    "payouts",
    "players",
    "projects",
    "reports",
    "roles",
    "rulings",
    "seats",
    "serving",
    "signins",
    "stale",
    "studies",
    "tagging",
    "texts",
]
