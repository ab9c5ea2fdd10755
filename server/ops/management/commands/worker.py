import sys
from typing import Any

from django.core.management.base import BaseCommand

from server.ops import worker
from server.ops.database import migrate


class Command(BaseCommand):
    help = "Runs clocks and other timed work. `serve` starts one of these; any number may run."

    def handle(self, *args: Any, **options: Any) -> None:
        migrate()
        self.stdout.write("The worker is running.")
        sys.stdout.flush()
        worker.run()
