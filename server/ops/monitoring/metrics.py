import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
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

# Under `serve`, each process counts in files of its own. A count that cannot be written, as on a
# full disk, is dropped and fails no request. IndexError comes after a file has failed to grow.
NO_ROOM = (OSError, IndexError)


@receiver(committed)
def count_move(hint: WakeUp, **_: object) -> None:
    if hint.entry and hint.entry.action:
        with suppress(*NO_ROOM):
            MOVES.labels(hint.entry.game.kind).inc()


def count_request(route: str, status: int, seconds: float) -> None:
    with suppress(*NO_ROOM):
        LATENCY.labels(route, status).observe(seconds)


@contextmanager
def counted_stream() -> Iterator[None]:
    with ExitStack() as counted:
        with suppress(*NO_ROOM):
            counted.enter_context(_open_streams().track_inprogress())
        yield


@cache
def _open_streams() -> Gauge:
    """Made at first use. One made before the fork would break for good if its new file failed."""
    name = "parlour_open_streams"
    return Gauge(name, "Open streams.", multiprocess_mode="livesum", registry=None)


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
        registry.register(_open_streams())
        return generate_latest(REGISTRY) + generate_latest(registry)
    with suppress(*NO_ROOM):
        _open_streams()  # It then shows as 0 before the first stream opens.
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
