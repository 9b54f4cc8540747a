"""The demo project. Its posts are model-written and model-labelled, and its first answers are simulated players'."""

import time
from functools import partial
from pathlib import Path
from random import Random

from msgspec.structs import replace
from sqlalchemy import Connection, Engine, delete, select

from corpus.formats.native import read_entities, read_texts
from corpus.records import Text
from game import actions
from game.deal import Deal, Seat
from game.guests import guest_name
from game.match import fold
from game.rows import deal_writes, move_writes, new_match_id
from game.strategies import Honest, Strategy, Truth, decide
from game.views import look_up
from kb.catalog import Catalog, read_changes
from kb.importing import import_entities
from matchmaking.dealer import Dealer, Pick
from matchmaking.dealing import make_rounds
from matchmaking.supply import read_briefing, read_fresh
from server.dataset.importing import import_texts
from store import accounts
from store.database import chunks
from store.projects import Project, create_project, find_project
from store.pseudonyms import pseudonym
from store.settings import ProjectSettings
from store.tables import matches, projects

NAME = "Demo"
_FILES = Path(__file__).parent
_SETTINGS = ProjectSettings(
    lobby_seconds=3,
    notice="The posts are made up, and the first answers come from simulated players. "
    "Your answers and the time they take are stored on this server, and other players see them with your name.",
)
_PLAYERS = 12
# Two answers leave an alias one voice short of the KB, and one answer leaves a whole post to mark.
_TWICE_ANSWERED = 0.4


def prepare_demo(engine: Engine) -> None:
    """Does nothing after the first start."""
    with engine.begin() as db:
        # The answers are stored last and all at once, so without them an earlier start was cut short.
        db.execute(delete(projects).where(projects.c.name == NAME, projects.c.id.not_in(select(matches.c.project_id))))
    if find_project(engine, NAME):
        return
    from server.labelling.refit import bring_up_to_date

    project = create_project(engine, NAME, settings=_SETTINGS)
    posts, reference = list(read_texts(_FILES / "posts.jsonl")), list(read_texts(_FILES / "reference.jsonl"))
    import_entities(engine, project.id, read_entities(_FILES / "kb.jsonl"))
    import_texts(engine, project, (replace(post, mentions=None) for post in posts))
    import_texts(engine, project, reference, reference=True)
    with engine.begin() as db:
        _seed_answers(db, project, posts + reference)
    bring_up_to_date(engine, project.id)


def _seed_answers(db: Connection, project: Project, texts: list[Text]) -> None:
    random = Random(0)
    catalog = Catalog()
    catalog.apply(read_changes(db, project.id, 0))
    # The better half of a simulated crowd: a partner who blunders is no fun.
    strategies = Honest.recruit(2 * _PLAYERS, Truth(texts), random)[_PLAYERS:]
    crowd: list[tuple[Seat, Strategy]] = [(_simulated_seat(db, project, random), strategy) for strategy in strategies]
    fresh, _ = read_fresh(db, project, -1, len(texts))
    references = read_briefing(db, project, 0, Dealer()).stocks
    for stocks in chunks(fresh + references, project.settings.rounds):
        table = random.sample(crowd, 2 if random.random() < _TWICE_ANSWERED else 1)
        _play(db, project, catalog, [Pick(stock) for stock in stocks], table, random)


def _simulated_seat(db: Connection, project: Project, random: Random) -> Seat:
    player = accounts.create_guest(db, guest_name(random), simulated=True)
    member_id = accounts.join(db, player, project.id, project.settings.notice_version)
    return Seat(member_id, player.name, pseudonym(member_id), simulated=True)


def _play(
    db: Connection,
    project: Project,
    catalog: Catalog,
    picks: list[Pick],
    table: list[tuple[Seat, Strategy]],
    random: Random,
) -> None:
    now = time.time() - 3600
    rounds = make_rounds(picks, len(table), catalog, project.settings, random)
    deal = Deal(new_match_id(now), project.id, now, 1, project.settings.types, [seat for seat, _ in table], rounds)
    match, writes = fold(deal), deal_writes(deal)
    for number, round in enumerate(rounds):
        for seat, (_, strategy) in enumerate(table):
            view = round.view(seat)
            message = decide(strategy.turn(view, deal.id, number), partial(look_up, catalog))
            moves = actions.play(match, seat, message, catalog.entries, match.since + strategy.seconds(view, message))
            before, match = match, actions.after(match, moves)
            writes += move_writes(before, moves, match)
    for statement, row in writes:
        db.execute(statement, row)
