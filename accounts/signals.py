from django.dispatch import Signal

user_removed = Signal()
"""`user` can no longer play, for this `reason`. Sent while their row is locked."""

user_toggled = Signal()
"""`user.is_active` has changed. Sent last, after any `user_removed`."""

user_blocked = Signal()
"""`user` has blocked `blocked`. Sent while both rows are locked."""

exporting = Signal()
"""A receiver answers with its part of the export of `user`, by key. Links start with `site`.

A list that can grow is given as an iterator: see `core.api.streamed`.
"""

email_changed = Signal()
"""`user` has another email address, or none. Sent while their row is locked."""

tokens_revoked = Signal()
"""The tokens of `user` have been revoked, except perhaps those of one session."""

becoming_bot = Signal()
"""`user` is about to become a bot account, unless a receiver raises. Their row is locked."""
