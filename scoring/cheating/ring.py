"""A pair or a ring: players who agree with each other and with nobody else."""

from collections import Counter
from collections.abc import Sequence

from scoring.cheating.evidence import Round, Said, readings, total
from scoring.cheating.odds import strength, surprise
from scoring.cheating.signs import Sign, closest

# A partner is in the player's circle with this many marks in common, which are this share of their marks.
_FEWEST_SHARED, _CLOSE = 2, 0.45
# The share of marks that an honest player has in common with their worse partners.
_HONEST = 0.3
# How much worse than the others a circle must do on checks, or in the model's eyes, to be the camp that is wrong.
_WORSE = 0.3
# Marks and labels on checks, from which a camp's accuracy can be told.
_ENOUGH = 8


def closed_circle(rounds: Sequence[Round]) -> Sign | None:
    # By partner, without the player's hints: marks in common, counted for both, and all marks.
    shared: Counter[int] = Counter()
    marks: Counter[int] = Counter()
    for round in rounds:
        hinted = readings(round.mine.answer.hints)
        for meeting in round.meetings:
            mine, theirs = meeting.mine - hinted, meeting.theirs - hinted
            shared[meeting.other.member] += 2 * len(mine & theirs)
            marks[meeting.other.member] += len(mine) + len(theirs)
    circle = {p: shared[p] / marks[p] for p in marks if shared[p] >= max(2 * _FEWEST_SHARED, _CLOSE * marks[p])}
    outside = marks.keys() - circle.keys()
    if not circle or not _is_the_wrong_camp(rounds, {*circle, rounds[0].mine.member}):
        return None
    within = sum(shared[p] for p in circle) / sum(marks[p] for p in circle)
    beyond = sum(shared[p] for p in outside) / max(sum(marks[p] for p in outside), 1)
    texts = sum(any(m.other.member in outside and (m.mine or m.theirs) for m in each.meetings) for each in rounds)
    # As sure as the thinner of the two kinds of evidence.
    trials = min(2 * texts, sum(shared[p] for p in circle))
    if not (nats := surprise((1 - beyond) * trials, trials, 1 - _HONEST)):
        return None
    who = "one other player" if len(circle) == 1 else f"{len(circle)} other players"
    words = f"Has {within:.0%} of marks in common with {who}, and {beyond:.0%} with the other {len(outside)}."
    return Sign("ring", strength(nats), words, closest(circle))


def _is_the_wrong_camp(rounds: Sequence[Round], circle: set[int]) -> bool:
    """Seen from a ring, the honest players are a closed circle too. Checks tell which is which, or else the model."""
    everyone = [said for each in rounds for said in each.sheet.said]
    camps = [said for said in everyone if said.member in circle], [s for s in everyone if s.member not in circle]
    for measure in (_on_checks, _reliability):
        ours, theirs = map(measure, camps)
        if ours is not None and theirs is not None:
            return theirs - ours > _WORSE
    return False


def _on_checks(camp: list[Said]) -> float | None:
    known = total(said.grade for said in camp if said.answer.check)
    return known.accuracy if known.marked + known.wanted >= _ENOUGH else None


def _reliability(camp: list[Said]) -> float | None:
    known = [said.reliability for said in camp]
    return sum(known) / len(known) if known else None
