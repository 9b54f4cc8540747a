"""Readings and the database's own figures, in Prometheus's format."""

import time
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from sqlalchemy import Connection, func, select

from server.operation.readings import Reading
from server.play.meter import BOUNDS
from store.revisions import read_head
from store.tables import moves


class Backlog(NamedTuple):
    newest_move: int
    waiting: int
    seconds: float


def read_backlog(db: Connection) -> Backlog:
    _, labelled = read_head(db)
    newest = db.scalar(select(func.max(moves.c.id))) or 0
    waiting, since = db.execute(select(func.count(), func.min(moves.c.at)).where(moves.c.id > labelled)).one()
    return Backlog(max(newest, labelled), waiting, max(time.time() - since, 0) if waiting else 0)


class Scrape(NamedTuple):
    readings: dict[str, Reading]
    # None while the database is down.
    backlog: Backlog | None

    def encode(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("byname_workers", "Workers whose readings are here.", len(self.readings))
        yield GaugeMetricFamily("byname_database_up", "Whether the database answers.", int(self.backlog is not None))
        if self.backlog:
            newest, waiting, seconds = self.backlog
            yield CounterMetricFamily("byname_moves_stored", "The number of the newest stored move.", newest)
            yield GaugeMetricFamily("byname_labelling_lag_moves", "Moves that labels have yet to take in.", waiting)
            yield GaugeMetricFamily("byname_labelling_lag_seconds", "The age of the oldest such move.", seconds)
        yield from self._of_workers()

    def _of_workers(self) -> Iterator[Metric]:
        worker, process = ["worker"], ["worker", "process"]
        sockets = GaugeMetricFamily("byname_sockets", "Connected players.", labels=worker)
        matches = GaugeMetricFamily("byname_matches", "Matches under way with a player here.", labels=worker)
        events = CounterMetricFamily("byname_events", "Socket events accepted.", labels=["worker", "event"])
        refused = CounterMetricFamily("byname_events_refused", "Socket events refused.", labels=worker)
        acks = HistogramMetricFamily("byname_ack_seconds", "From a move to its acknowledgement.", labels=worker)
        cpu = CounterMetricFamily("byname_cpu_seconds", "User and system time.", labels=process)
        memory = GaugeMetricFamily("byname_memory_bytes", "Resident memory.", labels=process)
        bounds = [*(str(float(bound)) for bound in BOUNDS), "+Inf"]
        for name, reading in sorted(self.readings.items()):
            sockets.add_metric([name], reading.sockets)
            matches.add_metric([name], reading.matches)
            refused.add_metric([name], reading.refused)
            if len(reading.ack_buckets) == len(bounds):
                buckets = list(zip(bounds, accumulate(reading.ack_buckets), strict=True))
                acks.add_metric([name], buckets, reading.ack_seconds)
            for event, count in reading.events.items():
                events.add_metric([name, event], count)
            for kind, usage in reading.usage.items():
                cpu.add_metric([name, kind], usage.cpu_seconds)
                memory.add_metric([name, kind], usage.memory_bytes)
        yield from (sockets, matches, events, refused, acks, cpu, memory)
