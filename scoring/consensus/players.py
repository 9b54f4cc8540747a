"""How each player errs, and so what each thing that they do is worth, as a log likelihood ratio.

Faced with a mention, a player marks it exactly, marks it with a wrong edge or misses it, and may confuse its type.
A text also holds lures, a few for each mention, which draw false marks: so two players can share a mistake. Each
rate is the player's own counts shrunk toward the pool's, and the pool's shrunk toward a prior.

Answers alone show who is better than whom, but hardly how good the pool is: many misses and many false marks look
alike, and EM drifts to one extreme. So span rates are rescaled to hold the pool at the prior, but for its miss rate,
which `counting.silence` measures without EM. Reference texts move the rest, through `calibration`.
"""

import numpy as np
from msgspec import Struct

from scoring.consensus import claims, table
from scoring.consensus.arrays import Floats, logit

# Missed, exact, shorter, longer.
RESPONSES = np.array([0.22, 0.68, 0.07, 0.03])
TYPE_RIGHT = 0.9
# False marks for each mention seen, and the lures that they spread over.
FALSE_MARKS, FEWEST_FALSE, LURES = 0.13, 0.08, 7.0
# A hint makes a player find this share of what they would have missed, and accept this share of wrong hints.
HINT_HELP, SWAY = 0.65, 0.3
# Sway already allows for players being misled alike, so this undoes the discount that the blend gives other marks.
ACCEPTING = 1.8
LINK_RIGHT = 0.87
# A voter picks the right option when it is there, and rejects all when it is not.
PICKS_RIGHT, REJECTS_RIGHT = 0.87, 0.85
# There are several ways to get an edge wrong, and many wrong entities, so agreeing on one means more.
SHORTER_EDGES, WRONG_ENTITIES = 2.0, 1.7
COPY = 0.8

# How many observations the prior is worth to the pool, and the pool to a player.
POOL, PLAYER = 60.0, 20.0
CONFUSION = 8.0
# What a mark's type says of its truth is learnt from beliefs that it helped to form, so it is discounted.
TELLING = 0.6
# Votes agree by chance far more often than marks do, so the pool's rates for them move more slowly.
VOTERS = 10.0


class Counts(Struct):
    """What each player is believed to have done. Pairs are how often a thing happened, and how often it did not."""

    # By player and response.
    responses: Floats
    # By player, true type and type given.
    types: Floats
    # False marks, and mentions seen.
    false_marks: Floats
    # By player and type given: marks that were mentions, and marks that overlapped none.
    marks: Floats
    sway: Floats
    links: Floats
    picks: Floats
    rejects: Floats
    standing: Floats
    # The miss rate at which the pool is held.
    silence: float = float(RESPONSES[0])

    @classmethod
    def none(cls, players: int, types: int) -> "Counts":
        """The last player and the last type stand for any other."""
        rows, kinds = players + 1, types + 1
        return cls(
            np.zeros((rows, 4)),
            np.zeros((rows, kinds, kinds)),
            np.zeros((rows, 2)),
            np.zeros((rows, kinds, 2)),
            np.zeros((rows, 2)),
            np.zeros((rows, 2)),
            np.zeros((rows, 2)),
            np.zeros((rows, 2)),
            np.ones(rows),
        )


