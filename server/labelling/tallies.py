"""What labelling notes of each text, so that the desk can sort and add up without reading answers."""

from typing import Any

from scoring.disagreements import disagreement
from server.labelling.dossiers import Dossier
from server.labelling.outcomes import Outcome

# A longer answer is a tab left open.
_LONGEST_SECONDS = 300


def tally(dossier: Dossier, outcome: Outcome) -> dict[str, Any]:
    answers = dossier.case.answers
    # Checks come after the labels are known, so they neither finish a text nor count towards what that took.
    needed = [move.at for move in dossier.moves if move.answer and not move.answer.check]
    times = [min(answer.seconds, _LONGEST_SECONDS) for answer in answers if answer.seconds is not None]
    return {
        "answers": len(answers),
        "needed": len(needed),
        "label_count": len(outcome.labels),
        "disagreement": disagreement(dossier.case),
        "seconds": sum(times) / len(times) if times else None,
        "finished_at": max(needed) if needed and outcome.status != "open" else None,
    }
