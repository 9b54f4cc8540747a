"""The data card: what an export holds, how far its labels can be trusted, and how they were made."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import msgspec
from sqlalchemy import Connection, Engine, func, select

from corpus.records import WORTH_A_LABEL
from matchmaking.holding import count_withheld
from scoring.agreement import FEWEST_TO_QUOTE, Estimate, Sample, measure_blind
from server.dataset.contents import Contents, describe_contents, describe_left_out
from server.dataset.markdown import plain, table
from server.labelling.dossiers import read_dossiers
from store.counts import count_texts
from store.database import chunks
from store.projects import Project
from store.tables import members, moves, players, texts

_UNDEFINED = "undefined"


def data_card(engine: Engine, project: Project, contents: Contents) -> str:
    """In Markdown. It quotes no text and names no player, so it may go wherever the export goes."""
    total = count_texts(engine, project.id)
    with engine.connect() as db:
        sections = {
            "Contents": describe_contents(contents),
            "Left out": describe_left_out(contents, total),
            "Screening": _screening(db, project),
            "Players": _players(db, project),
            "Agreement": _agreement(_blind_sample(db, project), project),
            "Method": _method(project),
            "Settings": _settings(project),
            "The notice that players accepted": [plain(project.settings.notice) or "None."],
            "Guidelines": [f"- {plain(line)}" for line in project.settings.guidelines] or ["None."],
        }
        lines = [
            f"# Data card: {plain(project.name)}",
            "",
            f"Exported by Byname {_version()} on {datetime.now(UTC):%Y-%m-%d at %H:%M} UTC. "
            f"Seed: {project.settings.seed}.",
        ]
        for title, body in sections.items():
            lines += ["", f"## {title}", "", *body]
    return "\n".join(lines) + "\n"


def _screening(db: Connection, project: Project) -> Iterator[str]:
    counts = count_withheld(db, project)
    rows = [("Held: reported or removed, and out of play", f"{counts.held:,}", f"{counts.held_open:,}")]
    if project.settings.screen_posts:
        yield "A word list screened posts for slurs and spam. Only players who opted in got those, or replies to them."
        rows.insert(0, ("Screened", f"{counts.screened:,}", f"{counts.screened_open:,}"))
    else:
        yield "Screening for slurs and spam was off."
    yield "Such posts hold up finishing, so finished texts have fewer of them. An export does not filter them out.\n"
    yield from table(("In the whole project", "Texts", "Still open"), rows)


def _players(db: Connection, project: Project) -> Iterator[str]:
    query = select(players.c.simulated, func.count(members.c.id.distinct()), func.count())
    query = query.select_from(members.join(players).join(moves, moves.c.member_id == members.c.id))
    query = query.where(members.c.project_id == project.id, moves.c.kind == "answer", moves.c.text_id.is_not(None))
    query = query.where(~members.c.excluded)
    counts = {bool(row[0]): row[1:] for row in db.execute(query.group_by(players.c.simulated))}
    if True in counts:
        yield "**Simulated players took part.** Their answers count in the labels and in the agreement.\n"
    else:
        yield "No answer came from a player that the server knows to be simulated. It cannot tell them from people.\n"
    kinds = (("Not known to be simulated", False), ("Simulated", True))
    rows = [(name, *(f"{count:,}" for count in counts.get(kind, (0, 0)))) for name, kind in kinds]
    yield from table(("In the whole project", "Players", "Answers"), rows)


def _blind_sample(db: Connection, project: Project) -> Sample | None:
    answered = select(moves.c.text_id).join_from(texts, moves).where(texts.c.project_id == project.id, texts.c.blind)
    text_ids = sorted(db.scalars(answered.distinct()))
    cases = [dossier.case for ids in chunks(text_ids) for dossier in read_dossiers(db, ids)]
    return measure_blind(cases, abs(project.settings.seed))


def _agreement(sample: Sample | None, project: Project) -> Iterator[str]:
    yield (
        "Measured on the whole project's blind sample: texts drawn at random and played with no hints, no taboo "
        f"mentions and no early stop, by {project.settings.blind_voices} voices. "
        "It is agreement between single players, not the accuracy of the labels.\n"
    )
    if sample is None or not sample.compared_texts:
        yield f"Size: 0 texts. No blind text has been answered by two voices, so agreement is {_UNDEFINED}."
        return
    plural = "" if sample.compared_texts == 1 else "s"
    yield f"Size: {sample.compared_texts:,} text{plural} with two or more voices, {sample.compared_answers:,} answers."
    if sample.compared_texts < FEWEST_TO_QUOTE:
        yield "**That is too few texts to quote**, however narrow the intervals look."
    yield "Intervals are from a bootstrap over texts.\n"
    figures = (
        ("Kappa (Davies and Fleiss), by token", sample.kappa),
        ("Krippendorff's alpha, by token", sample.alpha),
        ("Span F1, with type", sample.span_f1),
        ("Span F1, span alone", sample.untyped_span_f1),
        (f"Same link (pairs compared: {sample.link_pairs:,})", sample.links),
    )
    yield from table(("", "Value", "95% interval"), [(name, *_cells(estimate)) for name, estimate in figures])


def _cells(estimate: Estimate) -> tuple[str, str]:
    value = _UNDEFINED if estimate.value is None else f"{estimate.value:z.3f}"
    return value, " to ".join(f"{end:z.3f}" for end in estimate.interval) if estimate.interval else _UNDEFINED


def _method(project: Project) -> list[str]:
    settings = project.settings
    return [
        "Players marked, typed and linked mentions in a game, without seeing their partner's answer first. Outside the "
        "blind sample they could be shown the machine's hints, and mentions that were already settled.",
        "",
        "One model, fitted to all answers by expectation-maximisation, weighs each answer by the player's measured "
        "error rates. Answers from one voice (a player, or players who may not be independent) share one weight. "
        f"A span becomes a label at a chance of {WORTH_A_LABEL}, so filter on confidence when precision matters more.",
        "",
        f"A label is settled at confidence {settings.settle_confidence} with {settings.settle_voices} voices. "
        "A *finished* text has no mention left in doubt. A *disputed* one still had one after "
        f"{settings.most_answers} answers, or has no active player left to see it. An *open* one is still in play. "
        "The labels of a *reference* text were imported or written by the project's staff.",
    ]


def _settings(project: Project) -> Iterator[str]:
    yield "As they stood at the time of export.\n"
    values = {"public": project.public} | msgspec.structs.asdict(project.settings)
    del values["guidelines"]
    shown = {
        name: each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for name, each in values.items()
    }
    shown["types"] = ", ".join(project.settings.types)
    yield from table(("Setting", "Value"), [(f"`{name}`", plain(value)) for name, value in shown.items()])


def _version() -> str:
    # A checkout may run without being installed.
    with suppress(OSError, KeyError):
        project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
        if project["name"] == "byname":
            return str(project["version"])
    try:
        return version("byname")
    except PackageNotFoundError:
        return "of unknown version"
