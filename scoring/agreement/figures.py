"""What is reported. The fields are the keys of `byname agreement --json`."""

from msgspec import Struct

# A bootstrap over fewer texts gives intervals that are too narrow.
FEWEST_TO_QUOTE = 30


class Estimate(Struct):
    value: float | None
    # 95%, by a bootstrap over texts.
    interval: tuple[float, float] | None


class TextAgreement(Struct):
    id: str
    judges: int
    assisted: bool
    kappa: float | None
    alpha: float | None
    span_f1: float | None
    untyped_span_f1: float | None
    links: float | None
    # Each judge's mean Cohen's kappa with the others.
    players: dict[str, float | None]


class PlayerAgreement(Struct):
    player: str
    # Mean Cohen's kappa with the partners, each weighted by the tokens that the two share.
    kappa: float | None
    # Texts that someone else judged too, and how many others there were.
    texts: int
    partners: int


class Sample(Struct):
    assisted: bool
    # Texts with two or more judges, and their answers: all that the figures rest on.
    compared_texts: int
    compared_answers: int
    # Pairs of judges who marked one span and both gave an entity.
    link_pairs: int
    kappa: Estimate
    alpha: Estimate
    span_f1: Estimate
    untyped_span_f1: Estimate
    links: Estimate
    # Lowest kappa first, undefined last.
    players: list[PlayerAgreement]
    # In the order given.
    texts: list[TextAgreement]


class LeftOut(Struct):
    votes: int = 0
    partial: int = 0
    same_voice: int = 0


class Agreement(Struct, omit_defaults=True, kw_only=True):
    seed: int
    left_out: LeftOut
    # None where no answer is blind.
    blind: Sample | None = None
    all: Sample
