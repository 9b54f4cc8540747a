"""How far independent players agree.

`judges` picks the answers that count, and `grids` lays them out token by token for `kappa` and `alpha`. `marks`
compares spans and links. Each leaves a few sums for every text, from which `measuring` takes the text's figures, the
overall ones and, through `bootstrap`, their intervals. A figure that is undefined is None.
"""

from scoring.agreement.figures import FEWEST_TO_QUOTE, Agreement, Estimate, PlayerAgreement, Sample, TextAgreement
from scoring.agreement.measuring import measure, measure_blind, measure_text

__all__ = [
    "FEWEST_TO_QUOTE",
    "Agreement",
    "Estimate",
    "PlayerAgreement",
    "Sample",
    "TextAgreement",
    "measure",
    "measure_blind",
    "measure_text",
]
