"""From the dealer's picks to a match's rounds, with everything that they need frozen."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

from game.rounds import AnyRound, ChooseRound, MarkRound
from kb.catalog import Catalog
from kb.hints import suggest
from matchmaking.dealer import Pick
from matchmaking.decoys import draw_hints
from store.settings import ProjectSettings

Item = TypeVar("Item")

# How often a check has no partner, or a taboo mention, so that it looks like any other round.
_PIONEER_SHARE, _TABOO_SHARE = 0.25, 0.2
# A check's aliases are in the KB because of that very text, so it would have more hints than other texts.
_CHECK_HINT_SHARE = 0.6
# A text still in doubt after so many needs opinions that the tagger has not swayed.
_HINTED_ANSWERS = 2


def make_rounds(
    picks: Sequence[Pick], seats: int, catalog: Catalog, settings: ProjectSettings, random: Random
) -> list[AnyRound]:
    """Shuffled, with Choose rounds and likely-empty posts spaced out among the rest."""
    rounds = [_round(pick, seats, catalog, random) for pick in random.sample(picks, len(picks))]
    # A match opens best with someone to agree with.
    marks = sorted((each for each in rounds if isinstance(each, MarkRound)), key=lambda each: each.recording is None)
    marks[1:] = random.sample(marks[1:], len(marks[1:]))
    strangers = [hint for each in marks for hint in each.machine if hint.entity_id]
    for each in marks:
        if not each.passage.blind:
            each.hints = [draw_hints(each, strangers, settings, random) for _ in range(seats)]
    full: list[AnyRound] = [each for each in marks if not _is_likely_empty(each)]
    empty: list[AnyRound] = [each for each in marks if _is_likely_empty(each)]
    return _spread(_spread(full, empty), [each for each in rounds if not isinstance(each, MarkRound)])


def _round(pick: Pick, seats: int, catalog: Catalog, random: Random) -> AnyRound:
    stock, recording = pick.stock, pick.recording
    if question := pick.question:
        count = len(question.options)
        orders = [random.sample(range(count), count) for _ in range(seats)]
        return ChooseRound(recording, stock.passage, question.options, orders)
    known, taboo = stock.brief.known, stock.brief.taboo
    # A reference text's own labels would give it away.
    suggested = suggest(catalog, stock.passage.tokens, stock.given if known is None else (), stock.guessed, stock.usage)
    if known is not None:
        suggested = [hint for hint in suggested if random.random() < _CHECK_HINT_SHARE]
        if random.random() < _PIONEER_SHARE:
            recording = None
        elif len(known) > 1 and not stock.passage.blind and random.random() < _TABOO_SHARE:
            taboo = [random.choice(known)]
    elif len(stock.brief.heard) >= _HINTED_ANSWERS:
        suggested = [hint for hint in suggested if hint.entity or hint.confidence is None]
    machine = [hint for hint in suggested if not any(map(hint.overlaps, taboo))]
    return MarkRound(recording, stock.passage, [[]] * seats, taboo, machine)


def _is_likely_empty(round: MarkRound) -> bool:
    if round.recording:
        return not round.recording.answer.mentions
    return not round.machine and round.passage.body[1:].islower()


def _spread(main: list[Item], extra: list[Item]) -> list[Item]:
    """`extra` at even steps through `main`, and never first unless there is nothing else."""
    places = [(index / len(main), item) for index, item in enumerate(main)]
    places += [((index + 0.5) / len(extra), item) for index, item in enumerate(extra)]
    return [item for _, item in sorted(places, key=lambda place: place[0])]
