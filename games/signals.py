from django.dispatch import Signal

game_finished = Signal()
"""`game` is over. Sent in the transaction that ends it, while its row is locked."""

leaving_every_game = Signal()
"""Games of several kinds may end in this transaction. Their rows are locked, and none has yet."""
