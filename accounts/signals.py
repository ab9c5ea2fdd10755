from django.dispatch import Signal

user_removed = Signal()
"""`user` can no longer play, for this `reason`. Sent in the transaction that holds their row."""

user_toggled = Signal()
"""`user.is_active` has changed. Sent last, after any `user_removed`."""

user_blocked = Signal()
"""`user` has blocked `blocked`. Sent in the transaction that holds both rows."""

exporting = Signal()
"""A receiver answers with its part of the export of `user`, by key. Links start with `site`.

A list that can grow is given as an iterator: see `core.api.streamed`.
"""

email_changed = Signal()
"""`user` has another address, or none. Sent in the transaction that holds their row."""

tokens_revoked = Signal()
"""Every token of `user` has died, but perhaps those of one session."""

becoming_bot = Signal()
"""`user` is about to be a bot account, unless a receiver raises. Their row is held."""
