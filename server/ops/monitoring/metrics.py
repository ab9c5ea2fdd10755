import os
from collections.abc import Iterator
from pathlib import Path

from django.dispatch import receiver
from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
)
from prometheus_client import multiprocess as pooling
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from core.jobs.registry import lags
from core.live.wakeups import WakeUp, committed

MOVES = Counter("parlour_moves", "Moves committed, bots' too.", ["kind"])
LATENCY = Histogram("parlour_request_seconds", "Time that Django took.", ["route", "status"])
OPEN_STREAMS = Gauge("parlour_open_streams", "Open streams.", multiprocess_mode="livesum")


@receiver(committed)
def count_move(hint: WakeUp, **_: object) -> None:
    if hint.entry and hint.entry.action:
        MOVES.labels(hint.entry.game.kind).inc()


class WorkerLag(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        family = GaugeMetricFamily(
            "parlour_worker_lag_seconds", "Age of the oldest due work.", labels=["queue"]
        )
        for queue, seconds in lags().items():
            family.add_metric([queue], seconds)
        yield family


def exposition() -> bytes:
    """For all the processes of this `serve`, whichever of them is asked."""
    registry = CollectorRegistry()
    registry.register(WorkerLag())
    folder = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
    if not folder:
        return generate_latest(REGISTRY) + generate_latest(registry)
    # A process that was killed never counted its streams down.
    for file in Path(folder).glob("gauge_livesum_*.db"):
        if os.name == "posix" and not _is_running(int(file.stem.rpartition("_")[2])):
            file.unlink(missing_ok=True)
    pooling.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


def _is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True
