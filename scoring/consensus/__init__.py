"""One model of how players err, which turns their answers into labels and links with a confidence.

`table` and `claims` lay the answers out as rows. `players` says what each row is worth, `standing` whose rows count at
all, and `wording` what the text alone suggests. `spans` and `links` add that up. `fitting` alternates between those
beliefs and `counting` the players' errors, with `calibration` on reference texts. `inference` words the beliefs as
verdicts, under `caution`.
"""

from scoring.consensus.fitting import fit
from scoring.consensus.inference import infer
from scoring.consensus.model import Model

__all__ = ["Model", "fit", "infer"]
