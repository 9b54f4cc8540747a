"""A project's figures, for the desk and the API.

Labelling keeps a few tallies for each text. `totals` and `players` add those and the grades up in SQL.
What needs the answers themselves rests on a bounded `sample`. `latest` keeps the last result for the pages.
"""

from server.statistics.figures import Statistics
from server.statistics.reading import read_statistics

__all__ = ["Statistics", "read_statistics"]
