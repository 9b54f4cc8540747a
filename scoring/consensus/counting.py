"""The M step: what each player did, counted against what is now believed."""

import numpy as np
from msgspec.structs import astuple

from scoring.consensus import claims as kinds
from scoring.consensus.arrays import Flags, Floats, Ints, across, total
from scoring.consensus.players import POOL, RESPONSES, Counts
from scoring.consensus.table import ACCEPTED, EXACT, IGNORED, LONGER, MISSED, SHORTER, Table

# Where votes are all the evidence, a few voters who err alike would pass for the best.
VOTES_ALONE = 0.1
# Bounds on the pool's miss rate. Further readers are sent to the hard texts, which overstates it.
SILENCE = (0.04, 0.27)
MOST_PAIRS = 10


def count(
    table: Table, spans: Floats, links: Floats, unseen: Floats, trust: Floats, players: int, types: int
) -> Counts:
    """`unseen` and `trust` are for each case: the mentions that all missed, and how much its evidence counts."""
    counts, rows = Counts.none(players, types), players + 1
    looks, readers = table.looks, table.readers
    real = across(spans)
    by_type = np.zeros((table.size, types + 1))
    by_type[:, :types], by_type[:, types] = spans[:, :types], spans[:, types:].sum(axis=1)
    weight = looks.weight * looks.complete * trust[table.case[looks.span]]
    truth = by_type[looks.span]

    unaided = weight * (looks.outcome <= LONGER)
    cells = looks.player * 4 + np.minimum(looks.outcome, LONGER)
    counts.responses += total(cells, real[looks.span] * unaided, rows * 4).reshape(rows, 4)
    counts.responses[:, MISSED] += total(readers.player, (unseen * trust)[readers.case], rows)

    cells = looks.player * (types + 1) + np.minimum(looks.said, types)
    given = total(cells, truth * (unaided * looks.typed)[:, None], rows * (types + 1))
    counts.types += given.reshape(rows, types + 1, -1).transpose(0, 2, 1)
    # Types beyond those that the model names are many, so whether two of them matched is not known here.
    counts.types[:, types] = 0

    false = 1 - np.minimum(_covered(table, real), 1)[looks.span]
    marks = np.stack([real[looks.span], false], axis=1) * (weight * (looks.outcome == EXACT))[:, None]
    counts.marks += total(cells, marks, rows * (types + 1)).reshape(rows, types + 1, 2)
    counts.false_marks[:, 0] = counts.marks[:, :, 1].sum(axis=1)
    counts.false_marks[:, 1] = counts.responses.sum(axis=1)
    counts.sway[:, 0] = total(looks.player, weight * (1 - real[looks.span]) * (looks.outcome == ACCEPTED), rows)
    counts.sway[:, 1] = total(looks.player, weight * (1 - real[looks.span]) * (looks.outcome == IGNORED), rows)

    claims, ballots = table.claims, table.ballots
    right, span = links[claims.referent], claims.span[claims.referent]
    weight = claims.exact * trust[table.case[span]]
    own = weight * real[span] * (claims.kind == kinds.GIVEN)
    counts.links += total(claims.player, np.stack([own * right, own * (1 - right)], axis=1), rows)

    grounded = (total(claims.referent, (claims.kind < kinds.PICKED) * 1.0, len(links)) > 0) | (claims.truth >= 0)
    weight = weight * np.where(total(claims.span, grounded * 1.0, table.size)[span] > 0, 1, VOTES_ALONE)
    at = (claims.kind >= kinds.PICKED) & (claims.exact == 1)
    _count_votes(counts, claims.answer[at], claims.player[at], claims.kind[at] == kinds.PICKED, right[at], weight[at])
    at = ballots.plain == 1
    span, picked = ballots.span[at], ballots.stance[at] > 0
    _count_votes(
        counts, ballots.vote[at], ballots.player[at], picked, spans[span, ballots.said[at]], trust[table.case[span]]
    )
    # In sixteenths they are exact enough, and store in a fraction of the space.
    for tally in astuple(counts):
        if isinstance(tally, np.ndarray):
            tally[:] = np.round(tally * 16) / 16
    return counts


def silence(table: Table, standing: Floats) -> float:
    """How often a reader misses what two others marked, which is nearly always a mention."""
    looks = table.looks
    # One who marks next to nothing shows only that.
    rows = len(standing)
    found = (total(looks.player, looks.exact * 1.0, rows) + 1) / (np.bincount(looks.player, minlength=rows) + 2)
    weight = looks.weight * (standing * (found > 0.05))[looks.player]
    mark = weight * (looks.outcome == EXACT)
    others, squares = (total(looks.span, power, table.size)[looks.span] - power for power in (mark, mark**2))
    weight *= looks.complete * (looks.outcome <= LONGER) * np.clip((others**2 - squares) / 2, 0, MOST_PAIRS)
    share = (weight @ (looks.outcome == MISSED) + POOL * RESPONSES[MISSED]) / (weight.sum() + POOL)
    return float(np.clip(share, *SILENCE))


def clarity(table: Table, standing: Floats) -> float:
    """How often two players who mark the same words agree on the edges, as a share of the usual, and at most one."""
    looks = table.looks
    weight = looks.weight * standing[looks.player]
    mark = weight * (looks.outcome == EXACT)
    others = weight * (total(looks.span, mark, table.size)[looks.span] - mark)
    same, met = others @ (looks.outcome == EXACT), others @ np.isin(looks.outcome, (EXACT, SHORTER, LONGER))
    usual = (RESPONSES[EXACT] / RESPONSES[EXACT:].sum()) ** 2
    return float(min(1, (same / usual + POOL) / (met + POOL)))


def _covered(table: Table, real: Floats) -> Floats:
    """How many mentions are expected to overlap each candidate: those that start before its end, less those over."""
    starts, ends = table.starts + (table.case << 32), table.ends + (table.case << 32)
    order = np.argsort(ends, kind="stable")
    begun, over = np.cumsum(np.append(0, real)), np.cumsum(np.append(0, real[order]))
    covered: Floats = begun[np.searchsorted(starts, ends)] - over[np.searchsorted(ends[order], starts, side="right")]
    return covered


def _count_votes(counts: Counts, vote: Ints, player: Ints, picked: Flags, right: Floats, weight: Floats) -> None:
    """Takes a row for each option."""
    _, first, vote = np.unique(vote, return_index=True, return_inverse=True)
    offered = np.minimum(total(vote, right, len(first)), 1)
    hit = np.minimum(total(vote, right * picked, len(first)), offered)
    chose = total(vote, picked.astype(np.float64), len(first)) > 0
    player, weight, rows = player[first], weight[first, None], len(counts.picks)
    counts.picks += total(player, weight * np.stack([hit, offered - hit], axis=1), rows)
    counts.rejects += total(player, weight * (1 - offered)[:, None] * np.stack([~chose, chose], axis=1), rows)
