"""Plain counters of what sockets do, which cost next to nothing until somebody asks for the metrics."""

from bisect import bisect_left
from collections import Counter

BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Meter:
    def __init__(self) -> None:
        self.events: Counter[str] = Counter()
        self.refused = 0
        # Of moves that were stored: how many took up to each bound in seconds, how many longer, and their sum.
        self.ack_buckets = [0] * (len(BOUNDS) + 1)
        self.ack_seconds = 0.0

    def count(self, event: str, seconds: float) -> None:
        self.events[event] += 1
        if event == "move":
            self.ack_buckets[bisect_left(BOUNDS, seconds)] += 1
            self.ack_seconds += seconds
