"""All of a project's figures at once."""

import time

from sqlalchemy import Connection

from scoring.agreement import measure, measure_blind
from scoring.disagreements import recurring
from server.statistics.figures import Statistics
from server.statistics.players import find_shared_address, read_activity, read_players
from server.statistics.sample import draw, read_hints
from server.statistics.totals import read_checks, read_effort, read_progress
from store.projects import Project
from store.tables import texts


def read_statistics(db: Connection, project: Project) -> Statistics:
    """Blocks, for seconds in a big project."""
    now, seed = time.time(), project.settings.seed
    drawn, blind = draw(db, project), draw(db, project, texts.c.blind)
    everything = measure(drawn.cases, seed).all if drawn.cases else None
    all_blind = all(answer.blind for case in drawn.cases for answer in case.answers)
    activity = read_activity(db, project.id)
    players = read_players(db, project.id, activity, everything.players if everything else [])
    progress = read_progress(db, project.id, now)
    return Statistics(
        made_at=now,
        seed=seed,
        progress=progress,
        effort=read_effort(db, project.id, len(players)),
        blind_agreement=blind.figures(measure_blind(blind.cases, seed), assisted=False),
        # Outside the blind sample the game stops early, even where it shows no hint.
        assisted_agreement=None if all_blind else drawn.figures(everything, assisted=True),
        checks=read_checks(db, project.id),
        sampled_texts=len(drawn.dossiers),
        compared_texts=drawn.out_of,
        hints=read_hints(db, project.id, drawn.dossiers),
        shared_address=find_shared_address(db, project) if progress.open or progress.stalled else None,
        players=players,
        disagreements=recurring(drawn.cases),
    )
