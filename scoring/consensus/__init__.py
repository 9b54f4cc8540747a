"""One model of how players err, which turns their answers into labels and links with a confidence.

`table` lays the answers out as rows, `players` says what each row is worth, `spans` and `links` add that up, `fitting`
alternates between those beliefs and the players' rates, and `inference` words the result as verdicts.
"""

from scoring.consensus.fitting import fit
from scoring.consensus.inference import infer
from scoring.consensus.model import Model

__all__ = ["Model", "fit", "infer"]
