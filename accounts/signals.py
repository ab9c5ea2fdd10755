from django.dispatch import Signal

user_removed = Signal()
"""`user` can no longer play, for this `reason`. Sent in the transaction that holds their row."""
