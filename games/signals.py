from django.dispatch import Signal

game_finished = Signal()
"""`game` is over. Sent in the transaction that ends it, while its row is locked."""

leaving_every_game = Signal()
"""Games of several kinds may end in this transaction. Their rows are locked, and none has yet."""

who_may_frame = Signal()
"""A receiver answers with the origin that may show the page of `game_id` in a frame, or None."""
