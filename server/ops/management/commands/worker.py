import os
import signal
import sys
import threading
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from server.ops import worker
from server.ops.database import migrate


class Command(BaseCommand):
    help = "Runs clocks and other timed work. `serve` starts one of these; any number may run."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--attached", action="store_true", help="end when standard input closes, as for `serve`"
        )

    def handle(self, *args: Any, attached: bool, **options: Any) -> None:
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        if attached:
            threading.Thread(target=_stop_at_end_of_input, args=[stop], daemon=True).start()
        else:
            migrate()
            self.stdout.write("The worker is running.")
            sys.stdout.flush()
        worker.run(stop)


def _stop_at_end_of_input(stop: threading.Event) -> None:
    os.read(sys.stdin.fileno(), 1)
    stop.set()
