"""The data card: what an export holds, how far its labels can be trusted, and how they were made."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import msgspec
from sqlalchemy import Connection, Engine, func, select

from corpus.formats.writers import WRITERS
from corpus.formats.writers.words import outermost
from corpus.records import WORTH_A_LABEL, Text
from matchmaking.holding import count_withheld
from scoring.agreement import Estimate, Sample, measure_blind
from server.dataset.exporting import Scope
from server.labelling.dossiers import read_dossiers
from store.counts import count_texts
from store.database import chunks
from store.projects import Project
from store.tables import members, moves, players, texts

_UNDEFINED = "undefined"
_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~]")
_SCOPES: dict[Scope, str] = {
    "answered": "Reference texts, and every text that two voices have answered, finished or not.",
    "finished": "Finished and reference texts only. These lean toward the easy ones.",
    "all": "Every text, answered or not.",
}
_LEFT_OUT: dict[Scope, str] = {
    "answered": "that fewer than two voices have answered",
    "finished": "that are not finished",
    "all": "that were added during the export",
}


@dataclass
class Contents:
    """What was asked for, and what went by as it was written."""

    format: str = "native"
    scope: Scope = "answered"
    words: bool = True
    # How many, in an export of answers and not of texts.
    answers: int | None = None
    statuses: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    unlabelled: int = 0
    nameless: int = 0
    linked: int = 0
    overlapped: int = 0

    def counting(self, stream: Iterable[Text]) -> Iterator[Text]:
        for text in stream:
            self.statuses[text.status or "open"] += 1
            if text.mentions is None:
                self.unlabelled += 1
            elif not text.mentions:
                self.nameless += 1
            else:
                self.overlapped += len(text.mentions) - len(outermost(text.mentions))
                for mention in text.mentions:
                    self.types[mention.type] += 1
                    self.linked += bool(mention.entity or mention.entity_id or mention.wikidata)
            yield text


def data_card(engine: Engine, project: Project, contents: Contents) -> str:
    """In Markdown. It quotes no text and names no player, so it may go wherever the export goes."""
    total = count_texts(engine, project.id)
    with engine.connect() as db:
        sections = {
            "Contents": _contents(contents),
            "Left out": _left_out(contents, total),
            "Screening": _screening(db, project),
            "Players": _players(db, project),
            "Agreement": _agreement(_blind_sample(db, project), project),
            "Method": _method(project),
            "Settings": _settings(project),
            "Guidelines": [f"- {_plain(line)}" for line in project.settings.guidelines] or ["None."],
        }
        lines = [
            f"# Data card: {_plain(project.name)}",
            "",
            f"Exported by Byname {_version()} on {datetime.now(UTC):%Y-%m-%d at %H:%M} UTC. "
            f"Seed: {project.settings.seed}.",
        ]
        for title, body in sections.items():
            lines += ["", f"## {title}", "", *body]
    return "\n".join(lines) + "\n"


def _contents(contents: Contents) -> Iterator[str]:
    writer = WRITERS[contents.format]
    if contents.answers is not None:
        yield f"Answers: {contents.answers:,}. These are all that the consensus reads, under this project's pseudonyms."
        yield f"\nFormat: {writer.title}. Offsets count Unicode code points, end exclusive."
        return
    yield _SCOPES[contents.scope]
    yield f"\nFormat: {writer.title}. {writer.remarks}\n"
    statuses, types = contents.statuses, contents.types
    rows = [
        ("Texts", statuses.total()),
        *((f"Texts, {status}", statuses[status]) for status in ("reference", "finished", "disputed", "open")),
        ("Texts not labelled yet", contents.unlabelled),
        ("Texts labelled as having no names", contents.nameless),
        ("Mentions", types.total()),
        *((f"Mentions, {_plain(type)}", count) for type, count in types.most_common()),
        ("Mentions linked to an entity", contents.linked),
    ]
    yield from _table(("", "Count"), [(name, f"{count:,}") for name, count in rows])


def _left_out(contents: Contents, total: int) -> list[str]:
    lines = []
    if contents.answers is not None:
        lines.append("- Passes, votes on whether two entities are one, and the texts themselves.")
    elif (left_out := total - contents.statuses.total()) > 0:
        lines.append(f"- Texts {_LEFT_OUT[contents.scope]}: {left_out:,} of {total:,}.")
    else:
        lines.append("- No text was left out.")
    if contents.overlapped and WRITERS[contents.format].flat:
        lines.append(f"- Mentions that overlap one that was kept: {contents.overlapped:,} of those counted above.")
    if not contents.words:
        lines.append("- The texts' words, `meta`, notes, comments, and the names of people who may be private.")
    return lines


def _screening(db: Connection, project: Project) -> Iterator[str]:
    counts = count_withheld(db, project)
    rows = [("Held: reported or removed, and out of play", f"{counts.held:,}", f"{counts.held_open:,}")]
    if project.settings.screen_posts:
        yield "A word list screened posts for slurs and spam. Only players who opted in got those, or replies to them."
        rows.insert(0, ("Screened", f"{counts.screened:,}", f"{counts.screened_open:,}"))
    else:
        yield "Screening for slurs and spam was off."
    yield "Such posts hold up finishing, so finished texts have fewer of them. An export does not filter them out.\n"
    yield from _table(("In the whole project", "Texts", "Still open"), rows)


def _players(db: Connection, project: Project) -> Iterator[str]:
    query = select(players.c.simulated, func.count(members.c.id.distinct()), func.count())
    query = query.select_from(members.join(players).join(moves, moves.c.member_id == members.c.id))
    query = query.where(members.c.project_id == project.id, moves.c.kind == "answer", moves.c.text_id.is_not(None))
    query = query.where(~members.c.excluded)
    counts = {bool(row[0]): row[1:] for row in db.execute(query.group_by(players.c.simulated))}
    if True in counts:
        yield "**Simulated players took part.** Their answers count in the labels and in the agreement.\n"
    else:
        yield "No answer came from a player that the server knows to be simulated.\n"
    kinds = (("Not known to be simulated", False), ("Simulated", True))
    rows = [(name, *(f"{count:,}" for count in counts.get(kind, (0, 0)))) for name, kind in kinds]
    yield from _table(("In the whole project", "Players", "Answers"), rows)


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
    yield "Intervals are from a bootstrap over texts.\n"
    figures = (
        ("Kappa (Davies and Fleiss), by token", sample.kappa),
        ("Krippendorff's alpha, by token", sample.alpha),
        ("Span F1, with type", sample.span_f1),
        ("Span F1, span alone", sample.untyped_span_f1),
        (f"Same link (pairs compared: {sample.link_pairs:,})", sample.links),
    )
    yield from _table(("", "Value", "95% interval"), [(name, *_cells(estimate)) for name, estimate in figures])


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
    yield from _table(("Setting", "Value"), [(f"`{name}`", _plain(value)) for name, value in shown.items()])


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    return (f"| {' | '.join(row)} |" for row in (header, ("---",) * len(header), *rows))


def _plain(words: str) -> str:
    """On one line, with nothing that Markdown or a terminal would obey."""
    line = "".join(letter for letter in " ".join(words.split()) if letter.isprintable() or letter in "\u200c\u200d")
    return _MARKUP.sub(r"\\\g<0>", line)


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
