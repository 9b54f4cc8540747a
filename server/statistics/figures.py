"""What is reported. Times are Unix seconds, shares run from 0 to 1, and a figure that is undefined is None."""

from msgspec import Struct

from matchmaking.holding import Withheld
from scoring.agreement import Estimate
from scoring.disagreements import Disagreement


class Progress(Struct):
    open: int
    finished: int
    disputed: int
    reference: int
    # Of the disputed texts, those that every active player has seen, and that a new one would reopen.
    stalled: int
    # Times, each with the number of texts that play had closed by then.
    history: list[tuple[float, int]]
    # At the pace of the last seven days.
    expected_finish: float | None
    withheld: Withheld

    @property
    def playable(self) -> int:
        """The open texts that any player may be dealt."""
        return max(self.open - self.withheld.screened_open - self.withheld.held_open, 0)


class Effort(Struct):
    players: int
    answers: int
    # Spent answering, so without reveals and waits.
    hours: float
    # On texts that play has closed.
    labels: int
    answers_per_finished_text: float | None
    # Numbers of answers, each with the finished texts that took so many.
    answers_needed: list[tuple[int, int]]
    labels_per_player_hour: float | None
    mean_lifetime_minutes: float | None


class AgreementFigures(Struct):
    assisted: bool
    texts: int
    answers: int
    # How many texts those were drawn from.
    out_of: int
    kappa: Estimate
    alpha: Estimate
    span_f1: Estimate
    links: Estimate


class Checks(Struct):
    answers: int
    failed: int
    # The F-measure on spans and types, overall and by time.
    accuracy: float | None
    history: list[tuple[float, float]]


class HintRun(Struct):
    """Some Mark answers in a row."""

    # The KB's aliases that had been imported or first given by then.
    aliases: int
    hints: int
    # Of the hints, those with a label's span and type. Of the labels, those so hinted.
    precision: float | None
    recall: float | None


class SharedAddress(Struct):
    """Of the latest answers, those from the network address, or the circle of friends, that holds labels back."""

    players: int
    share: float


class PlayerFigures(Struct):
    member_id: int
    # The pseudonym in exports.
    player: str
    answers: int
    # Mean Cohen's kappa with others, and the sampled texts that it rests on.
    kappa: float | None
    compared_texts: int
    # The F-measure against the labels, over all graded answers.
    accuracy: float | None
    checks: int
    checks_failed: int
    trust: float


class Statistics(Struct):
    made_at: float
    seed: int
    progress: Progress
    effort: Effort
    # The figure to quote.
    blind_agreement: AgreementFigures | None
    assisted_agreement: AgreementFigures | None
    checks: Checks
    # Hints, players' kappas and disagreements rest on so many of the texts that have two judges.
    sampled_texts: int
    compared_texts: int
    hints: list[HintRun]
    shared_address: SharedAddress | None
    players: list[PlayerFigures]
    disagreements: list[Disagreement]
