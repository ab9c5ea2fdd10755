from django.dispatch import Signal

invite_changed = Signal()
"""`invite` is new, or its seats or status have changed. Sent while its row is locked."""