class Rates:
    def __init__(self, counts: Counts) -> None:
        self.standing = standing = counts.standing
        # Players who mark next to nothing say nothing of what is usual.
        found = 1 - _shrink(counts.responses, RESPONSES, 1)[:, 0]
        member = standing * np.interp(found, (0.05, 0.25), (0, 1))
        pool = _shrink(member @ counts.responses, RESPONSES, POOL)
        own = _shrink(counts.responses, pool, PLAYER)
        anchored = own / pool * np.append(counts.silence, RESPONSES[1:] / RESPONSES[1:].sum() * (1 - counts.silence))
        missed, exact, shorter, longer = anchored.T / anchored.sum(axis=1)

        wrong, seen = counts.false_marks.T
        usual = (member @ wrong + POOL * FALSE_MARKS) / (member @ seen + POOL)
        false = (wrong + PLAYER * usual) / (seen + PLAYER)
        lured = np.clip(false * FALSE_MARKS / usual, FEWEST_FALSE, 0.9 * LURES) / LURES
        sway = np.maximum(_rate(counts.sway, SWAY), lured)
        accepts = exact + HINT_HELP * (1 - exact)

        # By player and outcome.
        self.looks = np.zeros((len(own), table.OUTCOMES))
        self.looks[:, table.MISSED] = np.minimum(np.log(missed / (1 - lured)), 0)
        self.looks[:, table.EXACT] = np.log(exact / lured)
        self.looks[:, table.SHORTER] = np.log(shorter / SHORTER_EDGES / lured)
        self.looks[:, table.LONGER] = np.log(longer / lured)
        self.looks[:, table.ACCEPTED] = np.minimum(ACCEPTING * np.log(accepts / sway), 0.8 * self.looks[:, table.EXACT])
        self.looks[:, table.IGNORED] = np.minimum(np.log((1 - accepts) / (1 - sway)), self.looks[:, table.MISSED])
        self.misses = np.log(own[:, 0])
        # By player and type given.
        self.telling = TELLING * _telling(counts.marks, member)

        # By player, type given and true type.
        confusion, typed = _confusion(counts.types * standing[:, None, None])
        self.types = np.log(confusion).transpose(0, 2, 1).copy()
        self.type_right = np.log(typed)
        self.type_wrong = np.log((1 - typed) / 3)

        picks, rejects = _rate(counts.picks, PICKS_RIGHT, VOTERS), _rate(counts.rejects, REJECTS_RIGHT, VOTERS)
        self.picked = np.maximum(np.log(picks / (1 - rejects)), 0)
        self.rejected = np.minimum(np.log((1 - picks) / rejects), 0)
        given = np.maximum(logit(_rate(counts.links, LINK_RIGHT)) + np.log(WRONG_ENTITIES), 0)
        # By player and kind of claim.
        self.claims = np.zeros((len(own), claims.KINDS))
        self.claims[:, claims.GIVEN] = given
        self.claims[:, claims.HINTED] = np.clip(np.log(0.95 / sway), 0, 0.6 * given)
        self.claims[:, claims.COPIED] = COPY
        self.claims[:, claims.PICKED] = self.picked
        self.claims[:, claims.REJECTED] = self.rejected

        # The F-measure that the player can be expected to have against the truth.
        self.reliability = 2 * own[:, 1] * typed / (2 - own[:, 0] + false) * np.sqrt(standing)


def _shrink(counts: Floats, prior: Floats, strength: float) -> Floats:
    shares: Floats = (counts + strength * prior) / (counts.sum(axis=-1, keepdims=True) + strength)
    return shares


def _rate(pairs: Floats, prior: float, firmness: float = 1) -> Floats:
    pool = _shrink(pairs.sum(axis=0), np.array([prior, 1 - prior]), POOL * firmness)
    return _shrink(pairs, pool, PLAYER)[:, 0]


def _telling(marks: Floats, member: Floats) -> Floats:
    """How much more usual each type is among true marks than false ones: a catch-all type draws most false marks."""
    pooled = np.einsum("p,ptk->kt", member, marks)
    usual = (pooled.sum(axis=0) + 1) / (pooled.sum() + pooled.shape[1])
    shares = _shrink(marks.transpose(0, 2, 1), _shrink(pooled, usual, POOL), 2 * PLAYER)
    ratio: Floats = np.log(shares[:, 0] / shares[:, 1])
    return ratio


def _confusion(counts: Floats) -> tuple[Floats, Floats]:
    """Each player's chance of giving each type for each true one, and of giving the right one."""
    kinds = counts.shape[1]
    same = np.eye(kinds)
    right = np.trace(counts, axis1=1, axis2=2)
    typed = _rate(np.stack([right, counts.sum(axis=(1, 2)) - right], axis=1), TYPE_RIGHT)
    pool = _shrink(counts.sum(axis=0), np.where(same, TYPE_RIGHT, (1 - TYPE_RIGHT) / max(kinds - 1, 3)), POOL / 4)
    expected = pool * np.where(same, (typed / typed[-1])[:, None, None], ((1 - typed) / (1 - typed[-1]))[:, None, None])
    return _shrink(counts, expected / expected.sum(axis=2, keepdims=True), CONFUSION), typed
