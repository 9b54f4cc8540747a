"""A simulation from start to end: a throw-away project, the server, the players, the harvest."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import BinaryIO

from msgspec.structs import replace
from sqlalchemy import URL, Engine

from corpus.errors import Refusal
from corpus.formats import read_texts, write_texts
from corpus.records import DEFAULT_TYPES, Text
from game.entry import built_in_texts
from game.strategies import Truth
from server.dataset.exporting import export_texts
from server.dataset.importing import import_texts
from server.simulation.cast import cast
from server.simulation.crowd import Crowd
from server.simulation.mix import apportion
from server.simulation.process import run_server
from server.simulation.report import Report, build_report
from server.simulation.teams import read_board
from store.counts import count_project
from store.database import open_database
from store.projects import Project, create_project
from store.settings import ProjectSettings

_DATABASE = "byname.db"
# The data card of a kept database quotes it.
_NOTICE = "This project was made by byname simulate. Its answers come from simulated players, not from people."


@dataclass(frozen=True)
class Plan:
    players: int
    mix: dict[str, float]
    reference_share: float
    seconds: float
    seed: int
    speed: float
    # Cheats take as long over a round as honest players do.
    patient: bool = False


def simulate(truth_path: Path, plan: Plan, harvest: BinaryIO | None, keep: Path | None = None) -> Report:
    texts = list(read_texts(truth_path))
    if not any(text.mentions for text in texts):
        raise Refusal(f"{truth_path} has no mentions; simulated players need labelled texts as their truth.")
    truth = Truth(texts, plan.seed, also=built_in_texts())
    actors = cast(apportion(plan.mix, plan.players), truth, plan.seed, patient=plan.patient)
    with _workspace(keep) as folder:
        url = URL.create("sqlite", database=str(folder / _DATABASE)).render_as_string()
        engine = open_database(url)
        try:
            project = _set_up(engine, texts, truth.types, plan)
            count = partial(count_project, engine, project.id)
            with run_server(folder, url, plan.speed) as server:
                server.wait_until_labelling(folder / _DATABASE)
                try:
                    outcome = asyncio.run(Crowd(server, project.key, count, plan.speed).play(actors, plan.seconds))
                except OSError as error:
                    # A dying server drops its sockets a moment before it is seen to be dead.
                    server.check_alive(wait=2)
                    raise Refusal(f"A simulated player could not go on: {str(error) or 'no answer came'}.") from error
            # Exporting also brings the labels up to date, which the counts need.
            labelled = list(export_texts(engine, project))
            if harvest:
                write_texts(labelled, harvest)
            with engine.connect() as db:
                board = read_board(db, project.id, actors)
            return build_report(outcome, count(), board, server.tracebacks())
        finally:
            engine.dispose()


def split_reference(texts: Sequence[Text], share: float, seed: int) -> tuple[list[Text], list[Text]]:
    """The seeded reference share with its labels, and the rest without."""
    labelled = [text.id for text in texts if text.mentions is not None]
    chosen = set(Random(f"{seed} reference").sample(labelled, min(round(share * len(texts)), len(labelled))))
    return (
        [text for text in texts if text.id in chosen],
        [replace(text, mentions=None, status=None) for text in texts if text.id not in chosen],
    )


def _set_up(engine: Engine, texts: Sequence[Text], types: Sequence[str], plan: Plan) -> Project:
    settings = ProjectSettings(DEFAULT_TYPES if set(types) <= set(DEFAULT_TYPES) else tuple(types), notice=_NOTICE)
    project = create_project(engine, "main", public=True, settings=settings)
    reference, unlabelled = split_reference(texts, plan.reference_share, plan.seed)
    import_texts(engine, project, unlabelled)
    if reference:
        import_texts(engine, project, reference, reference=True)
    return project


@contextmanager
def _workspace(keep: Path | None) -> Iterator[Path]:
    if keep is None:
        with TemporaryDirectory(prefix="byname-simulate-") as folder:
            yield Path(folder)
        return
    if (keep / _DATABASE).exists():
        raise Refusal(f"{keep / _DATABASE} exists already; give --keep a new folder.")
    try:
        keep.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"{keep} cannot be made ({error.strerror}); give --keep another folder.") from error
    yield keep.resolve()
