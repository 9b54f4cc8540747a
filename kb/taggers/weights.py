"""A fitted CRF as it is stored. It is apart from the code that runs it, since numpy is slow to import."""

from msgspec import Struct


class Weights(Struct):
    """Label 0 is outside any mention. Type n is opened by label 2n + 1 and continued by 2n + 2."""

    types: list[str]
    transitions: list[list[float]]
    # For each feature: the offset of the word that has it, a label and a weight.
    features: dict[str, list[tuple[int, int, float]]]
