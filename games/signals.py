from django.dispatch import Signal

game_finished = Signal()
"""`game` is over. Sent in the transaction that ends it, while its row is locked."""

news_for_webhooks = Signal()
"""`game` has started or ended, or the turn of `users` has come. They are the ids of those told who
have webhooks. Sent in the transaction that saves the entry, while the game's row is locked."""

leaving_every_game = Signal()
"""Games of several kinds may end in this transaction. Their rows are locked, and none has yet."""

who_may_frame = Signal()
"""A receiver answers with the origin that may show the page of `game_id` in a frame, or None."""

admitting_spectator = Signal()
"""A receiver answers True if `user`, who has no seat in the private `game`, may watch it."""
