"""Trying each way to use a project's labels, and keeping the one that does best on labels it has not seen."""

from collections.abc import Sequence
from hashlib import blake2b

from corpus.records import Mention
from corpus.tokens import Tokens
from kb.taggers.features import Item, describe
from kb.taggers.layering import STACKING, WORDING, layer
from kb.taggers.lesson import Lesson
from kb.taggers.protocol import Tagger
from kb.taggers.reading import Reading, Run
from kb.taggers.rules import RuleTagger

Example = tuple[Tokens, list[Mention]]

_FEWEST_TEXTS = 20
_FEWEST_MENTIONS = 10
# The sample's size in tokens. It is smaller over a slow base, which must tag all of it.
_MOST_TOKENS = 160_000
_MOST_TOKENS_IF_SLOW = 60_000
_FOLDS = 4
# Folds are tried until this many texts have been held out.
_ENOUGH_HELD_OUT = 1000


def learn(base: Tagger, examples: Sequence[Example]) -> Lesson:
    """Each example must have all its mentions labelled. The order of the examples makes no difference."""
    builtin = isinstance(base, RuleTagger)
    sample = _sample(examples, _MOST_TOKENS if builtin else _MOST_TOKENS_IF_SLOW)
    readings = [Reading(tokens) for tokens, _ in sample]
    answers = [_apart(reading.runs(mentions)) for reading, (_, mentions) in zip(readings, sample, strict=True)]
    if len(sample) < _FEWEST_TEXTS or sum(map(len, answers)) < _FEWEST_MENTIONS:
        return Lesson(f"Nothing learnt yet: that takes {_FEWEST_TEXTS} labelled texts and {_FEWEST_MENTIONS} mentions.")

    from kb.taggers.crf import fit

    below = base.tag([tokens for tokens, _ in sample], [()] * len(sample))
    plain, stacked = list(map(describe, readings)), list(map(describe, readings, below))
    from_plain, from_stacked = _held_out(plain, answers), _held_out(stacked, answers)

    truth = {at: readings[at].mentions(answers[at]) for at in from_plain}
    scores = {}
    for how in WORDING:
        candidates = from_stacked if how in STACKING else from_plain
        scores[how] = _f1(truth, {at: layer(how, readings[at], below[at], candidates[at]) for at in truth})
    best = max(scores, key=scores.__getitem__)
    unaided = _f1(truth, {at: below[at] for at in truth})
    held_out = f"on {len(truth):,} held-out texts"
    if scores[best] <= unaided:
        return Lesson(f"Kept the base tagger: F1 {unaided:.1f} {held_out}, against {scores[best]:.1f} with learning.")
    return Lesson(
        f"Kept {WORDING[best]}, learnt from {len(sample):,} texts: "
        f"F1 {scores[best]:.1f} {held_out}, against {unaided:.1f} without.",
        best,
        fit(stacked if best in STACKING else plain, answers),
    )


def _sample(examples: Sequence[Example], budget: int) -> list[Example]:
    """In an order that is random but fixed. A repeated text counts once, or it would be tested on itself."""
    distinct: dict[bytes, Example] = {}
    for example in examples:
        digest = blake2b(example[0].text.encode(errors="replace"), digest_size=8).digest()
        rival = distinct.setdefault(digest, example)
        if rival is not example:
            distinct[digest] = max(rival, example, key=lambda one: (len(one[1]), sorted(map(_key, one[1]))))
    sample = []
    for digest in sorted(distinct):
        if 0 < len(distinct[digest][0]) <= budget:
            sample.append(distinct[digest])
            budget -= len(distinct[digest][0])
    return sample


def _apart(runs: list[Run]) -> list[Run]:
    """Of labels that share a word, the first and longest."""
    kept: list[Run] = []
    for run in sorted(runs, key=lambda run: (run[0], -run[1], run[2])):
        if not kept or kept[-1][1] < run[0]:
            kept.append(run)
    return kept


def _held_out(items: list[Item], answers: list[list[Run]]) -> dict[int, list[Run]]:
    """By index, a CRF's candidates in texts that it was not fitted on."""
    from kb.taggers.crf import Crf, fit

    found: dict[int, list[Run]] = {}
    for fold in range(_FOLDS):
        if len(found) >= _ENOUGH_HELD_OUT:
            break
        seen = [at for at in range(len(items)) if at % _FOLDS != fold]
        unseen = range(fold, len(items), _FOLDS)
        crf = Crf(fit([items[at] for at in seen], [answers[at] for at in seen]))
        found.update(zip(unseen, crf.find([items[at] for at in unseen]), strict=True))
    return found


def _key(mention: Mention) -> tuple[int, int, str]:
    return mention.start, mention.end, mention.type


def _f1(truth: dict[int, list[Mention]], found: dict[int, list[Mention]]) -> float:
    right, given = ({(at, _key(m)) for at, mentions in side.items() for m in mentions} for side in (truth, found))
    return 200 * len(right & given) / max(len(right) + len(given), 1)
